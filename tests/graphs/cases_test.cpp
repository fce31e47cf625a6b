// Faults that users have met in tools like this one. Case 4's locale is tested in tests/targets, which builds one.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "cli/verify/verify.hpp"
#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

void expect_on_every_target(const std::string& graph, const Field& expected, const Inputs& inputs = {}) {
  for (const std::string& target : runnable_targets()) {
    SCOPED_TRACE(target);
    Renderer renderer = load(graph, Program::distance, {}, target);
    expect_field(renderer, expected, inputs);
  }
}

Picture normals(const std::string& graph) {
  return load(graph, Program::picture, {.view = View::normal}).draw({48, 48});
}

TEST(Cases, Case1RepetitionAndModAreTheSameInEveryOctant) {
  const auto wrapped = [](Vec p) {
    return Vec{std::remainder(p.x, 2), std::remainder(p.y, 2), std::remainder(p.z, 2)};
  };
  const Field lattice = [&](Vec p) { return ball(wrapped(p), 0.5); };
  expect_on_every_target(surface_graph(R"({"type": "repeat", "spacing": 2, "shape": {"type": "sphere"}})"), lattice);
  expect_on_every_target(value_graph("length(vec3(mod(p.xy + 1, 2), (p.z + 1) % 2) - 1) - 0.5 - p.y"), lattice);
}

TEST(Cases, Case2AnAsymmetricObjectIsTheSameFromTheSameUniforms) {
  const std::string graph = surface_graph(
      R"({"type": "box", "size": ["a", "pair.x", "pair.y"], "rounding": "b", "rotation": "turn", "position": "at.wzx"})",
      R"("parameters": {"a": {"default": 1.5}, "turn": {"default": [20, 0, 50]}, "b": {"default": 0.1},
                        "pair": {"default": [0.4, 0.9]}, "at": {"default": [0.1, 9, 0.2, 0.3]}})");
  expect_on_every_target(graph, [](Vec p) {
    return box(turned(turned(p - Vec{0.3, 0.2, 0.1}, {0, 0, 1}, -50), {1, 0, 0}, -20), {1.3, 0.2, 0.7}) - 0.1;
  });
  const Report report = Verifier().run(variants_of({.file = "g.json", .text = graph}).list, {96, 54});
  EXPECT_EQ(report.verdict(), Verdict::passed);
  EXPECT_EQ(report.count(Outcome::match), 7);
}

TEST(Cases, Case3AnyNameCompilesWithoutCollidingOrBecomingCode) {
  const std::vector<std::string> names = {"char",
                                          "linear",
                                          "thread",
                                          "half",
                                          "instance",
                                          "main",
                                          "gl_x",
                                          "a__b",
                                          "a_b",
                                          "A_B",
                                          "a-b",
                                          "a_b_2",
                                          "2nd",
                                          "größe",
                                          "半径",
                                          "直径",
                                          "time",
                                          "p",
                                          "sin",
                                          "frame",
                                          "rg_distance",
                                          "_",
                                          R"(x */ \"y\"\nbreakout\\)"};
  std::vector<std::string> parameters;
  std::vector<std::string> nodes;
  std::vector<std::string> by_parameter;
  std::vector<std::string> by_node;
  for (const std::string& name : names) {
    const double x = static_cast<double>(nodes.size()) * 0.5 - 6;
    parameters.push_back(
        fmt::format(R"("{0}": {{"default": [{1}, 0, 0], "label": "{0}", "description": "{0}"}})", name, x));
    by_parameter.push_back(fmt::format(R"({{"type": "sphere", "position": "{}"}})", name));
    // Each has two uses and a parent of its own, so that it gets a function.
    nodes.push_back(fmt::format(
        R"("{0}": {{"type": "twist", "rate": {2}, "description": "{0}", "position": [{1}, 0, 0], "shape": {{"type": "sphere"}}}})",
        name, x, nodes.size() + 1));
    by_node.push_back(fmt::format(R"({{"type": "intersect", "shapes": ["{0}", "{0}"]}})", name));
  }
  const auto graph_of = [](const char* key, const std::vector<std::string>& members,
                           const std::vector<std::string>& shapes) {
    return surface_graph(fmt::format(R"({{"type": "union", "shapes": [{}]}})", fmt::join(shapes, ", ")),
                         fmt::format(R"("{}": {{{}}})", key, fmt::join(members, ", ")));
  };
  const Field row = [](Vec p) { return ball(p - Vec{std::clamp(std::round(p.x * 2) / 2, -6.0, 5.0), 0, 0}, 0.5); };
  for (const std::string& graph :
       {graph_of("parameters", parameters, by_parameter), graph_of("nodes", nodes, by_node)}) {
    expect_distances(graph, row);
    for (const bool optimize : {true, false}) {
      for (const auto& [file, text] : expect_valid_everywhere(graph, optimize).files) {
        EXPECT_THAT(text, Not(HasSubstr("\nbreakout"))) << file;
      }
    }
  }
}

TEST(Cases, Case4EveryLiteralReadsBackAsTheSameFloat) {
  for (const std::string& target : runnable_targets()) {
    Renderer renderer =
        load(value_graph("time < 1 ? 1e-9 : time < 2 ? -1e20 : 273758.55"), Program::distance, {}, target);
    EXPECT_EQ(at_origin(renderer, {0}), 1e-9F) << target;
    EXPECT_EQ(at_origin(renderer, {1}), -1e20F) << target;
    EXPECT_EQ(at_origin(renderer, {2}), 273758.55F) << target;
  }
}

TEST(Cases, Case5DegenerateInputsGiveFiniteDistances) {
  const std::string zero = R"("parameters": {"zero": {"default": 0}})";
  for (const char* nothing : {"0", R"("zero")"}) {
    expect_distances(
        surface_graph(fmt::format(R"({{"type": "smooth_union", "blend": {0}, "shapes": [{{"type": "sphere"}},
      {{"type": "capsule", "from": {0}, "to": {0}, "radius": 0.5}}]}})",
                                  nothing),
                      zero),
        [](Vec p) { return ball(p, 0.5); });
  }
  for (const char* risky : {"pow(zero - 1e-9, 0.5)", "sqrt(zero - 1)", "normalize(vec3(zero)).x", "zero / zero",
                            "atan(zero, zero)", "zero * log(zero)", "zero * inversesqrt(zero)", "mod(zero, zero)",
                            "acos(zero + 2)", "smoothstep(zero, zero, zero)"}) {
    Renderer renderer = load(value_graph(risky, zero), Program::distance);
    EXPECT_NEAR(at_origin(renderer), 0, 1e-6) << risky;
  }
  Renderer empty = load(scene_graph(""), Program::distance);
  EXPECT_THAT(at_origin(empty), AllOf(::testing::Gt(1e9), ::testing::Lt(1e30)));
}

TEST(Cases, Case5ARayStraightDownAnAxisAndAZeroGradientGiveNormals) {
  const std::string from_above = R"("camera": {"position": [0, 3, 0], "target": [0, 0, 0]}, "surface": )";
  // The second shape's distance is 0 throughout a slab.
  for (const char* shape :
       {R"({"type": "box"})", R"json({"type": "displace", "shape": {"type": "plane"}, "amount": "min(p.y, 1)"})json"}) {
    for (const bool optimize : {true, false}) {
      Renderer renderer =
          load(scene_graph(from_above + shape), Program::picture, {.optimize = optimize, .view = View::normal});
      EXPECT_LT((pixel(renderer.draw({5, 5}), 2, 2) - Vec{127.5, 255, 127.5}).length(), 2) << shape;
    }
  }
}

TEST(Cases, Case6SteepShapesHaveNoHolesAtDefaultSettings) {
  const auto gyroid = [](Vec p) {
    return std::sin(p.x) * std::cos(p.y) + std::sin(p.y) * std::cos(p.z) + std::sin(p.z) * std::cos(p.x);
  };
  const std::vector<std::pair<std::string, Field>> shapes = {
      {R"({"type": "twist", "rate": 360, "shape": {"type": "box", "size": [1.8, 1.8, 0.2]}})",
       [](Vec p) {
         return box(turned(p, {0, 1, 0}, -360 * p.y), {1.8, 1.8, 0.2});
       }},
      {R"({"type": "displace", "amount": "sin(14 * p.x) * sin(14 * p.y) * 0.3", "shape": {"type": "sphere", "radius": 0.7}})",
       [](Vec p) { return ball(p, 0.7) - std::sin(14 * p.x) * std::sin(14 * p.y) * 0.3; }},
      {R"({"type": "displace", "amount": "p.x * p.x * -2", "shape": {"type": "plane"}})",
       [](Vec p) { return p.y + p.x * p.x * 2; }},
      {R"({"type": "clip", "shape": {"type": "displace", "shape": {"type": "plane"},
           "amount": "p.y - abs(dot(sin(6 * p), cos(6 * p.yzx))) + 0.3"}})",
       [&](Vec p) {
         return std::max(std::abs(gyroid(p * 6)) - 0.3, box(p, {2, 2, 2}));
       }},
      {R"({"type": "sphere", "scale": [1, 10, 0.1]})", [](Vec p) {
         return ball({p.x, p.y / 10, p.z / 0.1}, 0.5);
       }}};
  // Rays run along -X + -Z, and the depth view shows 1 - t / max_distance.
  const std::string view =
      R"("camera": {"position": [1.8, 0, 2.4], "target": [0, 0, 0], "fov": 40, "orthographic": true},
                              "march": {"max_distance": 6}, "surface": )";
  const double pixel_size = 2 * 3 * std::tan(std::numbers::pi / 9) / 16;
  for (const auto& [shape, field] : shapes) {
    for (const bool optimize : {true, false}) {
      const Picture picture =
          load(scene_graph(view + shape), Program::picture, {.optimize = optimize, .view = View::depth}).draw({16, 16});
      int hits = 0;
      for (int i = 0; i < 256; ++i) {
        const int row = i / 16;
        const Vec start = Vec{1.8, (7.5 - row) * pixel_size, 2.4} + Vec{0.8, 0, -0.6} * ((i % 16 - 7.5) * pixel_size);
        if (field(start) < 0) continue;
        double t = 0;
        while (t < 5.5 && field(start - Vec{0.6, 0, 0.8} * t) > -0.003) t += 0.005;
        if (t >= 5.5) continue;
        ++hits;
        EXPECT_LT(6 * (1 - pixel(picture, i % 16, row).x / 255), t + 0.03) << shape << " at pixel " << i;
      }
      EXPECT_GT(hits, 20) << shape;
    }
  }
}

TEST(Cases, Case6ScaledAndMirroredScenesKeepTheirShapeAndNormals) {
  const auto scene = [](const char* scale, double side) {
    return surface_graph(fmt::format(R"({{"type": "smooth_union", "scale": {}, "shapes": [{{"type": "torus"}},
      {{"type": "sphere", "radius": 0.3, "position": [{}, 0.3, 0.1]}}]}})",
                                     scale, side));
  };
  const Picture usual = normals(scene("1", 0.4));
  for (const std::string& graph : {scene("0.001", 0.4), scene("1000", 0.4), scene("[-1, 1, 1]", -0.4)}) {
    EXPECT_TRUE(is_within(compare(normals(graph), usual), other_plan_limits)) << graph;
  }
  EXPECT_FALSE(is_within(compare(normals(scene("1", -0.4)), usual), other_plan_limits));

  Renderer stretched = load(scene_graph(R"("surface": {"type": "sphere", "radius": 1, "scale": [1, 10, 0.1]},
    "camera": {"position": [0.8, 3.6, 3], "target": [0.8, 3.6, 0]})"),
                            Program::picture, {.view = View::normal});
  const Vec normal = Vec{0.8, 3.6 / 100, 0.048 / 0.01}.unit();
  EXPECT_LT((pixel(stretched.draw({1, 1}), 0, 0) - (normal + Vec{1, 1, 1}) * 127.5).length(), 2);
}

TEST(Cases, Case7EverySolidIsNegativeInsideAndCanBeSubtracted) {
  const std::vector<std::pair<const char*, double>> depths = {{R"("sphere")", 0.5},
                                                              {R"("box")", 0.5},
                                                              {R"("box", "rounding": 0.2)", 0.5},
                                                              {R"("cylinder")", 0.5},
                                                              {R"("capsule")", 0.25},
                                                              {R"("torus", "position": [0.5, 0, 0])", 0.15},
                                                              {R"("plane", "position": [0, 0.3, 0])", 0.3}};
  for (const auto& [solid, depth] : depths) {
    Renderer renderer =
        load(surface_graph(fmt::format(
                 R"({{"type": "subtract", "shapes": [{{"type": "box", "size": 9}}, {{"type": {}}}]}})", solid)),
             Program::distance);
    EXPECT_NEAR(at_origin(renderer), depth, 1e-6) << solid;
  }
}

TEST(Cases, Case8CodeIsLinearInAGraphOfSharedNodes) {
  const auto shared_through = [](int levels) {
    std::string nodes = R"("nodes": {"s0": {"type": "sphere", "radius": "r)" + std::to_string(levels) +
                        R"("}, "r0": {"type": "value", "value": "time"})";
    for (int i = 1; i <= levels; ++i) {
      nodes += fmt::format(R"(, "r{0}": {{"type": "value", "value": "sin(r{1}) * cos(r{1}) + 1"}},
        "s{0}": {{"type": "smooth_union", "shapes": ["s{1}", {{"type": "union", "shapes": ["s{1}"], "position": [0, {0}, 1]}}]}})",
                           i, i - 1);
    }
    return surface_graph(fmt::format(R"("s{}")", levels), nodes + "}");
  };
  for (const bool optimize : {true, false}) {
    const auto source = [&](int levels) {
      return compiled(shared_through(levels), {{.optimize = optimize}, {"glsl"}}).files.at("g.frag");
    };
    EXPECT_LT(source(60).size(), 2.2 * static_cast<double>(source(30).size()));
  }
}

TEST(Cases, Case8NoTextureIsReadWithImplicitDerivatives) {
  std::string crowd = R"({"type": "union", "shapes": [{"type": "plane"})";
  for (int i = 0; i < 400; ++i)
    crowd += fmt::format(R"(, {{"type": "sphere", "position": [{}, 1, {}]}})", i % 20, i / 20);
  const Bundle bundle = expect_valid_everywhere(surface_graph(crowd + "]}"));
  EXPECT_THAT(bundle.files.at("g.frag"), AllOf(HasSubstr("texelFetch("), Not(HasSubstr("texture("))));
  EXPECT_THAT(bundle.files.at("g.hlsl"), Not(HasSubstr(".Sample(")));
  EXPECT_THAT(bundle.files.at("g.metal"), Not(HasSubstr(".sample(")));
}

// A float holds 24 h in steps of 8 ms, so a shader that used it plainly would stand still over these frames.
TEST(Cases, Case9MotionIsSmoothAfter24Hours) {
  const std::vector<std::pair<std::string, std::function<double(double)>>> motions = {
      {value_graph("sin(3 * time + 1)"), [](double t) { return std::sin(3 * t + 1); }},
      {value_graph("cos((time - 2) / 0.7 + sin(time))"),
       [](double t) { return std::cos((t - 2) / 0.7 + std::sin(t)); }},
      {value_graph("fract(time * 1.3)"), [](double t) { return std::fmod(t * 1.3, 1); }},
      {value_graph("mod(time, 7) + time % 0.9"), [](double t) { return std::fmod(t, 7) + std::fmod(t, 0.9); }},
      {surface_graph(
           R"({"type": "union", "rotation": [0, "100 * time", 0], "position": [0, 0, 1], "shapes": [{"type": "sphere", "position": [2, 0, 0]}]})"),
       [](double t) {
         return ball(turned({2, 0, 0}, {0, 1, 0}, 100 * t) + Vec{0, 0, 1}, 0.5);
       }}};
  for (const auto& [graph, expected] : motions) {
    Renderer renderer = load(graph, Program::distance);
    for (int frame = 0; frame < 8; ++frame) {
      const double time = 24 * 3600 + 0.3 + frame * 0.001;
      EXPECT_NEAR(at_origin(renderer, {time}), expected(time), 4e-4) << graph << " at frame " << frame;
    }
  }
}

}  // namespace
}  // namespace raygraph::testing
