#include "tests/graphs/graphs.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <numbers>
#include <random>
#include <sstream>

namespace raygraph::testing {
namespace {

Bundle bundle_or_throw(CompileResult result) {
  if (!result.bundle) throw std::runtime_error(printed(result.problems));
  return std::move(*result.bundle);
}

const Device& device(Api api) {
  // Never closed: a driver may be gone by the time that static objects are destroyed.
  static auto& devices = *new std::map<Api, Device>;
  if (!devices.contains(api)) devices.emplace(api, Device::open(api));
  return devices.at(api);
}

std::vector<Point> sample_points() {
  std::mt19937 random(1);
  std::vector<Point> points;
  for (const float reach : {0.3F, 1.0F, 2.5F, 7.0F}) {
    std::uniform_real_distribution<float> within(-reach, reach);
    for (int i = 0; i < 100; ++i) points.push_back({within(random), within(random), within(random)});
  }
  return points;
}

}  // namespace

std::string scene_graph(const std::string& scene, const std::string& top) {
  return R"({"raygraph": 1, )" + top + (top.empty() ? "" : ", ") + R"("scene": {)" + scene + "}}";
}

std::string surface_graph(const std::string& shape, const std::string& top) {
  return scene_graph(R"("surface": )" + shape, top);
}

std::string value_graph(const std::string& expression, const std::string& top) {
  return surface_graph(R"({"type": "displace", "shape": {"type": "plane"}, "amount": "-()" + expression + ")\"}", top);
}

std::string project_file(const std::string& path) {
  std::ifstream stream(RAYGRAPH_SOURCE_DIR "/" + path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + path);
  return (std::ostringstream() << stream.rdbuf()).str();
}

std::string printed(const Problems& problems) {
  std::string text;
  for (const Problem& problem : problems) text += to_text(problem) + '\n';
  return text;
}

Bundle compiled(const std::string& graph, const CompileOptions& options) {
  return bundle_or_throw(compile_graph("g.json", graph, options));
}

Bundle expect_valid_everywhere(const std::string& graph, bool optimize, GraphOptions options) {
  options.optimize = optimize;
  Bundle bundle = compiled(graph, {std::move(options), target_names()});
  EXPECT_EQ(bundle.manifest.targets.size(), target_names().size());
  for (const char* file : {"g.frag", "g.es.frag"}) {
    EXPECT_EQ(printed(validate_glsl(file, bundle.files.at(file), Stage::fragment)), "");
  }
  EXPECT_EQ(printed(hlsl_to_spirv(bundle).problems), "");
  return bundle;
}

const std::vector<std::string>& runnable_targets() {
  static const std::vector<std::string> targets = {"spirv", "glsl", "essl", "hlsl"};
  return targets;
}

Renderer load(const std::string& graph, Program program, const GraphOptions& options, const std::string& target) {
  Bundle bundle = compiled(graph, {options, {target}, Stage::fragment, program});
  if (target == "hlsl") bundle = bundle_or_throw(hlsl_to_spirv(bundle));
  for (Parameter& parameter : bundle.manifest.parameters) parameter.min = parameter.max = {};
  return device(target == "glsl" ? Api::gl : target == "essl" ? Api::gles : Api::vulkan).load(bundle);
}

double at_origin(Renderer& renderer, const Inputs& inputs) {
  return renderer.distances(std::vector<Point>(1), inputs).at(0);
}

void expect_field(Renderer& renderer, const Field& expected, const Inputs& inputs) {
  const std::vector<Point> points = sample_points();
  const std::vector<float> distances = renderer.distances(points, inputs);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec p = {points[i][0], points[i][1], points[i][2]};
    ASSERT_NEAR(distances.at(i), expected(p), 1e-4 * (1 + p.length())) << "at " << p.x << " " << p.y << " " << p.z;
  }
}

void expect_distances(const std::string& graph, const Field& expected, const Inputs& inputs) {
  for (const bool optimize : {true, false}) {
    SCOPED_TRACE((optimize ? "optimised: " : "plain: ") + graph.substr(0, 600));
    Renderer renderer = load(graph, Program::distance, {.optimize = optimize});
    expect_field(renderer, expected, inputs);
  }
}

Vec pixel(const Picture& picture, int column, int row) {
  const std::size_t first = static_cast<std::size_t>(row * picture.size.width + column) * Picture::channels;
  const auto channel = [&](std::size_t i) { return static_cast<double>(picture.rgba.at(first + i)); };
  return {channel(0), channel(1), channel(2)};
}

double ball(Vec p, double radius) { return p.length() - radius; }

double box(Vec p, Vec size) {
  const Vec beyond = Vec{std::abs(p.x), std::abs(p.y), std::abs(p.z)} - size * 0.5;
  const double most = std::max({beyond.x, beyond.y, beyond.z});
  return most < 0 ? most : std::hypot(std::max(beyond.x, 0.0), std::max(beyond.y, 0.0), std::max(beyond.z, 0.0));
}

Vec turned(Vec p, Vec axis, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  const Vec across = {axis.y * p.z - axis.z * p.y, axis.z * p.x - axis.x * p.z, axis.x * p.y - axis.y * p.x};
  return p * std::cos(angle) + across * std::sin(angle) + axis * (axis.dot(p) * (1 - std::cos(angle)));
}

}  // namespace raygraph::testing
