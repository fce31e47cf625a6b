// Builds small graphs from pieces of JSON, and runs them.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "raygraph/compile.hpp"
#include "raygraph/device.hpp"

namespace raygraph::testing {

struct Vec {
  double x = 0;
  double y = 0;
  double z = 0;

  Vec operator+(Vec b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vec operator-(Vec b) const { return {x - b.x, y - b.y, z - b.z}; }
  Vec operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] double dot(Vec b) const { return x * b.x + y * b.y + z * b.z; }
  [[nodiscard]] double length() const { return std::hypot(x, y, z); }
  [[nodiscard]] Vec unit() const { return *this * (1 / length()); }
};

inline constexpr Vec white = {1, 1, 1};

/// `scene` has the scene's members, and `top` those that stand beside it, such as `"nodes": {...}`.
std::string scene_graph(const std::string& scene, const std::string& top = "");
std::string surface_graph(const std::string& shape, const std::string& top = "");
/// A graph whose distance at the origin is the expression's value.
std::string value_graph(const std::string& expression, const std::string& top = "");

/// A file of the project, by its path from the root.
std::string project_file(const std::string& path);

/// As the command line prints them.
std::string printed(const Problems& problems);

/// Throws if the graph has problems.
Bundle compiled(const std::string& graph, const CompileOptions& options);

/// Compiles for every target, and has glslang read the GLSL, ESSL and HLSL back.
Bundle expect_valid_everywhere(const std::string& graph, bool optimize = true, GraphOptions options = {});

/// The targets that some API here can run.
const std::vector<std::string>& runnable_targets();

/// The manifest loses the parameters' limits, so that only the shader can clamp them.
Renderer load(const std::string& graph, Program program, const GraphOptions& options = {},
              const std::string& target = "spirv");

/// A distance program's answer at the origin.
double at_origin(Renderer& renderer, const Inputs& inputs = {});

using Field = std::function<double(Vec)>;

/// Compares at seeded points in all eight octants, from near the origin to well outside a shape of 1 m.
void expect_field(Renderer& renderer, const Field& expected, const Inputs& inputs = {});

/// The same, with the optimiser on and off.
void expect_distances(const std::string& graph, const Field& expected, const Inputs& inputs = {});

/// A pixel's red, green and blue bytes.
Vec pixel(const Picture& picture, int column, int row);

double ball(Vec p, double radius);
/// `size` has the whole edges.
double box(Vec p, Vec size);
/// Counter-clockwise about an axis, seen from its tip.
Vec turned(Vec p, Vec axis, double degrees);

}  // namespace raygraph::testing
