// Materials, lights, the camera and the march, at pixels whose colour is known.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

constexpr Vec red = {1, 0, 0};
constexpr Vec green = {0, 1, 0};
constexpr Vec blue = {0, 0, 1};
constexpr Vec black = {};

const std::string palette = R"("nodes": {
  "red": {"type": "lambert", "color": [1, 0, 0]}, "green": {"type": "lambert", "color": [0, 1, 0]},
  "blue": {"type": "lambert", "color": [0, 0, 1]}, "white": {"type": "lambert", "color": 1},
  "floor": {"type": "plane", "material": "white"}, "ball": {"type": "sphere", "position": [0, 1, 0]}})";
const std::string flat_light = R"("background": 0, "lights": [{"type": "ambient_light", "intensity": 1}])";

void expect_color(Vec bytes, Vec linear, double tolerance = 1) {
  const auto encoded = [](double x) {
    return 255 * (x < 0.0031308 ? 12.92 * x : 1.055 * std::pow(std::min(x, 1.0), 1 / 2.4) - 0.055);
  };
  EXPECT_NEAR(bytes.x, encoded(linear.x), tolerance);
  EXPECT_NEAR(bytes.y, encoded(linear.y), tolerance);
  EXPECT_NEAR(bytes.z, encoded(linear.z), tolerance);
}

/// Runs with the optimiser on and off.
class Pictures : public ::testing::TestWithParam<bool> {
 protected:
  static Renderer renderer(const std::string& scene, const std::string& top = palette) {
    return load(scene_graph(scene, top), Program::picture, {.optimize = GetParam()});
  }

  /// Looks straight down, with a pixel's centre at every multiple of 0.2 m.
  void draw_from_above(const std::string& surface, const std::string& rest = flat_light) {
    const char* camera = R"({"position": [0, 4.1, 0], "target": [0, 0, 0], "fov": 90, "orthographic": true})";
    picture_ = renderer(fmt::format(R"("surface": {}, "camera": {}, {})", surface, camera, rest)).draw({41, 41});
  }

  void expect_at(double x, double z, Vec linear, double tolerance = 1) const {
    SCOPED_TRACE(fmt::format("at x = {}, z = {}", x, z));
    const auto index = [](double place) { return 20 + static_cast<int>(std::lround(place / 0.2)); };
    expect_color(pixel(picture_, index(x), index(z)), linear, tolerance);
  }

 private:
  Picture picture_;
};

TEST_P(Pictures, TheInnermostMaterialWinsUnlessOverridden) {
  draw_from_above(R"({"type": "union", "shapes": [{"type": "sphere", "position": [0, 0, -2]},
    {"type": "union", "material": "green", "shapes": [
      {"type": "sphere", "material": "red", "position": [-2, 0, 0]}, {"type": "sphere"},
      {"type": "union", "material_override": "blue", "position": [2, 0, 0], "shapes": [
        {"type": "sphere", "material": "red"},
        {"type": "sphere", "material_override": "red", "position": [0, 0, 2]}]}]}]})");
  expect_at(-2, 0, red);
  expect_at(0, 0, green);
  expect_at(2, 0, blue);
  expect_at(2, 2, blue);
  expect_at(0, -2, white * 0.8);
  expect_at(0, 2, black);
}

TEST_P(Pictures, ABlendMixesMaterialsByItsWeight) {
  draw_from_above(R"({"type": "smooth_union", "blend": 1, "shapes": [
    {"type": "box", "size": [4, 2, 4], "position": [-2, -1, 0], "material": "red"},
    {"type": "plane", "position": [0, -0.4, 0], "material": "blue"}]})");
  // Over the box the distances differ by 0.4, so the far one has (1 - 0.4 / blend) / 2.
  expect_at(-2, 0, red * 0.7 + blue * 0.3);
  expect_at(3, 0, blue);
}

TEST_P(Pictures, ACutShowsTheCuttersMaterialIfItHasOne) {
  draw_from_above(R"({"type": "subtract", "shapes": [{"type": "plane", "material": "red"},
    {"type": "sphere", "material": "green"}, {"type": "sphere", "position": [2, 0, 0]}]})");
  expect_at(0, 0, green);
  expect_at(2, 0, red);
  expect_at(-2, 0, red);
}

TEST_P(Pictures, AnIntersectionShowsTheDecidingOperand) {
  draw_from_above(R"({"type": "intersect", "shapes": [{"type": "sphere", "radius": 2, "material": "red"},
    {"type": "plane", "position": [0, 1.5, 0], "material": "green"}]})");
  expect_at(0, 0, green);
  expect_at(1.8, 0, red);
}

TEST_P(Pictures, AMaterialsPointIsInTheShapeThatNamesIt) {
  draw_from_above(
      R"({"type": "union", "position": [1, 0, 0], "scale": 2, "shapes": [{"type": "plane", "position": [7, 0, 7]}],
    "material": {"type": "lambert", "color": ["p.x", "p.z", "object_p.x / 4"]}})");
  expect_at(2, 0.4, {0.5, 0.2, 0.5});
  expect_at(1.4, 1.6, {0.2, 0.8, 0.35});
}

TEST_P(Pictures, LightsAddAndFollowTheCosine) {
  draw_from_above(
      R"({"type": "sphere", "radius": 2, "material": {"type": "lambert", "color": [0.9, 0.6, 0.3]}})",
      R"("background": "#336699", "lights": [{"type": "ambient_light", "color": [0, 1, 1], "intensity": 0.1},
    {"type": "directional_light", "direction": [-4, -3, 0], "color": [1, 0.5, 1], "intensity": 1.5}])");
  for (const double x : {-1.6, -0.6, 0.0, 1.2}) {
    const Vec normal = Vec{x, std::sqrt(4 - x * x - 0.16), 0.4}.unit();
    const double sun = 1.5 * std::max(normal.dot({0.8, 0.6, 0}), 0.0);
    expect_at(x, 0.4, {0.9 * sun, 0.6 * (0.5 * sun + 0.1), 0.3 * (sun + 0.1)});
  }
  expect_at(3, 3, {0.0331, 0.1329, 0.3185});
}

TEST_P(Pictures, AnEmptyListIsNoLight) {
  draw_from_above(R"("ball")", R"("background": 1, "lights": [])");
  expect_at(0, 0, black);
  expect_at(2, 0, white);
}

const std::string ball_over_floor = R"({"type": "union", "shapes": ["floor", "ball"]})";
double ball_over_floor_at(Vec p) { return std::min(p.y, ball(p - Vec{0, 1, 0}, 0.5)); }

std::string sun_with(const std::string& shadow) {
  return R"("lights": [{"type": "directional_light", "direction": [4, -3, 0], "shadow": )" + shadow + "}]";
}

TEST_P(Pictures, ASoftShadowIsTheLeastRatioAlongTheRay) {
  draw_from_above(ball_over_floor, sun_with(R"({"softness": 0.3, "max_distance": 10})"));
  for (const double x : {1.4, 2.4, 2.6, 2.8, 3.2, 3.8}) {
    double lit = 1;
    for (int step = 2; step <= 1000; ++step) {
      const double t = step * 0.01;
      lit = std::min(lit, ball_over_floor_at(Vec{x, 0, 0} + Vec{-0.8, 0.6, 0} * t) / (0.3 * t));
    }
    expect_at(x, 0, white * (0.6 * std::max(lit, 0.0)), 3);
  }
}

TEST_P(Pictures, AHardShadowFallsBetweenBiasAndMaxDistance) {
  draw_from_above(ball_over_floor, sun_with(R"({"softness": 0})"));
  expect_at(2, 0, black);
  expect_at(2.2, 0, white * 0.6);
  for (const char* shadow : {R"({"softness": 0, "max_distance": 1})", R"({"softness": 0, "bias": 2.5})", "false"}) {
    draw_from_above(ball_over_floor, sun_with(shadow));
    expect_at(1.4, 0, white * 0.6);
  }
}

TEST_P(Pictures, OcclusionIsTheMeanOfFiveTaps) {
  draw_from_above(ball_over_floor,
                  R"("lights": [{"type": "ambient_light", "intensity": 1, "occlusion": {"radius": 1.5}}])");
  for (const double x : {0.6, 1.0, 1.6, 3.0}) {
    double open = 1;
    for (const double h : {0.3, 0.6, 0.9, 1.2, 1.5})
      open -= std::clamp(1 - ball_over_floor_at({x, h, 0}) / h, 0.0, 1.0) / 5;
    expect_at(x, 0, white * open);
  }
}

TEST_P(Pictures, BoundsClipTheSceneAndShowTheCut) {
  draw_from_above(R"({"type": "sphere", "radius": 3, "material": {"type": "lambert", "color": [1, "p.y", 0]}})",
                  flat_light + R"(, "bounds": {"min": [-1.1, -1, -0.5], "max": [1.1, 0.5, 0.5]})");
  expect_at(1, 0.4, {1, 0.5, 0});
  expect_at(1.2, 0, black);
  expect_at(0, 0.6, black);
}

TEST_P(Pictures, ARayThatStartsInsideASolidSkipsIt) {
  draw_from_above(
      R"({"type": "union", "shapes": ["floor", {"type": "sphere", "position": [0, 4, 0], "material": "red"}]})");
  expect_at(0, 0, white);
}

TEST_P(Pictures, FovIsVerticalAndUpIsY) {
  const Picture picture = renderer(flat_light + R"(, "camera": {"position": [0, 0, 2], "target": [0, 0, 0], "fov": 60},
    "surface": {"type": "plane", "rotation": [90, 0, 0], "material": {"type": "lambert", "color": "object_p / 5 + 0.5"}})")
                              .draw({20, 10});
  const double pixel_size = 2 * 2 * std::tan(std::numbers::pi / 6) / 10;
  expect_color(pixel(picture, 0, 0), Vec{-9.5, 4.5, 0} * (pixel_size / 5) + white * 0.5);
  expect_color(pixel(picture, 12, 8), Vec{2.5, -3.5, 0} * (pixel_size / 5) + white * 0.5);
}

TEST_P(Pictures, ByDefaultTheBoundedShapesAreFramedAndLit) {
  const Picture picture =
      renderer(R"("background": 0, "surface": {"type": "sphere", "radius": 30, "position": [500, -80, 20]})")
          .draw({33, 33});
  for (int i = 0; i < 33; ++i) {
    EXPECT_EQ((pixel(picture, i, 0) + pixel(picture, i, 32) + pixel(picture, 0, i) + pixel(picture, 32, i)).x, 0);
  }
  for (const int row : {9, 16, 23}) EXPECT_GT(pixel(picture, 16, row).x, 60) << row;
  EXPECT_GT(pixel(picture, 16, 11).x, pixel(picture, 16, 23).x + 40);
}

TEST_P(Pictures, ParametersDriveTheMarch) {
  // The ray passes 0.2 m beside a twisted bar, which no plan can solve, on its way to a wall 8 m from the eye.
  Renderer scene = renderer(
      flat_light + R"(, "camera": {"position": [0.3, 0, 4], "target": [0.3, 0, 0]},
    "march": {"max_steps": "steps", "precision": "error", "max_distance": "reach"},
    "surface": {"type": "union", "shapes": [{"type": "plane", "rotation": [90, 0, 0], "position": [0, 0, -4], "material": "green"},
      {"type": "twist", "rate": 20, "material": "red", "shape": {"type": "box", "size": [0.2, 2, 2]}}]})",
      palette +
          R"(, "parameters": {"steps": {"default": 200}, "error": {"default": 0.001}, "reach": {"default": 20}})");
  const auto seen = [&](const char* name, float value) {
    return pixel(scene.draw({1, 1}, {0, {{name, {value}}}}), 0, 0);
  };
  expect_color(seen("steps", 200), green);
  expect_color(seen("steps", 2), red);
  expect_color(seen("error", 0.2F), red);
  expect_color(seen("reach", 7), black);
}

TEST_P(Pictures, NoRayLeavesAClosedRoomWhoseThinWallsLieAtItsBound) {
  const Picture picture = renderer(R"("lights": [], "background": [1, 0, 0], "march": {"max_distance": 30},
    "camera": {"position": [3.2, 1.6, 4.2], "target": [-1, 1.85, -2]},
    "surface": {"type": "subtract", "position": [0.5, 2.4, 1],
                "shapes": [{"type": "box", "size": [7.5, 6, 14.5]}, {"type": "box", "size": [7, 5.5, 14]}]})")
                              .draw({240, 135});
  int holes = 0;
  for (std::size_t i = 0; i < picture.rgba.size(); i += Picture::channels) holes += picture.rgba[i] > 0 ? 1 : 0;
  EXPECT_EQ(holes, 0);
}

INSTANTIATE_TEST_SUITE_P(Optimiser, Pictures, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "on" : "off"; });

}  // namespace
}  // namespace raygraph::testing
