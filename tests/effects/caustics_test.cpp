#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "tests/effects/hosted.hpp"

namespace raygraph::testing {
namespace {

constexpr const char* slanted_sun =
    R"({"type": "directional_light", "direction": [0.6, -0.8, 0], "shadow": {"softness": 0}})";

/// A white floor at y = -2, part of it in the shadow of a ball.
std::string floor_graph(const std::string& effects, const std::string& lights = slanted_sun,
                        const std::string& top = "") {
  return scene_graph(
      fmt::format(R"("surface": {{"type": "union", "material": {{"type": "lambert", "color": 1}}, "shapes": [
      {{"type": "plane", "position": [0, -2, 0]}}, {{"type": "sphere", "radius": 0.5, "position": [-5.75, -1, -5]}}]}},
      "camera": {{"position": [-3, 1, -2], "target": [-5.5, -1.5, -5]}}, "lights": [{}], "effects": [{}])",
                  lights, effects),
      top);
}

std::string caustics(const std::string& inputs = R"("water_level": 0)") {
  return R"({"type": "caustics", )" + inputs + "}";
}

/// An even scatter over a level square that starts at `corner`.
std::vector<Point> patch(Vec corner, double side, int count = 40000) {
  std::vector<Point> points;
  points.reserve(count);
  for (int i = 0; i < count; ++i) {
    points.push_back({static_cast<float>(corner.x + side * std::fmod(i * 0.7548776662, 1)),
                      static_cast<float>(corner.y),
                      static_cast<float>(corner.z + side * std::fmod(i * 0.5698402910, 1))});
  }
  return points;
}

constexpr const char* floor_light =
    "return rg_radiance(CONTEXT, rg_Ray(p, vec3(0, -1, 0), 0.0, 100.0, 1e-5, 0.0), 256, vec3(0.0)).g;";

struct Spread {
  explicit Spread(const std::vector<float>& all)
      : mean(std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size())),
        least(std::ranges::min(all)),
        most(std::ranges::max(all)) {}

  double mean;
  double least;
  double most;
};

Spread on_floor(const std::string& graph, Vec corner = {0, -1.9, 0}, double side = 24) {
  return Spread(load_probe(graph, floor_light).distances(patch(corner, side)));
}

void expect_even(const Spread& light, double expected) {
  EXPECT_NEAR(light.least, expected, 1e-5);
  EXPECT_NEAR(light.most, expected, 1e-5);
}

TEST(Caustics, KeepTheMeanLightAtAnyIntensity) {
  for (const double intensity : {0.3, 1.0, 50.0}) {
    const Spread light = on_floor(floor_graph(caustics(fmt::format(R"("intensity": {})", intensity))));
    EXPECT_NEAR(light.mean, 0.8, 0.01) << intensity;
    EXPECT_GE(light.least, 0);
    EXPECT_GT(light.most, 1.4);
  }
  expect_even(on_floor(floor_graph(caustics(R"("intensity": 0)"))), 0.8);
}

TEST(Caustics, KeepTheMeanLightWithAnyPatternAndWhenTwoOverlap) {
  const std::string spots = R"j("intensity": 9, "pattern": "0.3 * pow(sin(5 * p.x) * sin(4 * p.y + p.z), 4)")j";
  for (const std::string& effects :
       {caustics(spots), caustics(spots + R"(, "pattern_mean": 0.0421875)"), caustics() + "," + caustics()}) {
    const Spread light = on_floor(floor_graph(effects));
    EXPECT_NEAR(light.mean, 0.8, 0.015) << effects;
    EXPECT_GE(light.least, 0);
    EXPECT_GT(light.most, 2);
  }
}

TEST(Caustics, KeepTheMeanLightWithAFlipbook) {
  // Two slices of 4 x 4 dark pixels, with one bright pixel each.
  Picture sheet = {{8, 4}, std::vector<std::uint8_t>(128, 0)};
  for (const std::ptrdiff_t bright : {9, 22}) std::fill_n(sheet.rgba.begin() + 4 * bright, 4, 200);
  GraphOptions options;
  options.read_file = [&](const std::string&) { return encode_png(sheet); };
  const std::string graph = floor_graph(
      caustics(R"("pattern": {"type": "image_3d", "image": "net.png", "tiles": [2, 1], "wrap": "repeat"})"));
  const Spread light(load_probe(graph, floor_light, {}, options).distances(patch({0, -1.9, 0}, 24)));
  EXPECT_NEAR(light.mean, 0.8, 0.02);
  EXPECT_GT(light.most, 2);
}

TEST(Caustics, FadeAsDocumented) {
  const std::string flat = R"("pattern": 3, "pattern_mean": 1, "variation": 0, )";
  const double gain = 2 * (1 - std::exp(-1.0));
  expect_even(on_floor(floor_graph(caustics(flat + R"("depth_fade": 1)"))), 0.8 * (1 + gain / 4));
  expect_even(on_floor(floor_graph(caustics(flat + R"("depth_fade": 0, "surface_fade": 4)"))), 0.8 * (1 + gain / 2));
  expect_even(on_floor(floor_graph(caustics(flat + R"("depth_fade": 0, "sun_fade": 90)"))), 0.8 * (1 + gain * 0.896));
}

TEST(Caustics, AreZeroAboveTheWaterInShadowAndOutsideTheirBox) {
  expect_even(on_floor(floor_graph(caustics(R"("water_level": -2.01)"))), 0.8);
  expect_even(on_floor(floor_graph(caustics()), {-5.2, -1.9, -5.2}, 0.4), 0);
  const std::string boxed =
      floor_graph(caustics(R"("size": [2, 1, 1], "scale": 4, "rotation": [0, 90, 0], "position": [10, -1, 10])"));
  EXPECT_GT(on_floor(boxed, {9, -1.9, 12.1}, 1.8).most, 1.4);
  expect_even(on_floor(boxed, {12.1, -1.9, 9}, 1.8), 0.8);
}

TEST(Caustics, ReachFacesTurnedFromTheSunOnlyByBleeding) {
  const std::string turned_away =
      "return rg_shade(CONTEXT, rg_Hit(1.0, 0.0, p, vec3(1, 0, 0), rg_Surface(0.0, 1.0, vec3(1.0))),"
      "rg_Look(vec3(1, 0, 0), vec3(1, 0, 0), 1.0, vec3(1.0)), 64).g;";
  const auto light = [&](const std::string& inputs) {
    return Spread(load_probe(floor_graph(caustics(inputs)), turned_away).distances(patch({0, -1, 0}, 5, 2000)));
  };
  expect_even(light(R"("intensity": 5)"), 0);
  expect_even(light(R"("bleed": 0.5)"), 0);
  const Spread bled = light(R"("bleed": 1)");
  EXPECT_EQ(bled.least, 0);
  EXPECT_GT(bled.most, 0.2);
}

TEST(Caustics, AreFiniteAtAGrazingSun) {
  for (const double height : {0.0, 1e-6, 0.01}) {
    const std::string sun = fmt::format(R"({{"type": "directional_light", "direction": [1, {}, 0]}})", -height);
    const Spread light = on_floor(floor_graph(caustics(R"("sun_fade": 0, "bleed": 0)"), sun));
    EXPECT_NEAR(light.mean, height, 0.02 * height + 1e-9);
    EXPECT_LE(light.most, 20 * height);
  }
}

TEST(Caustics, PatternOnlyTheFirstDirectionalLight) {
  const std::string red = R"({"type": "directional_light", "direction": [0, -1, 0], "color": [1, 0, 0], "shadow": {}})";
  expect_even(on_floor(floor_graph(caustics(), red + "," + slanted_sun)), 0.8);
  EXPECT_GT(on_floor(floor_graph(caustics(), slanted_sun + ("," + red))).most, 1.4);
}

TEST(Caustics, MoveSmoothlyAfterADay) {
  for (const char* inputs : {R"("speed": 0.6)", R"j("pattern": "1 + sin(7 * p.z + 3 * p.x)", "pattern_mean": 1)j"}) {
    Renderer renderer = load_probe(floor_graph(caustics(inputs)), floor_light);
    const std::vector<Point> points = patch({0, -1.9, 0}, 4, 2000);
    const auto change = [&](double time) {
      const std::vector<float> before = renderer.distances(points, {.time = time});
      const std::vector<float> after = renderer.distances(points, {.time = time + 0.005});
      return std::transform_reduce(before.begin(), before.end(), after.begin(), 0.0, std::plus<>(),
                                   [](float a, float b) { return std::abs(a - b); });
    };
    const double early = change(1);
    EXPECT_GT(early, 1);
    for (const double time : {86400.0, 86400.005, 86400.01, 86527.998})
      EXPECT_NEAR(change(time) / early, 1, 0.3) << inputs << time;
  }
}

TEST(Caustics, EarlyExitsChangeNothing) {
  const std::string graph = floor_graph(caustics(R"("water_level": -0.8, "fringes": 1, "size": [12, 9, 11])"));
  const std::vector<Point> points = patch({-7, 1, -7}, 4, 4000);
  const std::vector<float> fast = load_probe(graph, floor_light).distances(points);
  const std::vector<float> plain = load_probe(graph, floor_light, {}, {.optimize = false}).distances(points);
  const auto differing = std::transform_reduce(fast.begin(), fast.end(), plain.begin(), 0, std::plus<>(),
                                               [](float a, float b) { return std::abs(a - b) > 0.01 ? 1 : 0; });
  EXPECT_LT(differing, 8);  // On the shadow's very edge, the optimiser may step differently.
}

TEST(Caustics, FromADepthBufferMatchThoseOnTheSurface) {
  // The host looks down from y = 1 with reversed, endless depth, and has lit the floor itself.
  const std::string probe = R"(
    mat4 clip_to_world = mat4(vec4(1, 0, 0, 0), vec4(0, 0, -1, 0), vec4(0, 1, 0, 1), vec4(0, -1, 0, 0));
    float depth = 1.0 / 3.0;
    vec3 at = rg_position_from_depth(clip_to_world, p.xz, depth);
    // Something nearer covers the pixels to the left and above.
    vec3 normal = rg_normal_from_depths(clip_to_world, p.xz, vec2(0.002), depth, vec4(0.9, 0.9, depth, depth),
                                        vec4(depth, depth, 0.8, 0.7), vec3(0, 1, 0));
    float direct = rg_radiance(CONTEXT, rg_Ray(vec3(3.0 * p.x, -1.9, -3.0 * p.z), vec3(0, -1, 0), 0.0, 100.0, 1e-5, 0.0), 256, vec3(0.0)).g;
    return rg_relit(CONTEXT, vec3(0.8 + 0.25), at, normal).g - direct;)";
  const std::string lights = slanted_sun + std::string(R"(, {"type": "ambient_light", "intensity": 0.25})");
  const Spread error(
      load_probe(floor_graph(caustics(R"("fringes": 1)"), lights), probe).distances(patch({-1, 0, -1}, 2, 4000)));
  EXPECT_NEAR(error.least, 0, 2e-3);
  EXPECT_NEAR(error.most, 0, 2e-3);
}

TEST(Caustics, DeriveTheNormalOfASlope) {
  // From the origin along -Z, the plane z = x - 2 has the reversed depth (1 + clip.x) / 2.
  const Vec normal = probe_color(floor_graph(caustics()), R"(rg_normal_from_depths(
      mat4(vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 0, 1), vec4(0, 0, -1, 0)), vec2(0.2, 0.4), vec2(0.02), 0.6,
      vec4(0.58, 0.59, 0.0, 0.0), vec4(0.6), vec3(0, 0, 1)))");
  EXPECT_NEAR((normal - Vec{-1, 0, 1}.unit()).length(), 0, 1e-4);
}

TEST(Caustics, TakeParametersOnEveryTarget) {
  std::string inputs = R"("enabled": "k > 0")";
  for (const char* input : {"water_level", "intensity", "pattern_size", "speed", "drift", "variation", "fringes",
                            "bleed", "sun_fade", "surface_fade", "depth_fade", "size", "scale", "rotation", "position"})
    inputs += fmt::format(R"(, "{}": "k")", input);
  expect_valid_everywhere(floor_graph(caustics(inputs) + "," + caustics(R"j("pattern": "cellular_noise(p)")j"),
                                      slanted_sun, R"("parameters": {"k": {"default": 1}})"));
}

}  // namespace
}  // namespace raygraph::testing
