// A graph's nodes and wires, finding its shapes, and showing one node alone.
#include "raygraph/outline.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

const std::string yard = R"({"raygraph": 1,
"parameters": {"lift": {"default": 1, "min": 0, "max": 3}},
"subgraphs": {
  "bead": {"inputs": {"size": {"type": "number"}}, "output": {"type": "sphere", "radius": "size"}},
  "paint": {"output": {"type": "unlit", "color": [0, 0, 1]}}},
"nodes": {
  "height": {"type": "value", "value": "lift + time"},
  "green": {"type": "value", "value": [0, 1, 0]},
  "blue": {"type": "paint"},
  "drop": {"type": "sphere", "radius": 0.5, "position": [0, "height", 0]},
  "block": {"type": "box", "size": 1},
  "hole": {"type": "sphere", "radius": 0.3, "position": [0.5, 0, 0]},
  "cut": {"type": "subtract", "shapes": ["block", "hole"]},
  "pair": {"type": "smooth_union", "blend": 0.1, "shapes": ["cut", "drop"], "position": [2, 0, 0],
           "material": {"type": "unlit", "color": [1, 0, 0]}},
  "pearl": {"type": "bead", "size": "lift / 4", "position": [-2, 0, 0]},
  "even": {"type": "sphere", "radius": 0.2, "enabled": "row.cell.x == 0"},
  "odd": {"type": "box", "size": 0.4, "enabled": "row.cell.x != 0"},
  "shade": {"type": "value", "value": "row.cell.x"},
  "row": {"type": "mirror", "position": [0, 0, 5], "shape": {"type": "union", "position": [1, 0, 0], "shapes": ["even", "odd"]}},
  "disc": {"type": "circle", "radius": 0.5},
  "post": {"type": "extrude", "shape": "disc", "depth": 2, "position": [0, 0, -5]},
  "own": {"type": "glsl_shape", "code": "return length(p) - 0.5;", "min": -1, "max": 1, "position": [-3, 0, 0]},
  "spare": {"type": "sphere", "radius": "0.7 + shade"},
  "mist": {"type": "fog", "density": 0.01}},
"scene": {"surface": {"type": "union", "shapes": ["pair", "pearl", "row", "post", "own"]}, "effects": ["mist"],
  "lights": [{"type": "ambient_light"}], "background": 0, "camera": {"position": [2, 0, 3], "target": [2, 0, 0]}}})";

Outline outlined(const std::string& graph, const GraphOptions& options = {}) {
  const std::optional<Outline> outline = outline_graph("yard.json", graph, options);
  if (!outline) throw std::runtime_error(printed(check_graph("yard.json", graph)));
  return *outline;
}

std::string label_at(const Outline& outline, std::array<float, 3> point, const Moment& moment = {}) {
  const std::optional<std::size_t> node = outline.shapes->node_at(point, moment);
  return node ? outline.nodes[*node].label : "";
}

Vec middle_pixel(const std::string& graph, const std::string& solo) {
  return pixel(load(graph, Program::picture, {.solo = solo}).draw({9, 9}), 4, 4);
}

TEST(Outline, HasWiresThroughExpressionsParametersAndSubgraphs) {
  const Outline outline = outlined(yard);
  std::vector<std::string> wires;
  wires.reserve(outline.wires.size());
  for (const Wire& wire : outline.wires)
    wires.push_back(fmt::format("{}>{}:{}", outline.nodes[wire.from].label, outline.nodes[wire.to].label, wire.input));
  EXPECT_THAT(wires, IsSupersetOf({"lift>height:value", "height>drop:position", "hole>cut:shapes", "lift>pearl:size",
                                   "lift>pearl.output:radius", "pearl.output>pearl:output",
                                   "pair.material>pair:material", "scene.camera>scene:camera"}));
  const auto described = [&](std::string_view label) {
    const OutlineNode& node = outline.nodes.at(outline.find(label).value_or(outline.nodes.size()));
    return fmt::format("{} {} {}:{}", node.type, node.category, node.file, node.line);
  };
  EXPECT_EQ(described("drop"), "sphere solids yard.json:10");
  EXPECT_EQ(described("pearl"), "bead subgraphs yard.json:16");
  EXPECT_EQ(described("lift"), "number parameters yard.json:2");
}

TEST(Outline, KeepsLabelsApartAndGivesNamesFirstChoice) {
  const Outline outline =
      outlined(surface_graph(R"({"type": "box"})", R"("nodes": {"scene.surface": {"type": "cone"}})"));
  std::vector<std::string> labels;
  labels.reserve(outline.nodes.size());
  for (const OutlineNode& node : outline.nodes) labels.push_back(node.label + ' ' + node.type);
  EXPECT_THAT(labels, ElementsAre("scene.surface cone", "scene scene", "scene.surface#2 box"));
  EXPECT_FALSE(outline_graph("broken.json", "{", {}));
}

TEST(Outline, FindsTheNodeThatMadeASurface) {
  const Outline outline = outlined(yard);
  EXPECT_EQ(label_at(outline, {2, 0, 0.5}), "block");
  EXPECT_EQ(label_at(outline, {2.2F, 0, 0}), "hole");
  EXPECT_EQ(label_at(outline, {2, 1.5, 0}), "drop");
  EXPECT_EQ(label_at(outline, {2, 0.9F, 0}, {.time = 1, .parameters = {{"lift", {2}}}}), "block");
  EXPECT_EQ(label_at(outline, {1.2F, 0, 5}), "even");
  EXPECT_EQ(label_at(outline, {-1.2F, 0, 5}), "odd");
  EXPECT_EQ(label_at(outline, {0, 0, -4}), "disc");
  EXPECT_EQ(label_at(outline, {-2.25, 0, 0}), "pearl.output");
  EXPECT_EQ(label_at(outline, {-2.5, 0, 0}), "own");
  EXPECT_EQ(label_at(outlined(yard, {.solo = "green"}), {2, 0, 0}), "green");
}

TEST(Outline, FindsShapesThroughRepeatsAndAUsersWarp) {
  const Outline outline = outlined(surface_graph(R"({"type": "repeat", "spacing": 4, "shape":
    {"type": "glsl_warp", "code": "return p;", "shape": {"type": "union", "shapes": ["a", "b"]}}})",
                                                 R"("nodes": {"a": {"type": "sphere", "position": [-1, 0, 0]},
                                                              "b": {"type": "box", "position": [1, 0, 0]}})"));
  EXPECT_EQ(label_at(outline, {39, 0.5, 0}), "a");
  EXPECT_EQ(label_at(outline, {41, 0.5, 0}), "b");
}

TEST(Outline, FindsOneShapeAmongABillionShared) {
  std::string nodes = R"("n0": {"type": "union", "shapes": ["a", "b"]},
    "a": {"type": "sphere", "radius": 0.1}, "b": {"type": "sphere", "radius": 0.1, "position": [0, 1, 0]})";
  for (int level = 1; level <= 30; ++level) {
    nodes += fmt::format(R"(, "n{0}": {{"type": "union", "shapes": [
      {{"type": "transform", "shape": "n{1}", "position": [{2}, 0, 0]}}, "n{1}"]}})",
                         level, level - 1, 1 << level);
  }
  const Outline outline = outlined(surface_graph(R"("n30")", R"("nodes": {)" + nodes + "}"));
  EXPECT_EQ(label_at(outline, {6, 1.1F, 0}), "b");
  EXPECT_EQ(label_at(outline, {6, 0.1F, 0}), "a");
}

TEST(Outline, BoxesFollowTimeParametersAndCopies) {
  const Outline outline = outlined(yard);
  std::map<std::string, Bounds> boxes;
  for (const ShapeBox& box : outline.shapes->boxes({.time = 0.5, .parameters = {{"lift", {9}}}}))
    boxes[outline.nodes[box.node].label] = box.bounds;
  const auto near = [](float x) { return FloatNear(x, 1e-4F); };
  EXPECT_THAT(boxes.at("drop").min, ElementsAre(near(1.5), near(3), near(-0.5)));
  EXPECT_THAT(boxes.at("odd").min, ElementsAre(near(-1.2F), near(-0.2F), near(4.8F)));
}

TEST(Solo, AShapeStaysWhereItIs) {
  const auto expect = [](const std::string& solo, const Field& field) {
    Renderer renderer = load(yard, Program::distance, {.solo = solo});
    expect_field(renderer, field);
  };
  expect("hole", [](Vec p) { return ball(p - Vec{2.5, 0, 0}, 0.3); });
  expect("odd", [](Vec p) { return box(p - Vec{-1, 0, 5}, {0.4, 0.4, 0.4}); });
  expect("spare", [](Vec p) { return ball(p, 0.7); });
  Renderer slab = load(yard, Program::distance, {.solo = "disc"});
  EXPECT_NEAR(at_origin(slab), 4.96, 0.02);
}

TEST(Solo, ShowsMaterialsValuesLightsAndEffects) {
  const auto expect = [](const std::string& graph, const std::string& solo, Vec bytes) {
    EXPECT_LT((middle_pixel(graph, solo) - bytes).length(), 2) << solo;
  };
  expect(yard, "block", {255, 0, 0});
  expect(yard, "green", {0, 255, 0});
  expect(yard, "blue", {0, 0, 255});
  expect(yard, "lift", {255, 255, 255});
  const std::string lit = scene_graph(R"("surface": {"type": "sphere", "material": {"type": "lambert", "color": 1}},
    "background": [0, 0, 1], "effects": [{"type": "fog", "density": 0}], "lights": [
      {"type": "ambient_light", "color": [1, 0, 0], "intensity": 1},
      {"type": "ambient_light", "color": [0, 1, 0], "intensity": 1}])");
  expect(lit, "scene.lights[1]", {0, 255, 0});
  expect(lit, "scene.effects[0]", {0, 0, 255});
}

TEST(Solo, EveryLabelCompilesAndAnotherIsAnError) {
  for (const OutlineNode& node : outlined(yard).nodes) {
    const CompileResult result =
        compile_graph("yard.json", yard, {.graph = {.solo = node.label}, .targets = {"spirv"}});
    EXPECT_TRUE(result.bundle) << node.label << printed(result.problems);
  }
  EXPECT_THAT(printed(compile_graph("yard.json", yard, {.graph = {.solo = "blcok"}, .targets = {"spirv"}}).problems),
              HasSubstr(R"(there is no node "blcok" to show alone; did you mean "block"?)"));
}

}  // namespace
}  // namespace raygraph::testing
