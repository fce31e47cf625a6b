// What the default camera and lights make of a scene.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "cli/verify/verify.hpp"
#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

constexpr int picture_side = 48;

Picture drawn(const std::string& graph, const Inputs& inputs = {}) {
  return load(graph, Program::picture).draw({picture_side, picture_side}, inputs);
}

/// The share of pixels that are neither the background nor black.
double covered(const Picture& picture) {
  const Vec background = pixel(drawn(scene_graph("")), 0, 0);
  int count = 0;
  for (int i = 0; i < picture_side * picture_side; ++i) {
    const Vec color = pixel(picture, i % picture_side, i / picture_side);
    count += color.length() > 50 && (color - background).length() > 10 ? 1 : 0;
  }
  return 1.0 * count / (picture_side * picture_side);
}

void expect_alike(const std::string& graph, const std::string& expected) {
  EXPECT_LT(compare(drawn(expected), drawn(graph)).mean, 0.3) << graph;
}

const std::string plain_sphere = R"({"type": "sphere"})";

TEST(Framing, WideLimitsDoNotShrinkTheSubject) {
  const std::string wide =
      R"("parameters": {"k": {"default": 0.5, "min": -100, "max": 100}, "on": {"default": false}})";
  for (
      const char* surface :
      {R"({"type": "sphere", "radius": "k"})", R"({"type": "sphere", "position": ["k", 0, 0]})",
       R"({"type": "union", "shapes": [{"type": "sphere", "scale": "2 * k"}]})",
       R"({"type": "union", "shapes": [{"type": "sphere"}, {"type": "box", "enabled": "on", "position": [50, 0, 0]}]})"})
    expect_alike(surface_graph(surface, wide), surface_graph(plain_sphere));
}

TEST(Framing, NarrowLimitsAndMotionStayInView) {
  const std::string narrow = R"("parameters": {"k": {"default": 0.25, "min": 0, "max": 0.5}})";
  for (const char* radius : {R"("k")", R"j("0.3 + 0.2 * sin(time)")j"}) {
    const std::string graph = surface_graph(fmt::format(R"({{"type": "sphere", "radius": {}}})", radius), narrow);
    EXPECT_NEAR(covered(drawn(graph, {1.5708, {{"k", {0.5F}}}})), covered(drawn(surface_graph(plain_sphere))), 0.01);
  }
}

TEST(Framing, AShapeIsStillDrawnWhereAParameterSendsItFarAway) {
  const std::string graph = surface_graph(
      R"({"type": "sphere", "radius": "0.5 + k / 4", "position": ["-0.48 * k", "-0.36 * k", "-0.8 * k"]})",
      R"("parameters": {"k": {"default": 0, "min": 0, "max": 200}})");
  EXPECT_GT(covered(drawn(graph, {0, {{"k", {200}}}})), 0.2);
}

TEST(Framing, WhatGrowsFromNothingIsFramedAndLitAsItWillBe) {
  const std::string unborn = R"("parameters": {"k": {"default": 0, "min": 0, "max": 1}, "free": {"default": 0}})";
  for (const char* scale : {"k", "free", "time", "min(time, 1)"}) {
    const std::string graph = surface_graph(fmt::format(R"({{"type": "sphere", "scale": "{}"}})", scale), unborn);
    EXPECT_LT(compare(drawn(surface_graph(plain_sphere)), drawn(graph, {1, {{"k", {1}}, {"free", {1}}}})).mean, 0.3)
        << scale;
  }
}

TEST(Framing, ALongLensSeesWhatParallelRaysDo) {
  const auto through = [](const char* lens) {
    return scene_graph(fmt::format(R"("surface": {{"type": "torus"}}, "camera": {{"fov": 0.1, {}}}, "lights": [
      {{"type": "directional_light"}}])",
                                   lens));
  };
  EXPECT_NEAR(covered(drawn(through(R"("orthographic": false)"))), covered(drawn(through(R"("orthographic": true)"))),
              0.005);
}

TEST(Framing, ALevelParallelViewShowsAFloorEdgeOn) {
  const auto level = [](const std::string& surface) {
    return scene_graph(
        fmt::format(R"("surface": {}, "camera": {{"orthographic": true, "position": [0, 0, 4], "target": [0, 0, 0]}},
      "march": {{"max_distance": 100}})",
                    surface));
  };
  EXPECT_EQ(covered(drawn(level(R"({"type": "plane"})"))), 0);
  expect_alike(level(R"({"type": "plane"})"), scene_graph(""));
}

TEST(Framing, ShowsWhatHasNoPlainBound) {
  for (const char* scene :
       {R"j("surface": {"type": "bend", "rate": "40 * sin(time)", "shape": {"type": "box"}})j",
        R"("surface": {"type": "cylinder", "radius": "0.3 + 0.5 * p.y * p.y", "position": [0, 3, 0]})",
        R"("effects": [{"type": "fog", "size": 4, "density": 1, "position": [10, 2, 0]}])",
        R"("effects": [{"type": "water", "size": [6, 2, 6], "position": [10, 0, 0]}])"})
    EXPECT_GT(covered(drawn(scene_graph(scene))), 0.05) << scene;
}

TEST(Framing, TheCameraStandsAboveAnEndlessGround) {
  for (const char* ground : {R"({"type": "plane", "position": [0, 2, 0]})", R"({"type": "terrain", "height": 2})",
                             R"({"type": "terrain", "amplitude": 30, "wavelength": 100, "seed": 2})"})
    EXPECT_GT(covered(drawn(surface_graph(ground))), 0.8) << ground;
}

TEST(Framing, ABallOnAVastFloorCastsItsShadow) {
  const auto on_floor = [](int width) {
    return scene_graph(fmt::format(R"("camera": {{"position": [0, 4, 0.1], "target": [0, 0, 0]}}, "surface": {{"type":
        "union", "shapes": [{}, {{"type": "box", "size": [{}, 1, {}], "position": [0, -1, 0]}}]}})",
                                   plain_sphere, width, width));
  };
  const auto count_dark = [&](const Picture& picture) {
    int count = 0;
    for (int i = 0; i < picture_side * picture_side; ++i)
      count += pixel(picture, i % picture_side, i / picture_side).x < 140 ? 1 : 0;
    return count;
  };
  EXPECT_NEAR(count_dark(drawn(on_floor(400))), count_dark(drawn(on_floor(6))), 15);
  EXPECT_GT(count_dark(drawn(on_floor(400))), 40);
}

TEST(Framing, AShapeFarFromTheOriginLooksTheSame) {
  expect_alike(surface_graph(R"({"type": "box", "position": [5000, 0, 0]})"), surface_graph(R"({"type": "box"})"));
}

TEST(Framing, CopiesThatTheirCellMayScaleFlatAreDrawn) {
  const auto row = [](const char* input) {
    return surface_graph(R"("row")",
                         fmt::format(R"j("nodes": {{"row": {{"type": "repeat", "spacing": [2, 0, 0], "count":
        [4, 0, 0], "shape": {{"type": "box", "{}": [1, "hash(row.cell).x", 1]}}}}}})j",
                                     input));
  };
  EXPECT_NEAR(covered(drawn(row("scale"))), covered(drawn(row("size"))), 0.01);
}

}  // namespace
}  // namespace raygraph::testing
