// The node library as a whole, and the reference, schema and pages that describe it.
#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "compiler/check/builtins.hpp"
#include "raygraph/reference.hpp"
#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

json all_types() { return json::parse(node_reference(ReferenceFormat::json)); }

json type_named(std::string_view name) { return json::parse(node_reference(ReferenceFormat::json, name)).at(0); }

json input_named(std::string_view type, std::string_view name) {
  const json inputs = type_named(type).at("inputs");
  for (const json& input : inputs) {
    if (input.at("name") == name) return input;
  }
  return {};
}

// registry_test.cpp has the shapes and the values.
TEST(Nodes, EachMaterialAndLightCompilesEverywhereAndShowsWithItsDefaults) {
  const auto draw = [](const std::string& graph) { return load(graph, Program::picture).draw({16, 16}).rgba; };
  const auto unlit = draw(scene_graph(R"("surface": {"type": "sphere"}, "lights": [])"));
  for (const json& type : all_types()) {
    const json node = {{"type", type.at("type")}};
    json scene = {{"surface", {{"type", "sphere"}}}};
    if (type.at("gives") == "light") {
      scene["lights"] = json::array({node});
    } else if (type.at("gives") == "material") {
      scene["surface"]["material"] = node;
    } else {
      continue;
    }
    const std::string graph = json{{"raygraph", 1}, {"scene", scene}}.dump();
    SCOPED_TRACE(graph);
    for (const bool optimize : {true, false}) expect_valid_everywhere(graph, optimize);
    EXPECT_NE(draw(graph), unlit);
  }
}

TEST(Nodes, EveryDefaultIsSound) {
  json nodes = json::object();
  for (const json& type : all_types()) {
    const json& inputs = type.at("inputs");
    const auto is_required = [](const json& input) { return input.at("required") == true; };
    const std::string name = type.at("type");
    if (std::none_of(inputs.begin(), inputs.end(), is_required)) nodes["a " + name] = {{"type", name}};
  }
  ASSERT_GE(nodes.size(), 60);
  EXPECT_EQ(printed(check_graph("defaults.json", scene_graph("", "\"nodes\": " + nodes.dump()))), "");
}

TEST(Reference, TellsEachSortOfInput) {
  EXPECT_THAT(input_named("smooth_union", "profile").at("choices"), ::testing::Contains("chamfer"));
  EXPECT_EQ(input_named("polygon", "points").at("min_items"), 3);
  EXPECT_EQ(input_named("fbm", "octaves").at("constant"), true);
  EXPECT_EQ(input_named("fbm", "octaves").at("may_use_p"), false);
  EXPECT_EQ(type_named("extrude").at("takes"), "flat");
  EXPECT_EQ(type_named("extrude").at("dimension"), "solid");
  const auto text = [](std::string_view type) { return node_reference(ReferenceFormat::text, type); };
  EXPECT_THAT(text("smooth_union"), HasSubstr("profile: one of quadratic, cubic"));
  EXPECT_THAT(text("polygon"), HasSubstr("points: list of 3 or more: vec2"));
  EXPECT_THAT(text("image"), HasSubstr("image: image file or texture parameter; required"));
  EXPECT_THAT(text("glsl_shape"), HasSubstr("code: GLSL"));
  EXPECT_THAT(text("value_noise"), HasSubstr("In an expression: `value_noise(v)`"));
}

TEST(Nodes, TheListHasOnlyRealTypesAndAllAreDescribed) {
  for (const json& type : all_types()) {
    EXPECT_NE(type.at("category"), "settings");
    EXPECT_NE(type.at("category"), "functions");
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
    EXPECT_THAT(
        definitions.at("any_" + type.at("gives").get<std::string>()).at("/properties/type/anyOf/0/enum"_json_pointer),
        ::testing::Contains(type.at("type")));
    json others = definition.at("properties");
    for (const json& input : type.at("inputs")) EXPECT_EQ(others.erase(input.at("name").get<std::string>()), 1);
    for (const char* key : {"type", "description", "editor"}) others.erase(key);
    EXPECT_EQ(others, json::object());
  }
}

TEST(Schema, TellsEachSortOfInput) {
  const json definitions = json::parse(graph_schema()).at("definitions");
  const auto at = [&](const char* path) { return definitions.at(json::json_pointer(path)); };
  EXPECT_THAT(at("/smooth_union/properties/profile/enum"), ::testing::Contains("stairs"));
  EXPECT_EQ(at("/polygon/properties/points/minItems"), 3);
  EXPECT_EQ(at("/polygon/properties/points/items/maxItems"), 2);
  EXPECT_EQ(at("/image/properties/image/type"), "string");
  EXPECT_EQ(at("/glsl_shape/properties/code/items/type"), "string");
  EXPECT_EQ(at("/circle/properties/position/$ref"), "#/definitions/every_flat_shape/properties/position");
  EXPECT_EQ(at("/every_flat_shape/properties/position/minItems"), 2);
  EXPECT_EQ(at("/every_shape/properties/position/minItems"), 3);
  EXPECT_THAT(at("/built_in_name/enum"), ::testing::Not(::testing::Contains("value_noise")));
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
      << "run: scripts/test.sh --update-snapshots";
}

TEST(Docs, EveryShapeHasAPicture) {
  for (const json& type : all_types()) {
    const std::string name = type.at("type");
    EXPECT_EQ(std::filesystem::exists(RAYGRAPH_SOURCE_DIR "/docs/pictures/nodes/" + name + ".png"),
              type.at("gives") == "shape")
        << "run: scripts/pictures.sh " << name;
  }
}

TEST(Docs, TheFormatPageNamesEveryFunction) {
  const std::string page = project_file("docs/format.md");
  for (const std::string& name : builtin_names()) EXPECT_NE(page.find('`' + name + '`'), std::string::npos) << name;
}

}  // namespace
}  // namespace raygraph::testing
