// Shading models, lights and the film, against their formulas.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

constexpr double pi = std::numbers::pi;
constexpr Vec up = {0, 1, 0};

double decoded(double byte) {
  const double x = byte / 255;
  return x < 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4);
}

std::vector<float> floats(Vec v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }

/// Looks straight down, with a pixel's centre at every multiple of 0.2 m.
class Above {
 public:
  Above(const std::string& scene, const std::string& parameters = "", const std::string& film = "",
        View view = View::shaded)
      : renderer_(load(scene_graph(scene + R"(, "camera": {"position": [0, 4.1, 0], "target": [0, 0, 0], "fov": 90, )" +
                                       film + R"("orthographic": true})",
                                   R"("parameters": {)" + parameters + "}"),
                       Program::picture, {.view = view})) {
    draw({});
  }

  void draw(const Inputs& inputs) { picture_ = renderer_.draw({41, 41}, inputs); }
  void draw(const std::string& parameter, float value) { draw({0, {{parameter, {value}}}}); }

  [[nodiscard]] Vec bytes(double x, double z) const {
    const auto index = [](double place) { return 20 + static_cast<int>(std::lround(place / 0.2)); };
    return pixel(picture_, index(x), index(z));
  }

  [[nodiscard]] Vec linear(double x, double z) const {
    const Vec b = bytes(x, z);
    return {decoded(b.x), decoded(b.y), decoded(b.z)};
  }

  void expect(double x, double z, Vec wanted, double tolerance = 0.007) const {
    SCOPED_TRACE(fmt::format("at x = {}, z = {}", x, z));
    const Vec seen = linear(x, z);
    EXPECT_NEAR(seen.x, std::min(wanted.x, 1.0), tolerance);
    EXPECT_NEAR(seen.y, std::min(wanted.y, 1.0), tolerance);
    EXPECT_NEAR(seen.z, std::min(wanted.z, 1.0), tolerance);
  }

 private:
  Renderer renderer_;
  Picture picture_;
};

const std::string slanted_sun = R"("lights": [{"type": "directional_light", "direction": [-4, -3, 0]}])";
constexpr Vec to_sun = {0.8, 0.6, 0};

std::string ball_of(const std::string& material) {
  return R"("surface": {"type": "sphere", "radius": 2, "material": )" + material + "}, ";
}

std::string floor_of(const std::string& material) {
  return R"("surface": {"type": "plane", "material": )" + material + "}, ";
}

Vec ball_normal(double x, double z) { return Vec{x, std::sqrt(4 - x * x - z * z), z}.unit(); }

TEST(Shading, BlinnPhongAddsAHighlightEmissionAndARim) {
  const Above seen(ball_of(R"({"type": "blinn_phong", "color": [0.3, 0, 0], "specular": [0.5, 0.5, 0], "shininess": 20,
    "emission": [0, 0.1, 0], "rim": [0, 0, 0.9], "rim_power": 2})") +
                   slanted_sun);
  for (const double x : {-1.8, 0.0, 0.4, 0.8, 1.4}) {
    const Vec normal = ball_normal(x, 0.2);
    const double facing = std::max(normal.dot(to_sun), 0.0);
    const double shine = 0.5 * std::pow(normal.dot((to_sun + up).unit()), 20) * facing;
    seen.expect(x, 0.2, {0.3 * facing + shine, shine + 0.1, 0.9 * std::pow(1 - normal.y, 2)});
  }
}

TEST(Shading, ToonRoundsLightUpToBandsAndDrawsAnOutline) {
  const Above seen(ball_of(R"({"type": "toon", "color": [0.6, 0.6, 0], "bands": 3, "edge": 0, "outline": 0.08,
    "specular": [0, 0, 0.5], "shininess": 30})") +
                   slanted_sun);
  for (const double x : {-1.6, -1.0, -0.2, 0.8, 1.4}) {
    const double level = 0.6 * std::ceil(3 * std::max(ball_normal(x, 0).dot(to_sun), 0.0)) / 3;
    seen.expect(x, 0, {level, level, x == 0.8 ? 0.5 : 0});
  }
  seen.expect(1.8, 0.6, {});
}

TEST(Shading, ABlendMixesTheModelsAndKeepsEachOnesSettings) {
  const Above seen(slanted_sun + R"(, "surface": {"type": "smooth_union", "blend": 1, "shapes": [
    {"type": "box", "size": [4, 2, 4], "position": [-2, -1, 0],
     "material": {"type": "blinn_phong", "color": 0, "specular": [1, 0, 0], "shininess": 8}},
    {"type": "plane", "position": [0, -0.4, 0], "material": {"type": "unlit", "color": [0, 0.5, 0]}}]})");
  seen.expect(-2, 0, {0.7 * 0.6 * std::pow((to_sun + up).unit().y, 8), 0.3 * 0.5, 0});
  seen.expect(3, 0, {0, 0.5, 0});
}

TEST(Shading, TheNormalInputTurnsWithItsShape) {
  const Above seen(slanted_sun + R"(, "surface": {"type": "plane", "rotation": [0, 180, 0],
    "material": {"type": "lambert", "color": 0.9, "normal": ["p.x", 1, 0]}})");
  for (const double x : {-1.0, -0.4, 0.0, 1.4}) {
    seen.expect(x, 0, white * (0.9 * std::max(Vec{x, 1, 0}.unit().dot(to_sun), 0.0)));
  }
}

TEST(Shading, PbrPassesAFurnaceTest) {
  // Each pixel has its own roughness, metalness and angle to the eye.
  Above seen(floor_of(R"x({"type": "pbr", "color": 1, "roughness": "p.x", "metallic": "floor(p.z + 0.1) / 2",
    "normal": ["sin(2 * fract(p.z + 0.1) - 0.2)", "cos(2 * fract(p.z + 0.1) - 0.2)", 0]})x") +
                 R"("lights": [{"type": "ambient_light", "intensity": "ambient"},
    {"type": "directional_light", "direction": "travel", "intensity": "sun"}])",
             R"("ambient": {"default": 0.5}, "sun": {"default": 0}, "travel": {"default": [0, -1, 0]})");
  const std::array places = {0.0, 0.4, 0.6, 1.0, 1.4, 1.6, 2.0, 2.4, 2.6};
  for (const double z : places) {
    for (const double roughness : {0.0, 0.2, 0.6, 1.0}) seen.expect(roughness, z, white * 0.5);
  }

  // Suns from all sides add up to the same uniform light. They are dim, so that no highlight is clamped.
  constexpr int suns = 500;
  constexpr float dim = 0.12F;
  const std::array roughnesses = {0.6, 0.8, 1.0};
  std::array<std::array<double, 3>, 9> totals{};
  for (int i = 0; i < suns; ++i) {
    const double z = 1 - (2 * i + 1.0) / suns;
    const double turn = 2 * pi * std::numbers::phi * i;
    const Vec travel = Vec{std::cos(turn), std::sin(turn), 0} * std::sqrt(1 - z * z) + Vec{0, 0, z};
    seen.draw({0, {{"ambient", {0}}, {"sun", {dim}}, {"travel", floats(travel)}}});
    for (std::size_t k = 0; k < places.size(); ++k) {
      for (std::size_t r = 0; r < 3; ++r) totals[k][r] += seen.linear(roughnesses[r], places[k]).x * 4 / (dim * suns);
    }
  }
  for (std::size_t k = 0; k < places.size(); ++k) {
    for (std::size_t r = 0; r < 3; ++r) {
      EXPECT_NEAR(totals[k][r], 0.99, 0.03) << "roughness " << roughnesses[r] << " at z = " << places[k];
    }
  }
}

TEST(Shading, AMetalsHighlightHasTheShapeOfGgx) {
  const Above seen(ball_of(R"({"type": "pbr", "color": [1, 0.5, 0], "metallic": 1, "roughness": 0.4})") +
                   R"("lights": [{"type": "directional_light", "direction": [0, -1, 0], "intensity": 0.08}])");
  constexpr double square = 0.4 * 0.4 * 0.4 * 0.4;
  constexpr double albedo = 0.96;  // Of single scattering, seen from above.
  for (const double x : {0.0, 0.2, 0.4, 0.8}) {
    const double cosine = ball_normal(x, 0).y;
    const double distribution = square / std::pow(cosine * cosine * (square - 1) + 1, 2);
    const double shine = 0.08 * distribution / (4 * std::sqrt(cosine * cosine * (1 - square) + square)) / albedo;
    seen.expect(x, 0, {shine, shine / 2, 0}, 0.015);
  }
}

TEST(Shading, LightComesThroughThinPartsOnly) {
  Above seen(R"("surface": {"type": "box", "size": [4, "thickness", 4],
    "material": {"type": "lambert", "subsurface": [0.8, 0.4, 0], "subsurface_depth": 0.4}},
    "lights": [{"type": "directional_light", "direction": [0, 1, 0], "shadow": true}])",
             R"("thickness": {"default": 0.05, "min": 0, "max": 2})");
  double open = 0;
  for (const double t : {0.1, 0.2, 0.3, 0.4}) open += (1 + (t - 0.05) / t) / 8;
  seen.expect(0, 0, Vec{0.8, 0.4, 0} * (open * open));
  seen.draw("thickness", 1);
  seen.expect(0, 0, {});
}

TEST(Shading, WithNoDepthLightStillWrapsEvenly) {
  Above seen(R"("surface": {"type": "box", "size": [4, 1, 4], "rotation": [0, 20, 0],
    "material": {"type": "lambert", "color": 0, "subsurface": 1, "subsurface_depth": 0}},
    "lights": [{"type": "directional_light", "direction": [1, 0, 0]}])");
  for (const double x : {-0.7, 0.0, 0.3}) seen.expect(x, 0.2, {0.25, 0.25, 0.25});
}

TEST(Shading, MirrorsShowShapesUntilTheBouncesRunOut) {
  // Two slanted mirrors pass the view sideways and then down, onto a red ball.
  Above seen(R"("lights": [], "background": [0, 0, 1], "march": {"bounces": "bounces"},
    "surface": {"type": "union", "shapes": [
      {"type": "box", "size": [2, 0.1, 2], "rotation": [0, 0, -45], "position": [-2, 0, 0],
       "material": {"type": "lambert", "reflection": 0.5, "emission": [0, 0.25, 0]}},
      {"type": "box", "size": [2, 0.1, 2], "rotation": [0, 0, -45], "position": [2, 0, 0],
       "material": {"type": "pbr", "color": 0.8, "metallic": 1, "roughness": 0, "reflection": 1}},
      {"type": "sphere", "position": [2, -3, 0], "material": {"type": "unlit", "color": [1, 0, 0]}}]})",
             R"("bounces": {"default": 2})");
  seen.expect(-2, 0, {0.4, 0.25, 0});
  seen.expect(-2, 0.8, {0, 0.25, 0.4});
  seen.draw("bounces", 1);
  seen.expect(-2, 0, {0, 0.25, 0.4});
  seen.draw("bounces", 0);
  seen.expect(-2, 0, {0, 0.25, 0.5});
}

TEST(Shading, LampsFadeWithDistanceAndTheirShadowsEndAtThem) {
  // The ball is between the first lamp and the floor, and behind the second.
  const Above seen(R"("surface": {"type": "union", "material": {"type": "lambert", "color": 1},
    "shapes": [{"type": "plane"}, {"type": "sphere", "radius": 0.3, "position": [0, 2, 0]}]}, "lights": [
    {"type": "point_light", "position": [0, 3, 0], "color": [1, 0, 0], "intensity": 6, "shadow": {"softness": 0}},
    {"type": "point_light", "position": [0.3, 1, 0], "color": [0, 1, 0], "intensity": 0.8, "shadow": {"softness": 0}},
    {"type": "spot_light", "position": [1, 1, 0], "color": [0, 0, 1], "intensity": 0.9, "angle": 90, "edge": 0.5}])");
  for (const double x : {0.6, 0.8, 1.2, 1.6, 1.8, 2.2}) {
    const auto arriving = [x](Vec lamp) { return lamp.y / std::pow((lamp - Vec{x, 0, 0}).length(), 3); };
    const double outer = std::cos(pi / 4);
    const double cone = std::clamp((1 / std::hypot(x - 1, 1) - outer) / (std::cos(pi / 8) - outer), 0.0, 1.0);
    seen.expect(x, 0,
                {x < 0.94 ? 0 : 6 * arriving({0, 3, 0}), 0.8 * arriving({0.3, 1, 0}),
                 0.9 * arriving({1, 1, 0}) * cone * cone * (3 - 2 * cone)});
  }
}

TEST(Shading, TheSkyLightsASurfaceWithWhatAMirrorShowsOfIt) {
  Above seen(ball_of(R"({"type": "lambert", "color": 1, "reflection": "mirror"})") +
                 R"("lights": [{"type": "sky_light", "zenith": [1, 0, 0], "horizon": [0, 1, 0], "ground": [0, 0, 1],
    "direction": [-4, -3, 0], "sun_color": 1, "sun_intensity": "sun", "intensity": 0.6}])",
             R"("mirror": {"default": 0}, "sun": {"default": 0})");
  const auto sky = [](double rise) {
    const double above = 1 - std::pow(1 - std::max(rise, 0.0), 3);
    const double below = 1 - std::pow(1 + std::min(rise, 0.0), 12);
    return Vec{above, 1 - above - below, below} * 0.6;
  };
  seen.expect(3, 3, sky(-1));
  for (const double x : {0.0, 1.2, 1.8}) {
    constexpr int ways = 4000;
    Vec received;
    for (int i = 0; i < ways; ++i) {
      const double rise = 1 - (2 * i + 1.0) / ways;
      const Vec way = {std::cos(2 * pi * std::numbers::phi * i) * std::sqrt(1 - rise * rise), rise, 0};
      received = received + sky(rise) * (4 * std::max(way.dot(ball_normal(x, 0)), 0.0) / ways);
    }
    seen.draw("sun", 0.3F);
    seen.expect(x, 0, received + white * (0.3 * ball_normal(x, 0).dot(to_sun)), 0.02);
    seen.draw("mirror", 1);
    seen.expect(x, 0, sky(1 - x * x / 2));
  }
}

TEST(Film, ExposureIsInStopsAndComesBeforeTheCurve) {
  const std::array<std::pair<const char*, std::function<double(double)>>, 4> curves = {{
      {"none", [](double c) { return c; }},
      {"reinhard", [](double c) { return c / (1 + c); }},
      {"aces", [](double c) { return c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14); }},
      {"neutral", [](double c) { return c < 0.8 ? c - 0.04 : 1 - 0.24 * 0.24 / (c - 0.04 + 1 - 2 * 0.76); }},
  }};
  for (const auto& [name, curve] : curves) {
    SCOPED_TRACE(name);
    Above seen(R"("background": 0.3)", R"("stops": {"default": 0})",
               fmt::format(R"("exposure": "stops", "tone_mapping": "{}", )", name));
    for (const float stops : {-1.0F, 0.5F, 2.0F}) {
      seen.draw("stops", stops);
      seen.expect(0, 0, white * curve(0.3 * std::exp2(stops)));
    }
  }
}

TEST(Film, SamplesGiveTheShareOfAPixelThatIsCovered) {
  // The edges cover three quarters of their pixels. A bright shape must not spill over the rest.
  Above seen(R"("background": 0, "surface": {"type": "box", "size": [2.1, 1, 2.1],
    "material": {"type": "unlit", "color": 9}})",
             R"("rays": {"default": 1})", R"("samples": "rays", )");
  seen.expect(1, 0, white);
  for (const float rays : {4.0F, 16.0F}) {
    seen.draw("rays", rays);
    for (const double side : {-1, 1}) {
      seen.expect(side, 0, white * 0.75);
      seen.expect(0, side, white * 0.75, 0.07);
    }
    seen.expect(0.8, 0, white);
    seen.expect(1.2, 0, {});
  }
}

TEST(Film, TheSliceShowsTheSideAndTheBandsOfTheDistance) {
  const Above seen(R"("surface": {"type": "sphere", "radius": 2})", "", "", View::slice);
  EXPECT_EQ(seen.bytes(2, 0).dot(white), 3 * 255);
  EXPECT_GT(seen.bytes(1, 0).x, seen.bytes(1, 0).z + 50);
  EXPECT_GT(seen.bytes(3, 0).z, seen.bytes(3, 0).x + 50);
  // Bands are half a metre wide here, and every other one is darker.
  EXPECT_GT(seen.bytes(3.4, 0).z, seen.bytes(3.6, 0).z + 30);
  EXPECT_EQ(seen.bytes(3.4, 0).z, seen.bytes(0, -3.4).z);
}

TEST(Shading, EveryModelAndLightTogetherCompilesEverywhere) {
  expect_valid_everywhere(scene_graph(R"("camera": {"samples": 4, "exposure": "time", "tone_mapping": "neutral"},
    "lights": [{"type": "sky_light", "intensity": "time"}, {"type": "point_light"}, {"type": "spot_light", "shadow": true}],
    "surface": {"type": "smooth_union", "shapes": [
      {"type": "sphere", "material": {"type": "pbr", "reflection": 1, "subsurface": 1, "normal": "p"}},
      {"type": "box", "material": {"type": "toon", "specular": 1, "outline": 0.1, "rim": 1}},
      {"type": "torus", "material": {"type": "blinn_phong", "reflection": 0.5, "emission": 1}}]})"));
}

}  // namespace
}  // namespace raygraph::testing
