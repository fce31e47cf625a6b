#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numbers>

#include "tests/effects/hosted.hpp"

namespace raygraph::testing {
namespace {

using ::testing::HasSubstr;

constexpr const char* steps_parameter =
    R"("parameters": {"n": {"kind": "integer", "default": 16, "min": 1, "max": 1000}})";
constexpr const char* no_light = R"("lights": [])";
constexpr const char* sun_overhead =
    R"("lights": [{"type": "directional_light", "direction": [0, -1, 0], "shadow": {}}])";

std::string effects_graph(const std::string& effects, const std::string& rest = no_light) {
  return scene_graph(fmt::format(R"("effects": [{}], {})", effects, rest), steps_parameter);
}

/// A ray from `p.x` to `p.y` along the Z axis, which is where it is at each t.
Renderer along_z(const std::string& graph, const std::string& field, const Bodies& supplied = {},
                 const GraphOptions& options = {}) {
  return load_probe(
      graph,
      "return rg_media(CONTEXT, rg_Ray(vec3(0.0), vec3(0.0, 0.0, 1.0), p.x, p.y, 0.0, 0.0), vec3(0.5))." + field + ";",
      supplied, options);
}

double between(Renderer& renderer, float start, float end, float steps = 16) {
  return renderer.distances(std::vector<Point>{{start, end, 0}}, {.parameters = {{"n", {steps}}}})[0];
}

constexpr std::array step_counts = {4.0F, 7.0F, 16.0F, 64.0F, 256.0F};

TEST(Volume, AUniformOneMatchesBeerLambertAtAnyStepCount) {
  const std::string graph = effects_graph(
      R"({"type": "volume", "size": [2, 2, 2], "density": 0.7, "steps": "n", "color": 0.5, "ambient_density": 0,
          "emission": 0.125})",
      R"("lights": [{"type": "ambient_light", "intensity": 0.8}])");
  Renderer left = along_z(graph, "transmittance.r");
  Renderer light = along_z(graph, "light.r");
  for (const float steps : step_counts) {
    EXPECT_NEAR(between(left, -5, 5, steps), std::exp(-1.4), 1e-4) << steps;
    EXPECT_NEAR(between(light, -5, 5, steps), (0.4 + 0.125) * (1 - std::exp(-1.4)), 1e-4) << steps;
  }
}

// Seen against the light, the way in and the way out always add up to the whole box.
TEST(Volume, ShadowsItselfByChannelAndScattersByItsPhase) {
  const std::string graph = effects_graph(
      R"({"type": "volume", "size": [2, 2, 2], "density": 0.7, "steps": "n", "anisotropy": 0.5, "shadow_density": [1, 0, 2]})",
      R"("lights": [{"type": "directional_light", "direction": [0, 0, -1]}])");
  constexpr double phase = 0.75 / 0.125;
  const std::map<std::string, double> expected = {
      {"r", 1.4 * std::exp(-1.4)}, {"g", 1 - std::exp(-1.4)}, {"b", std::exp(-1.4) - std::exp(-2.8)}};
  for (const auto& [channel, share] : expected) {
    Renderer light = along_z(graph, "light." + channel);
    for (const float steps : step_counts)
      EXPECT_NEAR(between(light, -5, 5, steps) / phase, share, 0.025 * share) << channel << steps;
  }
}

// Lit from the eye, the way in and the way out are as long, so an opaque medium shows a half.
TEST(Volume, ADenseFrontIsAsBrightWhereverItFallsBetweenSteps) {
  for (const char* inputs : {R"("density": 10, "edge": 0, "shape": {"type": "sphere"})",
                             R"("density": 1000, "edge": 0.001, "shape": {"type": "sphere"})",
                             R"j("density": "100 * step(length(p), 0.5)")j"}) {
    Renderer light = along_z(
        effects_graph(fmt::format(R"({{"type": "volume", "size": [2, 2, 2], "anisotropy": 0, "shadow_steps": 128,
 {}}})",
                                  inputs),
                      R"("lights": [{"type": "directional_light", "direction": [0, 0, 1]}])"),
        "light.r");
    for (int i = 0; i < 20; ++i)
      EXPECT_NEAR(between(light, -1 + 0.0037F * static_cast<float>(i), 5), 0.5, 0.07) << inputs << i;
  }
}

TEST(Volume, TakesAPointLightWithItsFalloffAndTheSkyFromAbove) {
  const std::string thin = R"({"type": "volume", "size": [4, 4, 2], "density": 0.001, "anisotropy": 0, "steps": 256})";
  Renderer lamp =
      along_z(effects_graph(thin, R"("lights": [{"type": "point_light", "position": [0, 1, 0], "intensity": 1000}])"),
              "light.r");
  EXPECT_NEAR(between(lamp, -5, 5), std::numbers::pi / 2, 0.015);

  Renderer sky =
      along_z(effects_graph(R"({"type": "volume", "size": [2, 3, 2], "density": 0.7, "ambient_density": 0.5})",
                            R"("lights": [{"type": "ambient_light", "intensity": 1}])"),
              "light.r");
  EXPECT_NEAR(between(sky, -5, 5), (1 - std::exp(-1.4)) * std::exp(-0.7 * 0.5 * 1.5), 1e-4);
}

TEST(Volume, StopsExactlyAtOpaqueDepthUnderUnevenScaleAndFromInside) {
  // Turned, its X lies along the ray: 1 x 3 metres of it.
  Renderer left = along_z(
      effects_graph(
          R"({"type": "volume", "scale": [-3, 10, 0.1], "rotation": [0, 90, 0], "density": 0.5, "steps": "n"})"),
      "transmittance.r");
  for (int i = 0; i <= 40; ++i) {
    const float t = -2 + 0.1F * static_cast<float>(i);
    EXPECT_NEAR(between(left, -5, t, 4), std::exp(-0.5 * std::clamp(t + 1.5, 0.0, 3.0)), 1e-4) << t;
    EXPECT_NEAR(between(left, t, 5, 4), std::exp(-0.5 * std::clamp(1.5 - t, 0.0, 3.0)), 1e-4) << t;
  }
}

TEST(Volume, OverlappingDensitiesAddInAnyOrderAndWithFog) {
  const auto volume = [](double density, int steps) {
    return fmt::format(R"({{"type": "volume", "size": [2, 2, 2], "density": {}, "steps": {}}})", density, steps);
  };
  const auto seen = [](const std::string& effects, const char* field) {
    Renderer renderer = along_z(effects_graph(effects, sun_overhead), field);
    return between(renderer, -2, 2);
  };
  const double whole = seen(volume(1, 16), "light.r");
  EXPECT_NEAR(whole, (1 - std::exp(-2)) * std::exp(-1) * 0.96 / std::pow(1.04, 1.5), 1e-4);
  EXPECT_NEAR(seen(volume(0.25, 5) + "," + volume(0.75, 16), "light.r"), whole, 1e-4);
  EXPECT_NEAR(seen(volume(0.75, 16) + "," + volume(0.25, 5), "light.r"), whole, 1e-4);
  EXPECT_NEAR(seen(volume(1, 16) + R"(, {"type": "fog", "density": 0.1})", "transmittance.r"), std::exp(-2.4), 1e-4);
}

TEST(Volume, ANearOneHidesAFarOne) {
  Renderer light = along_z(effects_graph(R"({"type": "volume", "position": [0, 0, 3], "emission": 1},
                                            {"type": "volume", "density": 2})"),
                           "light.r");
  EXPECT_NEAR(between(light, -5, 5), std::exp(-2) * (1 - std::exp(-1)), 1e-4);
}

TEST(Volume, ShadesTheGroundAndIsShadedByASolidInsideIt) {
  const std::string ground = effects_graph(
      R"({"type": "volume", "position": [0, 3, 0], "size": [2, 2, 2], "density": 0.5, "shadow_density": [1, 2, 0]})",
      fmt::format(R"({}, "surface": {{"type": "plane", "material": {{"type": "lambert", "color": 1}}}})",
                  sun_overhead));
  const auto below = [&](double x) {
    return probe_color(ground, fmt::format("rg_radiance(CONTEXT, rg_Ray(vec3({:.1f}, 1.0, 0.0), vec3(0.0, -1.0, 0.0), "
                                           "0.0, 9.0, 1e-4, 0.0), 64, vec3(0.5))",
                                           x));
  };
  EXPECT_LT((below(0.5) - Vec{std::exp(-1), std::exp(-2), 1}).length(), 1e-3);
  EXPECT_LT((below(1.5) - Vec{1, 1, 1}).length(), 1e-3);

  Renderer light = along_z(
      effects_graph(
          R"({"type": "volume", "size": [4, 4, 4], "shadow_density": 0, "anisotropy": 0})",
          fmt::format(R"({}, "surface": {{"type": "sphere", "radius": 0.5, "position": [0, 1, 0]}})", sun_overhead)),
      "light.r");
  EXPECT_EQ(between(light, -0.4F, 0.4F), 0);
  EXPECT_NEAR(between(light, 0.7F, 1.7F), 1 - std::exp(-1), 1e-3);
}

TEST(Volume, TakesItsDensityFromAShapeAndPansIt) {
  Renderer ball =
      along_z(effects_graph(R"({"type": "volume", "size": [3, 3, 3], "steps": 256, "edge": 0.2, "erosion": 0.3,
                                            "shape": {"type": "sphere", "radius": 1}})"),
              "transmittance.r");
  EXPECT_NEAR(between(ball, -5, 5), std::exp(-1.2), 1e-3);

  Renderer panned = along_z(
      effects_graph(R"j({"type": "volume", "size": [2, 2, 2], "density": "step(p.z, 0)", "pan": [0, 0, 0.25]})j"),
      "transmittance.r");
  EXPECT_NEAR(panned.distances(std::vector<Point>{{-5, 5, 0}}, {.time = 2})[0], std::exp(-1.5), 1e-4);
}

TEST(Volume, AnEngineSuppliesTheLightsTheSkyAndTheShadows) {
  const std::string graph =
      effects_graph(R"({"type": "volume", "anisotropy": 0, "shadow_density": 0, "ambient_density": 0})");
  const Bodies engine = {
      {"rg_host_light_count", "return 2;"},
      {"rg_host_light",
       "return rg_Light(vec3(index == 0 ? 2.0 : 1e3), index == 1, vec3(0.0, 0.0, 1e5), vec3(0.0, 0.0, -1.0), 0.0, 1.0, "
       "0.5, 0.9, true);"},
      {"rg_host_shadow", "return index == 0 ? 0.25 : 1.0;"},
      {"rg_host_sky", "return vec3(0.125);"}};
  // Unreal's lamp is 1,000 m overhead, and fades with the distance alone.
  Renderer light = along_z(graph, "light.r", engine, {.engine = Axes::unreal});
  EXPECT_NEAR(between(light, -5, 5), (0.5 + 1 + 0.125) * (1 - std::exp(-1)), 1e-3);

  Bodies roofed = engine;
  roofed["rg_host_distance"] = "return abs(position.z - 300.0) - 10.0;";
  Renderer shaded = along_z(graph, "light.r", roofed, {.engine = Axes::unreal});
  EXPECT_NEAR(between(shaded, -5, 5), 0.125 * (1 - std::exp(-1)), 1e-3);
}

Picture draw(const std::string& graph, const GraphOptions& options = {}, float steps = 48) {
  return load(graph, Program::picture, options).draw({96, 54}, {.time = 1.5, .parameters = {{"steps", {steps}}}});
}

// With the optimiser off, nothing is skipped and no march ends early.
TEST(Volume, SkipsAndEarlyExitsLeaveThePictureUnchanged) {
  const std::string top =
      R"j("parameters": {"steps": {"default": 48}, "cover": {"default": 0.5}, "soft": {"default": 0.2}},
                              "nodes": {"n": {"type": "fbm", "frequency": 1.5, "octaves": 3, "ridged": false}})j";
  for (
      const char* inputs : {
          R"j("density": "40 * max(n - cover, 0) * smoothstep(1.4, 1.4 - soft, length(p))")j",
          R"j("density": "9 * step(length(p - 0.6), 0.5) + 30 * max(0.4 - length(object_p + 0.5), 0)", "rotation": [0, 30, 0])j",
          R"j("density": 30, "erosion": "n - 0.7", "scale": [1.5, 0.7, 1], "shape": {"type": "torus", "minor_radius": 0.1})j",
          R"j("density": 9, "shape": {"type": "displace", "amount": "0.5 * n", "shape": {"type": "box", "scale": [2, 1, 0.5]}})j",
      }) {
    const std::string graph = scene_graph(
        fmt::format(R"("effects": [{{"type": "volume", "size": [3, 3, 3], "steps": "steps", {}}}])", inputs), top);
    SCOPED_TRACE(inputs);
    EXPECT_THAT(compile_graph("g", graph, {.targets = {"spirv"}}).explanation, HasSubstr("empty space is skipped"));
    const Picture plain = draw(graph, {.optimize = false});
    EXPECT_LT(compare(draw(graph), plain).mean, 0.002);
    EXPECT_GT(compare(draw(graph, {}, 1), plain).rms, 2);
  }
}

TEST(Volume, ConvergesToAHandWrittenThousandStepPictureAndBeatsItsBaseline) {
  std::string text = project_file("tests/bench/effects/cloud.baseline.glsl");
  const auto by_hand = [&] {
    return Device::open(Api::vulkan)
        .load(*compile_shadertoy("b", text, {.targets = {"spirv"}}).bundle)
        .draw({96, 54}, {.time = 1.5});
  };
  const Picture baseline = by_hand();
  text.replace(text.find("STEPS 64"), 8, "STEPS 1000");
  const Picture truth = by_hand();
  const std::string graph = project_file("tests/bench/effects/cloud.json");
  EXPECT_LT(compare(draw(graph, {}, 1000), truth).rms, 0.5);
  EXPECT_LT(compare(draw(graph, {}, 64), truth).rms, compare(baseline, truth).rms);
}

TEST(Volume, CompilesEverywhereWithEveryControlOnAParameter) {
  std::string inputs = R"("shape": {"type": "sphere", "radius": "2 * x"})";
  for (const char* input : {"size", "density", "edge", "erosion", "pan", "color", "emission", "anisotropy", "steps",
                            "dither", "shadow_density", "shadow_steps", "shadow_threshold", "ambient_density",
                            "ambient_steps", "scale", "rotation", "position", "enabled"})
    inputs += fmt::format(R"(, "{}": "x")", input);
  const std::string graph =
      scene_graph(fmt::format(R"("effects": [{{"type": "volume", {}}}, {{"type": "volume", "density": 0}}],
                                 "surface": {{"type": "plane"}}, "camera": {{"position": [0, 1, 3]}})",
                              inputs),
                  R"("parameters": {"x": {"default": 0.9}})");
  expect_valid_everywhere(graph);
  const Picture first = load(graph, Program::picture).draw({32, 18});
  for (const std::string& target : runnable_targets())
    EXPECT_LT(compare(load(graph, Program::picture, {}, target).draw({32, 18}), first).mean, 0.05) << target;
  Renderer renderer = load(graph, Program::picture);
  EXPECT_GT(compare(renderer.draw({32, 18}, {.parameters = {{"x", {0}}}}), first).rms, 1);
}

TEST(Volume, BadInputIsAClearError) {
  const auto problem = [](const std::string& effect) { return printed(check_graph("g", effects_graph(effect))); };
  for (const char* input : {"steps", "shadow_steps", "ambient_steps"}) {
    EXPECT_THAT(problem(fmt::format(R"({{"type": "volume", "{}": 0}})", input)),
                ::testing::AllOf(HasSubstr(input), HasSubstr("it must be at least 1, but is 0")));
  }
  EXPECT_THAT(problem(R"({"type": "volume", "density": -1})"), HasSubstr("cannot be negative"));
  EXPECT_THAT(problem(R"({"type": "sphere"})"), HasSubstr("expected an effect, but sphere is a shape"));
  EXPECT_THAT(problem(R"({"type": "volume", "shape": {"type": "circle"}})"), HasSubstr("flat"));
}

}  // namespace
}  // namespace raygraph::testing
