#include "raygraph/compile.hpp"
#include "tests/cli/program.hpp"

namespace raygraph::testing {
namespace {

using ::testing::HasSubstr;
using New = ProgramTest;

TEST_F(New, WritesAGraphForEveryTargetWithItsSchemaBesideIt) {
  ASSERT_EQ(run("new 'art/my toy'"), 0) << err;
  EXPECT_THAT(out, HasSubstr("raygraph view 'art/my toy.json'"));
  const std::string graph = read("art/my toy.json");
  ASSERT_EQ(run("schema"), 0);
  EXPECT_EQ(read("art/" + nlohmann::json::parse(graph).at("$schema").get<std::string>()), out);
  for (const auto& targets : {target_names(), engine_names()})
    EXPECT_TRUE(compile_graph("toy.json", graph, {.targets = targets}).bundle) << targets.front();
}

TEST_F(New, ReplacesNoFile) {
  write("toy.json", "mine");
  write("raygraph.schema.json", "also mine");
  EXPECT_EQ(run("new toy.json"), 1);
  EXPECT_THAT(err, HasSubstr("toy.json exists already"));
  EXPECT_EQ(run("new other"), 0);
  EXPECT_THAT(out, HasSubstr("kept raygraph.schema.json"));
  EXPECT_EQ(read("toy.json"), "mine");
  EXPECT_EQ(read("raygraph.schema.json"), "also mine");
  EXPECT_EQ(run("new folder/"), 2);
  EXPECT_EQ(run("new raygraph.schema"), 2);
}

TEST_F(New, ItsNodesShowAlone) {
  ASSERT_EQ(run("new toy"), 0) << err;
  EXPECT_EQ(run("compile toy.json --target glsl -o out --solo rnig"), 1);
  EXPECT_THAT(err, HasSubstr("did you mean \"ring\""));
  EXPECT_EQ(run("compile toy.json --target glsl -o out --solo ring"), 0) << err;
}

}  // namespace
}  // namespace raygraph::testing
