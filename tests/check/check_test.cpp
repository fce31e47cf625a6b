// What the checker says about a wrong graph.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

void expect_one_problem(const std::string& graph, const std::string& message) {
  const Problems problems = check_graph("g.json", graph);
  EXPECT_THAT(printed(problems), HasSubstr(message)) << graph.substr(0, 300);
  EXPECT_EQ(problems.size(), 1) << printed(problems).substr(0, 900);
}

const std::string some_names =
    R"("parameters": {"melt": {"default": 1}, "map": {"kind": "texture", "default": "a.png"}},
  "nodes": {"ball": {"type": "sphere"}, "big ball": {"type": "value", "value": 2}, "paint": {"type": "lambert"}})";

TEST(Check, ListsAllProblemsInOrderWithTheirPlaces) {
  EXPECT_EQ(printed(check_graph("g.json", R"({"raygraph": 1,
"scene": {"surface": {"type": "union", "shapes": ["bal", {"type": "spere"}]}},
"nodes": {
  "ball": {"type": "sphere", "raduis": 1},
  "slab": {"type": "box", "size": "1 + sine(time) * tme"}}})")),
            R"(g.json:2:51: error: node "scene.surface", input "shapes": unknown name "bal"; did you mean "ball"?
  "scene": {"surface": {"type": "union", "shapes": ["bal", {"type": "spere"}]}},
                                                    ^
g.json:2:67: error: node "scene.surface.shapes[1]": unknown type "spere"; did you mean "sphere"?
  "scene": {"surface": {"type": "union", "shapes": ["bal", {"type": "spere"}]}},
                                                                    ^
g.json:4:30: error: node "ball", input "raduis": sphere has no such input; did you mean "radius"?
    "ball": {"type": "sphere", "raduis": 1},
                               ^
g.json:5:40: error: node "slab", input "size": unknown function "sine"; did you mean "sin"?
    "slab": {"type": "box", "size": "1 + sine(time) * tme"}}}
                                         ^
g.json:5:53: error: node "slab", input "size": unknown name "tme"; did you mean "time"?
    "slab": {"type": "box", "size": "1 + sine(time) * tme"}}}
                                                      ^
)");
}

TEST(Check, AWrongNodeIsToldWhy) {
  const Cases cases = {
      {R"({"type": "sphere", "radius": -1})", "it cannot be negative, but is -1"},
      {R"({"type": "box", "size": ["melt", -2, 1]})", "it cannot be negative, but is -2"},
      {R"({"type": "sphere", "radius": true})", "expected a number, not true or false"},
      {R"({"type": "sphere", "radius": null})", "leave the input out"},
      {R"({"type": "sphere", "radius": 1e39})", "too large for a float"},
      {R"({"type": "sphere", "radius": [1, 2, 3]})", "expected a number, not a list of 3"},
      {R"({"type": "box", "size": [1, 2]})", "expected 3 components, not a list of 2"},
      {R"({"type": "box", "size": [1, [2], 3]})", "a component must be a number"},
      {R"({"type": "box", "position": "p"})", "cannot depend on the sample point"},
      {R"({"type": "box", "width": 1})", "box has no such input; it has size, rounding"},
      {R"({"type": "box", "material": "ball"})", R"(expected a material, but "ball" is a shape)"},
      {R"({"type": "box", "material": {"color": 1}})", R"(needs a "type", such as "lambert")"},
      {R"({"type": "box", "material": {"type": "lambert", "color": "#fff"}})", R"(a colour is written "#rrggbb")"},
      {R"({"type": "clip", "shape": "ball", "min": [2, 0, 0]})", "min must not be above max"},
      {R"({"type": "twist"})", R"(input "shape": twist needs this input)"},
      {R"({"type": "union", "shapes": "ball"})", "expected a list of shapes, not a string"},
      {R"({"Type": "box"})", R"(did you mean "type"?)"},
      {R"({"type": "teapot"})", "`raygraph nodes` lists them"},
      {R"({"type": "camera"})", R"("camera" is not a node)"},
      {R"("melt")", R"(expected a shape, but "melt" is a parameter)"}};
  for (const auto& [shape, message] : cases) expect_one_problem(surface_graph(shape, some_names), message);
}

TEST(Check, AWrongExpressionIsToldWhy) {
  const Cases cases = {{"", "this is empty"},
                       {"1 +", "ends too early"},
                       {"(1", "expected \")\""},
                       {"1)", "closes nothing"},
                       {"(1 – melt)", R"(write a plain "-" for "–")"},
                       {"2 melt", R"(expected an operator before "melt")"},
                       {"0,5", "write a decimal point"},
                       {"(melt ^ 2)", "write pow(x, y)"},
                       {"melt ** 2", "write pow(x, y)"},
                       {"Melt", R"(did you mean "melt"?)"},
                       {"big bal", R"(did you mean "big ball"?)"},
                       {"atan(1, 2, 3)", "atan takes 1 or 2 arguments, not 3"},
                       {"raw_sqrt(1)", "unknown function"},
                       {"p.w", R"(a vec3 has no components "w")"},
                       {"p[3]", "from 0 to 2"},
                       {"p", "expected a number, not a vec3"},
                       {"length(p + p.xy)", "cannot mix a vec2 with a vec3"},
                       {"vec3(1, 2).x", "vec3 needs 3 components, not 2"},
                       {"melt / 0", "divides by zero"},
                       {"mod(melt, 1e-50)", "divides by zero"},
                       {"exp(1000) * time", "too large for a float"},
                       {"ball + 1", R"(expected a value, but "ball" is a shape)"},
                       {"map", "is a texture"},
                       {std::string(100000, '('), "nests more than 256 deep"}};
  for (const auto& [expression, message] : cases) {
    expect_one_problem(surface_graph(R"({"type": "sphere", "radius": ")" + expression + "\"}", some_names), message);
  }
}

TEST(Check, AWrongParameterIsToldWhy) {
  const Cases cases = {{"0.5", R"(a parameter is an object with a "default")"},
                       {R"({"default": "1e999"})", R"(expected a number, not "1e999")"},
                       {R"({"default": "#ff00"})", "a colour is written"},
                       {R"({"default": [1, 2], "kind": "point"})", "a list of 3 numbers, not [1, 2]"},
                       {R"({"default": 1, "min": 2, "max": 0})", "min is 2, which is above max, 0"},
                       {R"({"default": 1, "kind": "colour"})", R"(did you mean "color"?)"},
                       {R"({"default": 1, "label": 2})", "expected a string"},
                       {R"({"default": 1, "step": 2})", R"(unknown key "step"; the keys here are default, min)"}};
  for (const auto& [parameter, message] : cases) {
    expect_one_problem(scene_graph("", R"("parameters": {"a": )" + parameter + "}"), message);
  }
}

TEST(Check, AWrongGraphIsToldWhy) {
  const Cases cases = {{R"({"scene": {}})", R"(add "raygraph": 1)"},
                       {R"({"raygraph": true, "scene": {}})", "the format version must be 1"},
                       {R"({"raygraph": 2, "other": 0})", "upgrade raygraph"},
                       {R"({"raygraph": 1})", R"(no "scene")"},
                       {scene_graph("", R"("node": {})"), R"(did you mean "nodes"?)"},
                       {scene_graph("", R"("nodes": [])"), "must be an object of names"},
                       {scene_graph("", R"("nodes": {"": {"type": "box"}})"), "a name cannot be empty"},
                       {scene_graph("", R"("parameters": {"a": {"default": 1}}, "nodes": {"a": {"type": "box"}})"),
                        "a parameter has this name too"},
                       {scene_graph(R"("camera": {"fov": 180})"), "it must be at most 179"},
                       {scene_graph(R"("lights": [{"type": "directional_light", "direction": [0, 0, 0]}])"),
                        "a direction cannot be zero"},
                       {scene_graph(R"("effects": [{"type": "fogg"}])"), R"(did you mean "fog")"}};
  for (const auto& [graph, message] : cases) expect_one_problem(graph, message);
}

TEST(Check, ALongRunOfBytesThatAreNoTextIsAProblem) {
  for (const std::string start : {"\xEF\xBB\xBF", "{\n", "{\"a\":\n\""})
    EXPECT_FALSE(check_graph("g.json", start + std::string(200, '\x80')).empty());
}

TEST(Check, NotesAndAnEmptyListOfEffectsAreAccepted) {
  EXPECT_EQ(
      printed(check_graph(
          "g.json", scene_graph(R"("effects": [], "surface": {"type": "box", "description": "A", "editor": [{}]})",
                                R"("$schema": "a.json", "description": "B", "editor": {"zoom": 2})"))),
      "");
}

TEST(Check, ACycleIsListed) {
  expect_one_problem(
      scene_graph("", R"("nodes": {"top": {"type": "twist", "shape": "a"}, "a": {"type": "twist", "shape": "b"},
    "b": {"type": "union", "shapes": [{"type": "twist", "shape": "a"}]}})"),
      R"(cycle: "a" -> "b" -> "a")");
  expect_one_problem(scene_graph("", R"("nodes": {"x": {"type": "value", "value": "x + 1"}})"), R"(cycle: "x" -> "x")");
}

TEST(Check, SetReadsEveryFormOfValueAndRefusesOthers) {
  const std::string graph = scene_graph("", R"("parameters": {"tint": {"default": [0, 0, 0]}})");
  const auto set = [&](const char* name, const char* text) {
    return CompileOptions{{.defaults = {{name, text}}}, {"spirv"}};
  };
  for (const char* text : {"1,0,0", "[1, 0, 0]", "#ff0000"}) {
    EXPECT_THAT(compiled(graph, set("tint", text)).manifest.parameters.at(0).default_value, ElementsAre(1, 0, 0));
  }
  for (const char* text : {"", "1,0", "1e999", "nan", "red"}) {
    EXPECT_THAT(printed(compile_graph("g.json", graph, set("tint", text)).problems), HasSubstr("cannot set it to"))
        << text;
  }
  EXPECT_THAT(printed(compile_graph("g.json", graph, set("tnit", "1")).problems), HasSubstr(R"(did you mean "tint"?)"));
}

TEST(Check, ParametersThatSpellAlikeGetIdentifiersOfTheirOwn) {
  const std::string graph = scene_graph("", R"("parameters": {"半": {"default": 1}, "parameter 3": {"default": 1},
    "径": {"default": 1}, "球": {"default": 1}})");
  std::vector<std::string> identifiers;
  const Bundle bundle = compiled(graph, {.targets = {"spirv"}});
  std::ranges::transform(bundle.manifest.parameters, std::back_inserter(identifiers), &Parameter::identifier);
  EXPECT_THAT(identifiers, ElementsAre("u_parameter", "u_parameter_3", "u_parameter_2", "u_parameter_4"));
}

TEST(Check, ThousandsOfWrongNamesAreEachListedOnce) {
  std::string nodes = R"("nodes": {"first": {"type": "box"})";
  for (int i = 0; i < 20000; ++i) nodes += fmt::format(R"(, "node {0}": {{"type": "twist", "shape": "mode {0}"}})", i);
  const Problems problems = check_graph("g.json", scene_graph("", nodes + R"(}, "variants": {"same": {}})"));
  ASSERT_EQ(problems.size(), 20000);
  EXPECT_EQ(problems.front().message, R"(unknown name "mode 0"; did you mean "node 0"?)");
}

}  // namespace
}  // namespace raygraph::testing
