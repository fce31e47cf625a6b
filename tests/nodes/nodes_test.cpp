// The node library as a whole, and the reference, schema and pages that describe it.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "compiler/check/builtins.hpp"
#include "raygraph/reference.hpp"
#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

json all_types() { return json::parse(node_reference(ReferenceFormat::json)); }

/// A graph that uses the type with only its required inputs.
std::string graph_using(const json& type) {
  const json ball = {{"type", "sphere"}};
  const json stand_ins = {{"shape", ball}, {"shapes", {ball, {{"type", "torus"}}}}, {"any", 0.5}};
  json node = {{"type", type.at("type")}};
  for (const json& input : type.at("inputs")) {
    if (input.at("required")) node[input.at("name")] = stand_ins.at(input.at("type"));
  }
  const json scenes = {{"shape", {{"surface", node}}},
                       {"light", {{"surface", ball}, {"lights", json::array({node})}}},
                       {"material", {{"surface", {{"type", "sphere"}, {"material", node}}}}},
                       {"value", {{"surface", {{"type", "sphere"}, {"radius", node}}}}}};
  return json{{"raygraph", 1}, {"scene", scenes.at(type.at("gives"))}}.dump();
}

TEST(Nodes, EachCompilesEverywhereAndShowsWithItsDefaults) {
  const std::vector<std::uint8_t> nothing = load(scene_graph(""), Program::picture).draw({16, 16}).rgba;
  ASSERT_GE(all_types().size(), 20);
  for (const json& type : all_types()) {
    const std::string graph = graph_using(type);
    SCOPED_TRACE(graph);
    for (const bool optimize : {true, false}) expect_valid_everywhere(graph, optimize);
    EXPECT_NE(load(graph, Program::picture).draw({16, 16}).rgba, nothing);
  }
}

TEST(Nodes, TheListHasOnlyRealTypesAndAllAreDescribed) {
  for (const json& type : all_types()) {
    EXPECT_NE(type.at("category"), "settings");
    EXPECT_THAT(type.at("description").get<std::string>(), ::testing::EndsWith("."));
    for (const json& input : type.at("inputs")) EXPECT_NE(input.at("description"), "") << type.at("type");
  }
}

TEST(Schema, OffersEachTypesInputsAndNoOthers) {
  const json schema = json::parse(graph_schema());
  const json& definitions = schema.at("definitions");
  for (const json& type : all_types()) {
    const json& definition = definitions.at(type.at("type"));
    EXPECT_EQ(definition.at("additionalProperties"), false);
    EXPECT_THAT(definitions.at("any_" + type.at("gives").get<std::string>()).at("properties").at("type").at("enum"),
                ::testing::Contains(type.at("type")));
    json others = definition.at("properties");
    for (const json& input : type.at("inputs")) EXPECT_EQ(others.erase(input.at("name").get<std::string>()), 1);
    for (const char* key : {"type", "description", "editor"}) others.erase(key);
    EXPECT_EQ(others, json::object());
  }
}

TEST(Schema, EveryReferenceLeadsSomewhere) {
  const json schema = json::parse(graph_schema());
  const json leaves = schema.flatten();
  int references = 0;
  for (const auto& leaf : leaves.items()) {
    if (!leaf.key().ends_with("/$ref")) continue;
    ++references;
    EXPECT_TRUE(schema.contains(json::json_pointer(leaf.value().get<std::string>().substr(1)))) << leaf.value();
  }
  EXPECT_GT(references, 100);
}

TEST(Docs, TheNodePageIsCurrent) {
  EXPECT_EQ(project_file("docs/nodes.md"), node_reference(ReferenceFormat::markdown))
      << "run: raygraph nodes --markdown > docs/nodes.md";
}

TEST(Docs, TheFormatPageNamesEveryFunction) {
  const std::string page = project_file("docs/format.md");
  for (const std::string& name : builtin_names()) EXPECT_NE(page.find('`' + name + '`'), std::string::npos) << name;
}

TEST(Docs, EveryGraphOnTheFormatPageCompiles) {
  const std::string page = project_file("docs/format.md");
  const std::string fence = "```json\n";
  ASSERT_THAT(page, HasSubstr(fence));
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    expect_valid_everywhere(page.substr(at, page.find("```", at) - at));
  }
}

}  // namespace
}  // namespace raygraph::testing
