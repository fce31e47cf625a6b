// Copies that differ by their `cell`, and shapes whose distance is a loop.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

/// `row` is this modifier of a sphere with these inputs.
std::string row_graph(const std::string& modifier, const std::string& sphere) {
  return surface_graph(R"("row")",
                       fmt::format(R"("parameters": {{"n": {{"default": 2, "min": 1, "max": 4}}}}, "nodes": {{
      "step": {{"type": "value", "value": "row.cell.x"}}, "row": {{{}, "shape": {{"type": "sphere", {}}}}}}})",
                                   modifier, sphere));
}

TEST(Cells, OfCountedCopiesLeaveTheShapeBounded) {
  for (const auto& [modifier, top] : {std::pair{R"("type": "repeat", "spacing": [1, 0, 0], "count": [4, 0, 0])", 3.5},
                                      {R"("type": "repeat", "spacing": [1, 0, 0], "count": ["n", 0, 0])", 3.5},
                                      {R"("type": "radial_repeat", "count": 6)", 5.5},
                                      {R"("type": "mirror")", 1.5}}) {
    const Bundle bundle = compiled(row_graph(modifier, R"("position": [0, "step", 0])"), {.targets = {"godot"}});
    EXPECT_NEAR(bundle.manifest.bounds.value_or(Bounds{}).max[1], top, 0.1) << modifier;
  }
}

TEST(Cells, ThatMoveCopiesStillLeaveThemInTheDefaultView) {
  for (const int count : {4, 0}) {
    const std::string modifier = fmt::format(R"("type": "repeat", "spacing": [1, 0, 0], "count": [{}, 0, 0])", count);
    const Picture picture =
        load(row_graph(modifier, R"("radius": 0.45, "position": [0, "0.1 * step", 0])"), Program::picture)
            .draw({33, 33});
    int on_shapes = 0;
    for (int column = 0; column < 33; ++column) {
      const Vec color = pixel(picture, column, 16);
      on_shapes += color.length() > 50 && (color - pixel(picture, 0, 32)).length() > 20 ? 1 : 0;
    }
    EXPECT_GT(on_shapes, 8) << count;
  }
}

TEST(Cells, AnEngineNamesTheShapeThatHasNoCage) {
  const std::string graph = row_graph(R"("type": "repeat")", R"("position": [0, "step", 0])");
  EXPECT_THAT(printed(compile_graph("g.json", graph, {.targets = {"godot"}}).problems),
              ::testing::HasSubstr(R"("row.shape" is endless)"));
}

TEST(Cells, CopiesThatDifferAreExactAsFarAsOuterOperatorsRead) {
  const std::string top = R"("parameters": {"k": {"default": 1}}, "nodes": {"row": {"type": "repeat",
    "spacing": [0.3, 0, 0], "count": [9, 0, 0], "shape": {"type": "sphere", "radius": 0.1, "enabled": "row.cell.x == 0"}}})";
  const auto distance_at = [&](const std::string& surface, Point p) {
    return load(surface_graph(surface, top), Program::distance).distances(std::vector{p})[0];
  };
  EXPECT_NEAR(distance_at(R"({"type": "offset", "amount": "k", "shape": "row"})", {-0.1F, 0, 0}), 0, 1e-5);
  EXPECT_GE(distance_at(R"({"type": "offset", "amount": 0.5, "scale": 2, "shape": "row"})", {2, 0, 0}), 0.59);
  EXPECT_NEAR(distance_at(R"({"type": "smooth_union", "blend": 1, "shapes": ["row",
    {"type": "sphere", "radius": 0.1, "position": [1, 0.1, 0]}]})",
                          {1, 0, 0}),
              0, 1e-5);
}

TEST(Loops, ACountedRepeatTriesEachCopyOfAnEndlessShape) {
  expect_distances(surface_graph(R"({"type": "repeat", "spacing": [0.5, 0, 0], "count": [7, 0, 0],
    "shape": {"type": "repeat", "spacing": [0, 0, 0.3], "rotation": [0, 50, 0], "shape": {"type": "sphere", "radius": 0.1}}})"),
                   [](Vec p) {
                     double nearest = 1e9;
                     for (int copy = -3; copy <= 3; ++copy) {
                       Vec q = turned(p - Vec{0.5 * copy, 0, 0}, {0, 1, 0}, -50);
                       q.z = std::remainder(q.z, 0.3);
                       nearest = std::min(nearest, ball(q, 0.1));
                     }
                     return nearest;
                   });
}

TEST(Loops, ARevolvedEdgeOnTheAxisIsNoSurface) {
  const std::string can =
      R"({"type": "revolve", "shape": {"type": "rectangle", "size": [0.5, 1], "position": [0.25, 0]}})";
  Renderer renderer = load(surface_graph(can), Program::distance);
  const std::vector<Point> points = {{0, 0, 0}, {0.05F, 0.1F, 0}, {0, 0.4F, 0}, {0.45F, 0, 0}, {0, 0.7F, 0}, {0, 0, 1}};
  EXPECT_THAT(renderer.distances(points),
              ::testing::Pointwise(::testing::FloatNear(1e-3F), {-0.25F, -0.25F, -0.1F, -0.05F, 0.2F, 0.5F}));
}

// Mesa's software drivers can take hours over this, unless the shader is written with care.
TEST(Loops, SixteenInARowCanBeEvaluatedAndSliced) {
  std::string shapes;
  for (int i = 1; i <= 16; ++i) {
    shapes += fmt::format(R"({}{{"type": "ellipsoid", "radii": [0.3, {}, 0.5], "position": [{}, 0, 0]}})",
                          i > 1 ? ", " : "", 0.1 * i, i);
  }
  const std::string graph = surface_graph(fmt::format(R"({{"type": "smooth_union", "shapes": [{}]}})", shapes));
  Renderer distances = load(graph, Program::distance);
  EXPECT_NEAR(at_origin(distances), 0.7, 1e-4);
  const Vec corner = pixel(load(graph, Program::picture, {.view = View::slice}).draw({8, 8}), 0, 0);
  EXPECT_GT(corner.z, corner.x);
}

}  // namespace
}  // namespace raygraph::testing
