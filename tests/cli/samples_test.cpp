// The samples, through the built program.
#include "tests/cli/program.hpp"

namespace raygraph::testing {
namespace {

using Samples = ProgramTest;

TEST_F(Samples, CompileWithAllTheirVariants) {
  const std::string samples = "'" RAYGRAPH_SOURCE_DIR "'/samples/*.json";
  EXPECT_EQ(run("check " + samples), 0) << err;
  ASSERT_EQ(run("compile -t glsl,hlsl,msl -o out " + samples), 0) << err;
  EXPECT_THAT(read("out/landscape.mobile.frag"), ::testing::StartsWith("#version"));
  EXPECT_NE(read("out/landscape.mobile.frag").size(), read("out/landscape.frag").size());
}

TEST_F(Samples, TheLogoMoves) {
  const std::string render = "render '" RAYGRAPH_SOURCE_DIR "/samples/logo.json' --size 48x27 ";
  ASSERT_EQ(run(render + "-o still.png"), 0) << err;
  ASSERT_EQ(run(render + "-o hop.png --time 2"), 0) << err;
  EXPECT_NE(read("still.png"), read("hop.png"));
}

}  // namespace
}  // namespace raygraph::testing
