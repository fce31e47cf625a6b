#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "cli/verify/verify.hpp"
#include "tests/effects/hosted.hpp"

namespace raygraph::testing {
namespace {

struct Ray {
  Vec origin;
  Vec way;
  double end = 0;
};

std::string foggy(const std::string& fogs, const std::string& lights = "") {
  return scene_graph(fmt::format(R"("effects": [{}], "lights": [{}])", fogs, lights), R"("parameters": {
    "steps": {"default": 32}, "eye": {"default": [0, 0, 0]}, "end": {"default": 1}, "angle": {"default": 60},
    "range": {"default": 0}, "density": {"default": 0.1}, "dither": {"default": 4}})");
}

/// The red of what the media do to single rays.
class Probe {
 public:
  explicit Probe(const std::string& graph, const Bodies& supplied = {}, const GraphOptions& options = {})
      : renderer_(load_probe(graph, R"(
          rg_Ray ray = rg_Ray(frame.u_eye, normalize(p), 0.0, frame.u_end, 0.0, 0.0);
          rg_Medium medium = rg_media(CONTEXT, ray, vec3(3.5, 5.5, 0.0));
          return length(p) < 1.5 ? medium.light.r : medium.transmittance.r;)",
                             supplied, options)) {}

  void set(const std::string& name, double value) { inputs_.parameters[name] = {static_cast<float>(value)}; }
  double light(const Ray& ray) { return ask(ray, 1); }
  double transmittance(const Ray& ray) { return ask(ray, 2); }

 private:
  static Point point(Vec v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }

  double ask(const Ray& ray, double question) {
    const Point eye = point(ray.origin);
    inputs_.parameters["eye"].assign(eye.begin(), eye.end());
    set("end", ray.end);
    return renderer_.distances(std::vector<Point>{point(ray.way.unit() * question)}, inputs_)[0];
  }

  Renderer renderer_;
  Inputs inputs_;
};

/// The light that comes back along the whole ray, by many small steps and with no clipping.
double integral(const Ray& ray, const Field& density, const Field& light) {
  constexpr int steps = 100000;
  double total = 0;
  double seen = 1;
  for (int i = 0; i < steps; ++i) {
    const Vec p = ray.origin + ray.way.unit() * (ray.end * (i + 0.5) / steps);
    const double hidden = -seen * std::expm1(-density(p) * ray.end / steps);
    total += hidden * light(p);
    seen -= hidden;
  }
  return total;
}

double opacity(const Ray& ray, const Field& density) {
  return integral(ray, density, [](Vec) { return 1.0; });
}

double phase(double cosine, double g) { return (1 - g * g) / std::pow(1 + g * g - 2 * g * cosine, 1.5); }

const std::string sun = R"({"type": "directional_light", "direction": [0, -0.6, 0.8], "intensity": 2, "shadow": true})";
const std::string ambient = R"({"type": "ambient_light", "intensity": 0.5})";
const Ray level = {{0, 1, 3}, {0, 0, -1}, 6};

TEST(Fog, UniformFogIsBeerLambertAtAnyStepCount) {
  for (const char* density : {"0.3", R"-("0.3 + max(p.y - 9, 0)")-"}) {
    Probe probe(foggy(
        fmt::format(R"({{"type": "fog", "density": {}, "steps": "steps", "color": 0.8, "emission": 0.1}})", density),
        fmt::format("{},{}", sun, ambient)));
    for (const int steps : {4, 7, 64, 256}) {
      probe.set("steps", steps);
      EXPECT_NEAR(probe.transmittance(level), std::exp(-1.8), 1e-4) << steps;
      EXPECT_NEAR(probe.light(level), -std::expm1(-1.8) * (0.1 + 0.8 * (0.5 + 2 * phase(0.8, 0.2))), 1e-3) << steps;
    }
  }
}

TEST(Fog, HeightFogIsExactAtEveryHeightAndSlope) {
  Probe probe(foggy(R"({"type": "fog", "density": 0.2, "falloff": 2, "base": 0.5, "steps": 1})", ambient));
  const Field density = [](Vec p) { return 0.2 * std::exp(-2 * std::max(p.y - 0.5, 0.0)); };
  for (const double height : {-1e5, -1.0, 0.5, 1.0, 3.0, 1e5}) {
    for (const double slope : {-50.0, -0.5, -1e-7, 0.0, 1e-3, 0.5}) {
      const Ray ray = {{0, height, 0}, {1, slope, 0}, 8};
      EXPECT_NEAR(probe.transmittance(ray), 1 - opacity(ray, density), 2e-4) << height << " " << slope;
      EXPECT_NEAR(probe.light(ray), 0.5 * opacity(ray, density), 2e-4) << height << " " << slope;
    }
  }
}

TEST(Fog, LayersAddInAnyOrderAndKeepTheirColours) {
  const std::string box = R"({"type": "fog", "density": "0.5 - p.x", "color": 0.2, "steps": 256,
                              "size": [2, 2, 2], "scale": [2, 1, 0.5], "rotation": [0, 90, 0], "position": [0, 1, 0]})";
  const std::string rest = R"({"type": "fog", "density": 0.1}, {"type": "fog", "density": 9, "enabled": "end < 0"})";
  const Field inside = [](Vec p) { return std::abs(p.z) < 2 ? std::max(0.5 + p.z / 2, 0.0) : 0; };
  const Field density = [&](Vec p) { return inside(p) + 0.1; };
  const double light = integral(level, density, [&](Vec p) { return 0.5 * (0.2 * inside(p) + 0.1) / density(p); });
  for (const std::string& fogs : {fmt::format("{},{}", box, rest), fmt::format("{},{}", rest, box)}) {
    Probe probe(foggy(fogs, ambient));
    EXPECT_NEAR(probe.transmittance(level), 1 - opacity(level, density), 1e-3);
    EXPECT_NEAR(probe.light(level), light, 2e-3);
  }
}

TEST(Fog, AVolumeInFogHidesAndShowsAsTheSumWould) {
  Probe probe(foggy(R"({"type": "fog", "density": 0.2, "emission": 1},
                       {"type": "volume", "size": [4, 4, 2], "density": 0.7, "emission": 1})"));
  EXPECT_NEAR(probe.transmittance(level), std::exp(-2.6), 1e-3);
  EXPECT_NEAR(probe.light(level), -std::expm1(-2.6), 2e-3);
}

/// A lamp of intensity 4 and radius 0.05 at (0, 2, 0) that points down.
double lamp_light(Vec p, Vec way, double angle, double range) {
  const Vec to_lamp = Vec{0, 2, 0} - p;
  const double half = angle * std::numbers::pi / 360;
  const double edge =
      std::clamp((to_lamp.unit().y - std::cos(half)) / (std::cos(0.75 * half) - std::cos(half)), 0., 1.);
  const double window = range > 0 ? 1 - std::pow(std::min(to_lamp.length() / range, 1.0), 4) : 1;
  return 4 * std::pow(window / std::max(to_lamp.length(), 0.05), 2) * (angle > 360 ? 1 : edge * edge * (3 - 2 * edge)) *
         phase(to_lamp.unit().dot(way.unit()), 0.2);
}

const std::string lamp_fog = R"({"type": "fog", "density": "density", "steps": "steps"})";

TEST(Fog, APointLightIsAsBrightAtAnyStepCount) {
  Probe probe(foggy(lamp_fog, R"({"type": "point_light", "position": [0, 2, 0], "intensity": 4, "radius": 0.05})"));
  for (const Ray& ray : {level, Ray{{0.2, 2, 3}, {0, 0, -1}, 50}, Ray{{0, 1, 0}, {0, -1, 0}, 9}}) {
    const double expected = integral(
        ray, [](Vec) { return 0.1; }, [&](Vec p) { return lamp_light(p, ray.way, 999, 0); });
    for (const int steps : {4, 16, 256}) {
      probe.set("steps", steps);
      EXPECT_NEAR(probe.light(ray), expected, 0.01 * expected) << steps;
    }
  }
}

TEST(Fog, ClippingToTheConeTheRangeAndWhatIsVisibleLosesNoLight) {
  Probe probe(foggy(lamp_fog, R"({"type": "spot_light", "angle": "angle", "range": "range"})"));
  probe.set("steps", 256);
  const std::vector<Ray> rays = {level,
                                 {{0.3, 3, 3}, {0, 0, -1}, 6},
                                 {{0, 0.5, 0.1}, {1, 0.2, 0}, 6},
                                 {{0, 0, 0}, {0, 1, 0}, 5},
                                 {{0, 4, 0}, {0, -1, 0}, 5},
                                 {{0.3, 5, 0}, {0, -1, 0.1}, 7},
                                 {{2, -1, 0.4}, {-1, 1.732, 0}, 7},
                                 {{3, 3, 1}, {1, 1, 1}, 7}};
  for (const auto& [angle, range, density] : std::vector<std::array<double, 3>>{
           {20, 0, 0.1}, {60, 0, 0.1}, {60, 1.5, 0.1}, {180, 0, 0.1}, {270, 0, 0.1}, {360, 2, 0.1}, {200, 0, 5}}) {
    probe.set("angle", angle);
    probe.set("range", range);
    probe.set("density", density);
    for (const Ray& ray : rays) {
      const double expected = integral(
          ray, [thickness = density](Vec) { return thickness; },
          [&, cone = angle, reach = range](Vec p) { return lamp_light(p, ray.way, cone, reach); });
      EXPECT_NEAR(probe.light(ray), expected, 0.01 * expected + 1e-3) << angle << " ray " << &ray - rays.data();
    }
  }
}

TEST(Fog, AnEngineSuppliesLightsAndShadows) {
  const Bodies supplied = {{"rg_host_light_count", "return 2;"},
                           {"rg_host_light", R"(return rg_Light(vec3(4.0), index == 1, vec3(0.0, 2.0, 0.0),
                                                vec3(0.0, -1.0, 0.0), 0.0, 2.0, -3.0, -2.0, true);)"},
                           {"rg_host_shadow", "return position.z < 1.0 ? 1.0 : 0.0;"}};
  Probe probe(foggy(R"({"type": "fog", "density": 0.3, "falloff": 1, "steps": 512})"), supplied,
              {.engine = Axes::graph});
  const Ray ray = {{0, -0.5, 3}, {0, 0.3, -1}, 20};
  const double expected = integral(
      ray, [](Vec p) { return 0.3 * std::exp(-std::max(p.y, 0.0)); },
      [&](Vec p) { return p.z < 1 ? 4 * phase(ray.way.unit().y, 0.2) + lamp_light(p, ray.way, 999, 0) : 0; });
  EXPECT_NEAR(probe.light(ray), expected, 0.01 * expected);
}

/// Each pixel is the mean of a block of 4 by 4, in which grain cancels and bands stay.
Picture blurred(const Picture& picture) {
  Picture small = {.size = {picture.size.width / 4, picture.size.height / 4}};
  for (int block = 0; block < static_cast<int>(small.size.area()); ++block) {
    Vec sum;
    for (int i = 0; i < 16; ++i)
      sum = sum + pixel(picture, block % small.size.width * 4 + i % 4, block / small.size.width * 4 + i / 4);
    for (const double channel : {sum.x, sum.y, sum.z, 0.0})
      small.rgba.push_back(static_cast<std::uint8_t>(std::lround(channel / 16)));
  }
  return small;
}

std::string shafts() {
  return scene_graph(R"(
    "surface": {"type": "torus", "major_radius": 0.5, "minor_radius": 0.12, "position": [0, 1, 0]},
    "lights": [{"type": "spot_light", "position": [0, 2.5, 0], "intensity": 10, "shadow": true},
               {"type": "directional_light", "intensity": 0.1, "shadow": true}],
    "effects": [{"type": "fog", "density": 0.1, "steps": "steps", "dither": "dither"}], "background": 0,
    "camera": {"position": [0, 0, 4], "target": [0, 0, 0]})",
                     R"("parameters": {"steps": {"default": 32}, "dither": {"default": 4}})");
}

constexpr Size size = {96, 96};

TEST(Fog, DitherTradesBandsForGrainAndTheDefaultsAreClean) {
  Renderer renderer = load(shafts(), Program::picture);
  const auto draw = [&](float steps, float dither) {
    return renderer.draw(size, {.parameters = {{"steps", {steps}}, {"dither", {dither}}}});
  };
  const Picture truth = draw(1000, 0);
  const auto bands = [&](float dither) { return compare(blurred(draw(4, dither)), blurred(truth)).rms; };
  EXPECT_LT(bands(1), 0.7 * bands(0));
  for (const float ordered : {2.0F, 3.0F, 4.0F}) EXPECT_LT(bands(ordered), 0.8 * bands(1)) << ordered;
  EXPECT_LT(compare(draw(16, 4), truth).rms, 0.4 * compare(draw(4, 4), truth).rms);
  EXPECT_LT(compare(renderer.draw(size), truth).rms, 1);
}

TEST(Fog, SkippingUnlitShadowRaysChangesNothing) {
  const Picture plain = load(shafts(), Program::picture, {.optimize = false}).draw(size);
  EXPECT_TRUE(is_within(compare(load(shafts(), Program::picture).draw(size), plain), other_plan_limits));
}

TEST(Fog, ZeroStepsIsAnError) {
  const std::string problems = printed(check_graph("g.json", foggy(R"({"type": "fog", "steps": 0})")));
  EXPECT_NE(problems.find(R"(input "steps": it must be at least 1)"), std::string::npos) << problems;
}

TEST(Fog, IsValidOnEveryTarget) {
  expect_valid_everywhere(shafts());
  expect_valid_everywhere(foggy(R"-({"type": "fog", "density": "value_noise(p)", "falloff": 1, "size": 3},
                                   {"type": "fog", "color": "fract(p)", "dither": "dither"},
                                   {"type": "volume", "dither": "dither"})-"));
}

}  // namespace
}  // namespace raygraph::testing
