#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/effects/hosted.hpp"

namespace raygraph::testing {
namespace {

constexpr double refraction = 1.333;
constexpr const char* white_floor =
    R"({"type": "plane", "position": [0, -2, 0], "material": {"type": "unlit", "color": 1}})";

/// Flat water that scatters nothing.
std::string calm(const std::string& inputs) {
  return R"({"type": "water", "wave_strength": 0, "ripple_strength": 0, "color": 0, "glint": 0, )" + inputs + "}";
}

std::string graph_of(const std::string& surface, const std::string& effects,
                     const std::string& more = R"("lights": [], "background": 0)") {
  return scene_graph(fmt::format(R"("surface": {}, "effects": [{}], {})", surface, effects, more));
}

std::string glsl(Vec v) { return fmt::format("vec3({}, {}, {})", v.x, v.y, v.z); }

Vec seen(const std::string& graph, Vec origin, Vec direction) {
  return probe_color(graph, fmt::format("rg_radiance(CONTEXT, rg_Ray({}, {}, 0.0, 100.0, 1e-5, 0.0), 256, vec3(0.0))",
                                        glsl(origin), glsl(direction.unit())));
}

/// Unpolarised, from the two angles' sines.
double fresnel(double sine_in, double sine_out) {
  const double in = std::asin(sine_in);
  const double out = std::asin(sine_out);
  return (std::pow(std::sin(in - out) / std::sin(in + out), 2) + std::pow(std::tan(in - out) / std::tan(in + out), 2)) /
         2;
}

const double head_on = std::pow((refraction - 1) / (refraction + 1), 2);

Vec absorbed(double metres) { return {std::exp(-0.5 * metres), std::exp(-0.2 * metres), std::exp(-0.1 * metres)}; }
constexpr const char* tinted = R"("absorption": [0.5, 0.2, 0.1])";

void expect_color(Vec got, Vec expected) {
  EXPECT_NEAR((got - expected).length(), 0, 5e-4) << glsl(got) << " is not " << glsl(expected);
}

TEST(Water, AbsorbsByBeerAndLambert) {
  const std::string graph = graph_of(white_floor, calm(tinted));
  expect_color(seen(graph, {0, 3, 0}, {0, -1, 0}), absorbed(2) * (1 - head_on));
  expect_color(seen(graph, {0, -0.5, 0}, {0.8, -0.6, 0}), absorbed(2.5));
}

TEST(Water, AbsorbsEachLightOnItsWayDown) {
  const std::string floor = R"({"type": "plane", "position": [0, -2, 0], "material": {"type": "lambert", "color": 1}})";
  const auto lit_by = [&](const std::string& light, const std::string& water) {
    return seen(graph_of(floor, water, R"("lights": [)" + light + "]"), {0, -1, 0}, {0, -1, 0});
  };
  const double bent_path = 2 / std::sqrt(1 - std::pow(0.8 / refraction, 2));
  expect_color(lit_by(R"({"type": "directional_light", "direction": [0.8, -0.6, 0]})", calm(tinted)),
               absorbed(1 + bent_path) * 0.6);
  expect_color(lit_by(R"({"type": "ambient_light", "intensity": 1})", calm(tinted)), absorbed(3));
  const std::string lamp = R"({"type": "point_light", "position": [0, -0.5, 0]})";
  expect_color(lit_by(lamp, calm(tinted)), absorbed(2.5) * lit_by(lamp, calm(R"("absorption": 0)")).x);
}

TEST(Water, BendsBySnellAndReflectsByFresnel) {
  // Red is where the ray lands, green what gets through, and blue what reflects a wall.
  const std::string surface = R"({"type": "union", "shapes": [
      {"type": "plane", "position": [0, -2, 0], "material": {"type": "unlit", "color": ["p.x", 1, 0]}},
      {"type": "box", "size": [1, 9, 9], "position": [9, 5, 0], "material": {"type": "unlit", "color": [0, 0, 1]}}]})";
  const double reflected = fresnel(0.8, 0.8 / refraction);
  expect_color(seen(graph_of(surface, calm(R"("absorption": 0)")), {-0.8, 0.6, 0}, {0.8, -0.6, 0}),
               {2 * std::tan(std::asin(0.8 / refraction)) * (1 - reflected), 1 - reflected, reflected});
}

TEST(Water, ShowsTheSkyFromBelowOnlyInSnellsWindow) {
  const std::string graph =
      graph_of(R"({"type": "plane", "position": [0, -2, 0], "material": {"type": "unlit", "color": [1, 0, 0]}})",
               calm(R"("absorption": 0)"), R"("lights": [], "background": [0, 0, 1])");
  const double reflected = fresnel(0.74, 0.74 * refraction);
  expect_color(seen(graph, {0, -1, 0}, {0.74, std::sqrt(1 - 0.74 * 0.74), 0}), {reflected, 0, 1 - reflected});
  expect_color(seen(graph, {0, -1, 0}, {0.76, std::sqrt(1 - 0.76 * 0.76), 0}), {1, 0, 0});
}

TEST(Water, KeepsToItsBox) {
  const std::string boxed = calm(tinted + std::string(R"(, "size": [2, 1, 2], "position": [0, -0.5, 0])"));
  const std::string lower = calm(tinted + std::string(R"(, "size": 2, "position": [0, -2, 0], "water_level": -1.5)"));
  const std::string graph = graph_of(white_floor, boxed, R"("lights": [], "background": 1)");
  expect_color(seen(graph, {1.1, 3, 0}, {0, -1, 0}), {1, 1, 1});
  expect_color(seen(graph, {-5, -0.5, 0}, {1, 0, 0}), absorbed(2));
  expect_color(seen(graph_of(white_floor, boxed), {0.9, 3, 0}, {0, -1, 0}), absorbed(1) * (1 - head_on));
  expect_color(seen(graph_of(white_floor, lower + "," + boxed), {0, 3, 0}, {0, -1, 0}),
               absorbed(1.5) * std::pow(1 - head_on, 2));
}

TEST(Water, FillsItsBoxNoHigherThanTheTop) {
  const std::string brimming = calm(tinted + std::string(R"(, "size": [2, 1, 2], "water_level": 50)"));
  expect_color(seen(graph_of(white_floor, brimming), {0, 3, 0}, {0, -1, 0}), absorbed(1) * (1 - head_on));
}

TEST(Water, HasFogAboveItAndNoneInIt) {
  const std::string graph = graph_of(white_floor, calm(tinted) + R"(, {"type": "fog", "density": 0.2})");
  expect_color(seen(graph, {0, 3, 0}, {0, -1, 0}), absorbed(2) * ((1 - head_on) * std::exp(-0.6)));
}

TEST(Water, GlintsWhereItMirrorsTheSun) {
  const std::string graph = graph_of(
      white_floor,
      R"({"type": "water", "wave_strength": 0, "ripple_strength": 0, "color": 0, "absorption": 50, "roughness": 0.04})",
      R"("lights": [{"type": "directional_light", "direction": [-0.8, -0.6, 0]}], "background": 0)");
  EXPECT_NEAR(seen(graph, {0, 1, 0}, {0.8, -0.6, 0}).x, fresnel(0.8, 0.8 / refraction) / (4 * 0.04 * 0.04 * 0.6), 0.01);
  expect_color(seen(graph, {0, 1, 0}, {-0.8, -0.6, 0}), {0, 0, 0});
}

TEST(Water, TiltsByANormalMap) {
  GraphOptions options;
  options.read_file = [](const std::string&) { return encode_png({{1, 1}, {204, 153, 255, 255}}); };
  const std::string water = R"({"type": "water", "wave_map": "waves.png", "wave_strength": 0.5, "ripple_strength": 0})";
  expect_color(probe_color(graph_of(white_floor, water),
                           "rg_water_normal(CONTEXT, rg_water_at(CONTEXT, vec3(0, -1, 0)), vec3(0), 0.0)", {}, options),
               Vec{0.3, 1, -0.1}.unit());
}

TEST(Water, OverAHostsPictureMatchesTheGraphsOwn) {
  const std::string graph = graph_of(
      R"({"type": "plane", "position": [0, -2, 0], "material": {"type": "lambert", "color": 0.5}})",
      R"({"type": "water"}, {"type": "caustics"})",
      R"("lights": [{"type": "directional_light", "direction": [0, -1, 0]}, {"type": "ambient_light", "intensity": 0.2}], "background": 0.7)");
  const std::string probe = R"(
    rg_Ray ray = rg_Ray(vec3(0, 2, 0), normalize(p), 0.0, 100.0, 1e-5, 0.0);
    rg_WaterSpan span = rg_water_span(CONTEXT, ray);
    vec3 at = ray.origin + span.enter * ray.direction;
    vec3 normal = rg_water_normal(CONTEXT, span.water, at, span.enter);
    vec3 bent = rg_water_split(span.water, ray.direction, normal).refracted;
    float thickness = -2.0 / bent.y;
    vec3 behind = rg_relit(CONTEXT, vec3(0.6), at + thickness * bent, vec3(0, 1, 0));
    vec3 hosted = rg_water_color(CONTEXT, span.water, at, ray.direction, normal, vec3(0.7), behind, thickness);
    return distance(hosted, rg_radiance(CONTEXT, ray, 256, vec3(0.0)));)";
  std::vector<Point> directions;
  for (int i = -50; i < 50; ++i)
    directions.push_back({0.03F * static_cast<float>(i), -1, 0.01F * static_cast<float>(i % 7)});
  for (const float error : load_probe(graph, probe).distances(directions)) EXPECT_LT(error, 2e-3);
}

TEST(Water, EarlyExitsChangeNothing) {
  const std::string graph = graph_of(
      R"({"type": "plane", "position": [0, -9, 0]})", R"({"type": "water", "absorption": 1}, {"type": "caustics"})",
      R"("lights": [{"type": "sky_light", "direction": [0, -0.5, 1]}], "camera": {"position": [0, 2, 4], "target": [0, 0, 0]})");
  const auto picture = [&](bool optimize) {
    return load(graph, Program::picture, {.optimize = optimize}).draw({96, 54});
  };
  EXPECT_LT(compare(picture(true), picture(false)).rms, 0.3);
}

TEST(Water, LeavesTheDepthAndNormalViewsAlone) {
  for (const View view : {View::depth, View::normal}) {
    const auto picture = [&](const std::string& effects) {
      return load(graph_of(R"({"type": "sphere"})", effects), Program::picture, {.view = view}).draw({32, 32});
    };
    EXPECT_EQ(picture(R"({"type": "water"}, {"type": "caustics"})").rgba, picture("").rgba);
  }
}

TEST(Water, TakesParametersOnEveryTarget) {
  std::string water = R"({"type": "water", "enabled": "k > 0")";
  for (const char* input :
       {"water_level", "absorption", "color", "refraction", "glint", "roughness", "wave_size", "wave_strength",
        "wave_pan", "ripple_size", "ripple_strength", "ripple_pan", "size", "scale", "rotation", "position"})
    water += fmt::format(R"(, "{}": "k")", input);
  expect_valid_everywhere(scene_graph(R"("surface": {"type": "sphere", "material": {"type": "pbr"}}, "effects": [)" +
                                          water + R"(}, {"type": "caustics"}, {"type": "fog"}, {"type": "volume"}])",
                                      R"("parameters": {"k": {"default": 1}})"));
}

}  // namespace
}  // namespace raygraph::testing
