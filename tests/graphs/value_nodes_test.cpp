// Value nodes and the combiners beyond the core's, against values worked out by hand.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "raygraph/picture.hpp"
#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

constexpr double tolerance = 2e-4;

/// A graph whose distance at any point is an expression over the node `v` there.
std::string graph_of(const std::string& node, const std::string& expression = "v") {
  return surface_graph(
      fmt::format(R"j({{"type": "displace", "shape": {{"type": "plane"}}, "amount": "p.y - ({})"}})j", expression),
      fmt::format(R"("nodes": {{"v": {}}})", node));
}

double at(Renderer& renderer, Point point, double time = 0) {
  return renderer.distances({&point, 1}, {.time = time})[0];
}

/// Two by two pixels: black and white above, 20% and 60% below.
GraphOptions with_image() {
  const Picture picture = {{2, 2}, {0, 0, 0, 255, 255, 255, 255, 255, 51, 51, 51, 255, 153, 153, 153, 255}};
  return {.read_file = [png = encode_png(picture)](const std::string&) { return png; }};
}

TEST(ValueNodes, MathsNodesAgreeWithTheirFormulas) {
  expect_distances(graph_of(R"({"type": "remap", "from_min": -1, "from_max": 3, "to_min": 10, "to_max": 2, "value":
      {"type": "math", "operation": "divide", "b": 2, "a": {"type": "dot", "a": "p", "b":
        {"type": "vector", "x": 1, "z": {"type": "component", "a": [1, 2], "axis": "w"}}}}})"),
                   [](Vec p) { return 10 - 8 * std::clamp(((p.x + 2 * p.z) / 2 + 1) / 4, 0.0, 1.0); });
}

TEST(ValueNodes, ARampHoldsItsEndsAndMayStep) {
  Renderer ramp = load(graph_of(R"({"type": "ramp", "value": "p.x", "stops": [0, 1, 1, 3], "colors": [2, 4, 10, 20]})"),
                       Program::distance);
  for (const auto& [x, expected] : {std::pair{-1.0F, 2.0}, {0.5F, 3}, {1.0F, 10}, {2.0F, 15}, {9.0F, 20}}) {
    EXPECT_NEAR(at(ramp, {x, 0, 0}), expected, tolerance) << x;
  }
}

TEST(ValueNodes, KeyframesEaseAndLoopEvenAfterADay) {
  Renderer keys =
      load(graph_of(R"({"type": "keyframes", "times": [0, 1, 3], "values": [0, 8, 0]})"), Program::distance);
  EXPECT_NEAR(at(keys, {}, 0.25), 8 * 0.15625, tolerance);
  EXPECT_NEAR(at(keys, {}, 5), 4, tolerance);
  EXPECT_NEAR(at(keys, {}, 86400.25), 8 * 0.15625, 10 * tolerance);
}

TEST(ValueNodes, ACheckerAlternatesInEveryOctant) {
  Renderer checker = load(graph_of(R"({"type": "checker", "size": 1, "a": 3, "b": 7})"), Program::distance);
  EXPECT_NEAR(at(checker, {0.5F, 0.5F, 0.5F}), 3, tolerance);
  EXPECT_NEAR(at(checker, {-0.5F, 0.5F, 0.5F}), 7, tolerance);
  EXPECT_NEAR(at(checker, {-0.5F, -0.5F, 0.5F}), 3, tolerance);
}

TEST(ValueNodes, NoiseIsTheSameFoldedAndOnEveryTarget) {
  for (const char* noise : {"value_noise", "gradient_noise", "cellular_noise"}) {
    Renderer folded = load(value_graph(fmt::format("{}(vec3(-3.25, 7.5, 120.125))", noise)), Program::distance);
    const double expected = at_origin(folded);
    EXPECT_GT(std::abs(expected), 0.001) << noise;
    for (const std::string& target : runnable_targets()) {
      Renderer run = load(graph_of(fmt::format(R"j({{"type": "value", "value": "{}(p)"}})j", noise)), Program::distance,
                          {}, target);
      EXPECT_NEAR(at(run, {-3.25F, 7.5F, 120.125F}), expected, tolerance) << noise << " on " << target;
    }
  }
}

TEST(ValueNodes, AnImageIsUprightFilteredAndRepeats) {
  Renderer image =
      load(graph_of(R"({"type": "image", "image": "a.png", "projection": "z", "encoding": "linear"})", "v.r"),
           Program::distance, with_image());
  EXPECT_NEAR(at(image, {0.25F, 0.25F, 0}), 1, tolerance);
  EXPECT_NEAR(at(image, {-0.25F, -0.25F, 0}), 0.2, tolerance);
  EXPECT_NEAR(at(image, {0, -0.25F, 0}), 0.4, tolerance);
  EXPECT_NEAR(at(image, {-2.75F, 0.75F, 0}), 0.6, tolerance);
}

TEST(ValueNodes, ASheetsSlicesBlendAlongZAndNeverSideways) {
  Renderer sheet = load(graph_of(R"({"type": "image_3d", "image": "a.png", "tiles": [2, 2]})", "v.r"),
                        Program::distance, with_image());
  EXPECT_NEAR(at(sheet, {0.49F, -0.49F, -0.125F}), 1, tolerance);
  EXPECT_NEAR(at(sheet, {0, 0, 0}), 0.6, tolerance);
  EXPECT_NEAR(at(sheet, {3, 0, 3}), 0.6, tolerance);
}

TEST(ValueNodes, ACellGivesEachCopyItsOwnSize) {
  expect_distances(
      surface_graph(R"("row")", R"j("nodes": {"row": {"type": "repeat", "spacing": [1, 0, 0], "count": [3, 0, 0],
      "shape": {"type": "sphere", "radius": "0.1 + 0.15 * clamp(row.cell.x, 0, 2)"}}})j"),
      [](Vec p) {
        return std::min({ball(p + Vec{1}, 0.1), ball(p, 0.25), ball(p - Vec{1}, 0.4)});
      });
}

TEST(ValueNodes, TheNormalAndViewAreInTheShapesOwnSpace) {
  const auto centre = [](const std::string& color) {
    const std::string graph = scene_graph(fmt::format(R"("camera": {{"position": [0, 0, 4], "target": [0, 0, 0]}},
        "surface": {{"type": "box", "rotation": [0, 90, 0], "material": {{"type": "unlit", "color": "{}"}}}})",
                                                      color));
    return pixel(load(graph, Program::picture).draw({9, 9}), 4, 4);
  };
  // A quarter turn about Y brings the box's -X face round to +Z.
  EXPECT_LT((centre("-normal") - Vec{255, 0, 0}).length(), 6);
  EXPECT_LT((centre("-view") - Vec{255, 0, 0}).length(), 6);
}

/// Combines the half-spaces y < 0 and x < 0, so that a is p.y and b is p.x.
std::string corner(const std::string& inputs) {
  return surface_graph(
      fmt::format(R"({{{}, "shapes": [{{"type": "plane"}}, {{"type": "plane", "rotation": [0, 0, -90]}}]}})", inputs));
}

TEST(Combiners, EachProfileFillsACornerWithItsOwnOutline) {
  const auto arc = static_cast<float>(1 - std::numbers::sqrt2 / 2);
  const auto bulge = static_cast<float>(std::numbers::sqrt2 / 2);
  const std::vector<std::pair<std::string, std::vector<Point>>> outlines = {
      {"quadratic", {{0.25F, 0.25F, 0}}},
      {"cubic", {{1 / 6.0F, 1 / 6.0F, 0}}},
      {"circular", {{arc, arc, 0}, {0.4F, 0.2F, 0}}},
      {"chamfer", {{0.5F, 0.5F, 0}, {0.8F, 0.2F, 0}}},
      {"stairs", {{0.5F, 0.5F, 0}, {0.2F, 0.5F, 0}, {0.5F, 0.1F, 0}}},
      {"columns", {{bulge / 2, 0.5F + bulge / 2, 0}}}};
  for (const auto& [profile, points] : outlines) {
    Renderer joint =
        load(corner(fmt::format(R"("type": "smooth_union", "blend": 1, "count": 2, "profile": "{}")", profile)),
             Program::distance);
    for (const Point& point : points) EXPECT_NEAR(at(joint, point), 0, tolerance) << profile;
    EXPECT_NEAR(at(joint, {1.5F, 0.25F, 0}), 0.25, tolerance) << profile;
  }
}

TEST(Combiners, TheOthersMatchTheirFormulas) {
  expect_distances(corner(R"("type": "morph", "amount": 0.25)"), [](Vec p) { return 0.75 * p.y + 0.25 * p.x; });
  expect_distances(corner(R"("type": "pipe", "radius": 0.2)"), [](Vec p) { return std::hypot(p.x, p.y) - 0.2; });
  expect_distances(corner(R"("type": "xor")"),
                   [](Vec p) { return std::copysign(std::min(std::abs(p.x), std::abs(p.y)), p.x * p.y); });
  Renderer groove = load(corner(R"("type": "groove", "width": 0.4, "depth": 0.1)"), Program::distance);
  Renderer engraved = load(corner(R"("type": "engrave", "depth": 0.1)"), Program::distance);
  Renderer tongue = load(corner(R"("type": "tongue", "width": 0.4, "height": 0.1)"), Program::distance);
  for (const Point& point : {Point{0.1F, -0.1F, 0}, {-0.2F, -0.05F, 0}, {0.5F, 0, 0}})
    EXPECT_NEAR(at(groove, point), 0, tolerance);
  for (const Point& point : {Point{0, -0.1F, 0}, {-0.05F, -0.05F, 0}, {0.5F, 0, 0}})
    EXPECT_NEAR(at(engraved, point), 0, tolerance);
  for (const Point& point : {Point{0.1F, 0.1F, 0}, {-0.2F, 0.05F, 0}, {0.5F, 0, 0}})
    EXPECT_NEAR(at(tongue, point), 0, tolerance);
}

}  // namespace
}  // namespace raygraph::testing
