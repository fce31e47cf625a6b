// Flat shapes, cells, narrow inputs, subgraphs, variants and GLSL nodes: what they mean, and how they are refused.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Files = std::map<std::string, std::string>;

GraphOptions reading(Files files) {
  return {.read_file = [files = std::move(files)](const std::string& path) {
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  }};
}

void expect_refused(const std::string& graph, const std::string& message, const Files& files = {}) {
  const Problems problems = check_graph("g.json", graph, reading(files));
  EXPECT_THAT(printed(problems), HasSubstr(message)) << graph.substr(0, 300);
  EXPECT_EQ(problems.size(), 1) << printed(problems);
}

TEST(Inputs, AWrongOneIsToldWhy) {
  const std::map<std::string, std::string> cases = {
      {R"({"type": "fbm", "kind": "celular"})", R"(did you mean "cellular"?)"},
      {R"({"type": "fbm", "octaves": "time"})", "must be a constant"},
      {R"({"type": "ramp", "stops": [], "colors": [1]})", "expected 1 to 256 items, not 0"},
      {R"({"type": "ramp", "stops": [0, 1], "colors": [1]})", "lists of one length"},
      {R"({"type": "image", "image": "lost.png"})", R"(cannot read the image "lost.png")"},
      {R"({"type": "image", "image": "text.png"})", R"("text.png" is not a PNG or JPEG)"},
      {R"({"type": "mix", "a": [1, 2], "b": [1, 2, 3]})",
       R"(node "scene.surface.radius": the inputs of mix do not fit)"},
      {R"({"type": "value_noise"})", "is not a node"},
      {R"("normal.y")", "only a material can use them"}};
  for (const auto& [value, message] : cases) {
    expect_refused(surface_graph(R"({"type": "sphere", "radius": )" + value + "}"), message, {{"text.png", "text"}});
  }
}

TEST(FlatShapes, StandOnlyWhereTheyBelong) {
  const std::map<std::string, std::string> cases = {
      {R"("disc")", R"("disc" is a flat shape; put it in an extrude)"},
      {R"({"type": "extrude", "shape": {"type": "box"}})", "expected a flat shape"},
      {R"({"type": "union", "shapes": ["disc", {"type": "box"}]})", "cannot be combined"},
      {R"({"type": "extrude", "shape": {"type": "circle", "position": [0, 0, 1]}})", "cannot move along Z"}};
  for (const auto& [shape, message] : cases)
    expect_refused(surface_graph(shape, R"("nodes": {"disc": {"type": "circle"}})"), message);
}

TEST(FlatShapes, ArePlacedInTheirPlane) {
  expect_distances(surface_graph(R"({"type": "extrude", "depth": 1000, "shape": {"type": "union", "rotation": 90,
    "scale": 2, "shapes": [{"type": "circle", "radius": 0.25, "position": [0.5, 0]}]}})"),
                   [](Vec p) { return std::hypot(p.x, p.y - 1) - 0.5; });
}

TEST(Cells, CopiesThatAreFewAndFarBetweenAreAllDrawn) {
  const auto draw = [](const std::string& grid) {
    const std::string graph =
        scene_graph(R"("surface": "grid", "camera": {"position": [3, 1.2, 9], "target": [0, 0, 0], "fov": 70})",
                    R"("nodes": {"grid": {"type": "repeat", )" + grid + "}}");
    return load(graph, Program::picture, {.view = View::normal}).draw({320, 180});
  };
  const Picture sparse = draw(R"g("spacing": [0.5, 0, 0.5], "count": [21, 0, 21],
      "shape": {"type": "sphere", "radius": 0.2, "enabled": "all(mod(grid.cell + 0.5, 10) < 1)"})g");
  const Picture wide = draw(R"("spacing": [5, 0, 5], "count": [3, 0, 3], "shape": {"type": "sphere", "radius": 0.2})");
  EXPECT_LT(compare(sparse, wide).share_over_24, 0.0002);
}

TEST(Subgraphs, FromAnotherFileTakeShapesAndGiveMaterialsAndLights) {
  const Files files = {{"parts/kit.json", R"({"raygraph": 1, "subgraphs": {
      "red": {"output": {"type": "lambert", "color": [1, 0, 0]}},
      "glow": {"output": {"type": "ambient_light", "intensity": 1}},
      "group": {"inputs": {"items": {"type": "shapes"}}, "output": {"type": "union", "shapes": "items", "material": {"type": "red"}}}}})"}};
  const std::string graph =
      scene_graph(R"("surface": {"type": "group", "items": [{"type": "sphere"}]}, "lights": [{"type": "glow"}])",
                  R"("imports": ["parts/kit.json"])");
  const Picture picture = load(graph, Program::picture, reading(files)).draw({9, 9});
  EXPECT_EQ((pixel(picture, 4, 4) - Vec{255, 0, 0}).length(), 0);
}

TEST(Cells, NumberTheCopiesAndMeanNothingOutside) {
  const std::string nodes = R"g("nodes": {"size": {"type": "value", "value": "0.3 + 0.01 * clamp(grid.cell.x, 0, 1)"},
    "ball": {"type": "sphere", "radius": "size"},
    "grid": {"type": "repeat", "shape": "ball", "spacing": [4, 0, 0], "count": [2, 1, 1]}})g";
  Renderer renderer = load(surface_graph(R"("grid")", nodes), Program::distance);
  const std::vector<float> distances = renderer.distances(std::vector<Point>{{-2, 0, 0}, {2, 0, 0}}, {});
  EXPECT_NEAR(distances.at(0), -0.3, 1e-5);
  EXPECT_NEAR(distances.at(1), -0.31, 1e-5);
  expect_refused(surface_graph(R"({"type": "union", "shapes": ["grid", "ball"]})", nodes), R"(the cell of "grid")");
  expect_refused(surface_graph(R"({"type": "box", "size": "ball.cell"})", nodes), R"("ball" has no cell)");
}

TEST(Subgraphs, TakeShapesValuesAndDefaults) {
  expect_distances(surface_graph(R"({"type": "pair", "part": {"type": "sphere", "radius": {"type": "half", "x": 1}},
    "position": [0, 1, 0]})",
                                 R"("subgraphs": {"half": {"inputs": {"x": {}}, "output": "x / 2"},
    "pair": {"inputs": {"part": {"type": "shape"}, "gap": {"default": 1}, "paint": {"type": "material"}},
      "nodes": {"moved": {"type": "union", "shapes": ["part"], "position": ["gap", 0, 0]}},
      "output": {"type": "union", "shapes": ["part", "moved"], "material": "paint"}}})"),
                   [](Vec p) {
                     return std::min(ball(p - Vec{0, 1, 0}, 0.5), ball(p - Vec{1, 1, 0}, 0.5));
                   });
}

TEST(Subgraphs, AMaterialThatWasLeftOutIsStillAMaterial) {
  const std::string pass = R"("subgraphs": {"pass": {"inputs": {"paint": {"type": "material"}}, "output": "paint"}})";
  expect_refused(surface_graph(R"({"type": "twist", "shape": {"type": "pass"}})", pass),
                 R"(expected a shape, but "paint" is a material)");
  expect_refused(surface_graph(R"({"type": "sphere", "radius": {"type": "pass"}})", pass),
                 R"(expected a value, but "paint" is a material)");
  const std::string painted = surface_graph(R"({"type": "union", "material": {"type": "unlit", "color": [1, 0, 0]},
    "shapes": [{"type": "sphere", "material": {"type": "pass"}}]})",
                                            pass);
  EXPECT_EQ((pixel(load(painted, Program::picture).draw({9, 9}), 4, 4) - Vec{255, 0, 0}).length(), 0);
}

TEST(Subgraphs, AnInputsLimitsAreInOrder) {
  expect_refused(scene_graph("", R"("subgraphs": {"a": {"inputs": {"r": {"min": 2, "max": 1}}, "output": "r"}})"),
                 "min is 2, which is above max, 1");
}

TEST(Subgraphs, ProblemsPointIntoTheirOwnFile) {
  const std::string graph =
      surface_graph(R"({"type": "union", "shapes": [{"type": "a"}, {"type": "a"}]})", R"("imports": ["lib/a.json"])");
  expect_refused(graph, "lib/a.json:2:35: error", {{"lib/a.json", R"({"raygraph": 1, "subgraphs": {"a":
{"output": {"type": "box", "size":-1}}}})"}});
  expect_refused(graph, R"(cannot read the imported file "lib/a.json")");
  expect_refused(graph, R"(cycle: "g.json" -> "lib/a.json" -> "g.json")",
                 {{"lib/a.json",
                   R"({"raygraph": 1, "imports": ["../g.json"], "subgraphs": {"a": {"output": {"type": "box"}}}})"}});
}

TEST(Subgraphs, CannotExpandWithoutEnd) {
  expect_refused(scene_graph("", R"("subgraphs": {"a": {"output": {"type": "b"}}, "b": {"output": {"type": "a"}}})"),
                 R"("a" -> "b" -> "a")");
  std::string levels = R"("subgraphs": {"s0": {"output": {"type": "box"}})";
  for (int i = 0; i < 60; ++i) {
    levels += fmt::format(
        R"(, "s{1}": {{"output": {{"type": "union", "shapes": [{{"type": "s{0}"}}, {{"type": "s{0}"}}]}}}})", i, i + 1);
  }
  expect_refused(surface_graph(R"({"type": "s60"})", levels + "}"), "over 200000 nodes");
}

TEST(Variants, OverrideTheGraphAndAreAllChecked) {
  const auto with = [](const std::string& variants) {
    return surface_graph(R"("ball")", R"("parameters": {"r": {"default": 1}},
      "nodes": {"ball": {"type": "sphere", "radius": "r"}}, "variants": )" +
                                          variants);
  };
  const std::string graph = with(R"({"a/b": {"parameters": {"r": 2}, "nodes": {"ball": {"position": [5, 0, 0]}}}})");
  EXPECT_THAT(variant_names(graph), ElementsAre("a/b"));
  Renderer renderer = load(graph, Program::distance, {.variant = "a/b"});
  EXPECT_NEAR(at_origin(renderer), 3, 1e-5);
  EXPECT_THAT(compiled(graph, {{.variant = "a/b"}, {"glsl"}}).manifest.name, ::testing::EndsWith(".a_b"));
  expect_refused(with(R"({"x": {"nodes": {"bal": {}}}})"), R"g(did you mean "ball"? (in the variant "x"))g");
  expect_refused(with(R"({"a b": {}, "A_b": {}})"), "would write the same files");
}

TEST(Variants, RemoveAddAndChangeNodesTogether) {
  const std::string graph = surface_graph(R"("b")", R"("nodes": {"a": {"type": "teapot"},
      "b": {"type": "sphere", "radius": 1, "scale": 5}},
    "variants": {"v": {"nodes": {"a": null, "c": {"type": "value", "value": 2}, "b": {"radius": "c", "scale": null}}}})");
  Renderer renderer = load(graph, Program::distance, {.variant = "v"});
  EXPECT_NEAR(at_origin(renderer), -2, 1e-5);
}

TEST(GlslNodes, GiveTheirCodesDistance) {
  const std::string graph = surface_graph(R"({"type": "glsl_combiner", "code": "return min(a, b);", "shapes": [
    {"type": "glsl_modifier", "code": "return d - 0.1;", "shape": {"type": "sphere", "radius": 0.2}},
    {"type": "glsl_warp", "code": ["p.x -= 1.0; // }", "return p;"], "shape":
      {"type": "glsl_shape", "code": "return length(p) - r;", "inputs": {"r": {"type": "glsl_value",
        "code": "return round(0.5 + time) * smoothstep(1.0, 0.0, 0.5 + time);"}}}}]})");
  expect_distances(graph, [](Vec p) { return std::min(ball(p, 0.3), ball(p - Vec{1, 0, 0}, 0.5)); });
  expect_valid_everywhere(graph);
}

TEST(GlslNodes, ErrorsAreAtTheUsersLineAndColumn) {
  const std::map<std::string, std::string> cases = {
      {R"(["float a = 1.0;", "return\ta + oops;"])", "g.json:2:33: error"},
      {R"("return 1.0; } float f() { return 2.0;")", "closes nothing"},
      {R"("#define A\nreturn 1.0;")", "preprocessor"},
      {R"("float a = 1.0;")", "must end with a return"}};
  for (const auto& [code, message] : cases)
    expect_refused(surface_graph("{\"type\": \"glsl_shape\", \"code\":\n" + code + "}"), message);
}

}  // namespace
}  // namespace raygraph::testing
