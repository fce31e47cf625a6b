// The library's shapes against distances worked out from their geometry.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "compiler/nodes/node_type.hpp"
#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

using std::hypot;
using std::sqrt;
using std::numbers::pi;
using std::numbers::sqrt2;
using std::numbers::sqrt3;

struct Known {
  Point point;
  double distance;
};

/// At the defaults of each exact shape, and of some that are exact outside.
std::map<std::string, std::vector<Known>> known_values() {
  const double pentagon = std::cos(pi / 5);
  const double heart_height = (1.5 + sqrt2 / 2) / (1 + sqrt2);
  return {
      {"arc", {{{0, 0.45F, 0}, -0.05}, {{0, -0.225F, 0}, 0.45 * sqrt3 / 2 - 0.05}}},
      {"arrow", {{{1, 0, 0}, 0.5}, {{-0.3F, 0, 0}, -0.1}, {{0.1F, 1, 0}, 0.7}}},
      {"bezier", {{{0, 1, 0}, 0.65}, {{0.5F, -1, 0}, 0.65}, {{0.25F, 0.15F, 0}, -0.05}}},
      {"bezier_tube", {{{0, 0.3F, 1}, 0.9}, {{-0.25F, 0.15F, 0}, -0.1}}},
      {"box", {{{0, 0, 0}, -0.5}, {{1.5F, 1.5F, 1.5F}, sqrt3}}},
      {"box_frame", {{{0, 0, 0}, 0.4 * sqrt2}, {{0.45F, 0, 0.45F}, -0.05}}},
      {"capped_cone", {{{0.25F, 1, 0}, 0.5}, {{0, -0.5F, 1}, 0.5}, {{0, 0, 0}, -0.375 / hypot(1, 0.25)}}},
      {"capped_torus", {{{0, 0, 0.5F}, -0.15}, {{0, 0, -0.25F}, sqrt3 / 4 - 0.15}}},
      {"capsule", {{{0, 0, 0}, -0.25}, {{0, 1, 0}, 0.5}}},
      {"circle", {{{0, 0, 0}, -0.5}, {{3, 4, 0}, 4.5}}},
      {"cone", {{{0, 1, 0}, 0.5}, {{0.4F, -1, 0}, 0.5}, {{0, 0, 0}, -0.5 / sqrt(5)}}},
      {"plus", {{{0, 0, 0}, -0.15 * sqrt2}, {{0.4F, 0.4F, 0}, 0.25}, {{0, -1, 0}, 0.5}}},
      {"cut_disc", {{{0, 0, 0}, -0.2}, {{0, -1, 0}, 0.5}, {{1, 1, 0}, hypot(1 - sqrt(0.21), 0.8)}}},
      {"cut_sphere", {{{0, 0, 0}, -0.2}, {{0, 1, 1}, hypot(1 - sqrt(0.21), 0.8)}}},
      {"cylinder", {{{0, 0, 0}, -0.5}, {{0, 1.5F, 1.5F}, sqrt2}}},
      {"dodecahedron", {{{0, 0, 0}, -0.6 * 0.794654}, {{1, 1, 1}, sqrt3 - 0.6}}},
      {"egg", {{{0, 0, 0}, -0.4}, {{0, 1, 0}, 0.4}, {{1, 0, 0}, 0.6}}},
      // From inside the evolute, the nearest point is off the axis.
      {"ellipse", {{{1, 0, 0}, 0.5}, {{0, 0, 0}, -0.3}, {{0.2F, 0, 0}, -0.3 * sqrt(0.75)}}},
      {"ellipsoid", {{{0, 0, 1}, 0.6}, {{0, 1, 0}, 0.7}, {{0.2F, 0, 0}, -0.3 * sqrt(0.75)}}},
      {"gear", {{{0, 1, 0}, 0.5}, {{0, 0, 0}, -0.38}}},
      {"heart", {{{0, -1, 0}, 1 - heart_height / 2}, {{0, 0, 0}, -heart_height / 2 / sqrt2}}},
      {"helix", {{{0, 0, 0}, 0.29}, {{0.35F, 0.0625F, 0}, -0.06}, {{0, 1, 0.35F}, 0.44}}},
      {"hexagonal_prism", {{{1, 0, 0}, 0.5}, {{0, 0, 0}, -sqrt3 / 4}, {{0, 2, 0}, 1.5}}},
      {"icosahedron", {{{0, 0, 0}, -0.6 * 0.794654}, {{1, 1, 1}, sqrt3 - 0.6 * 0.794654}}},
      {"link", {{{0, 0, 0}, 0.14}, {{0, 0.42F, 0}, -0.08}}},
      {"moon", {{{-0.35F, 0, 0}, -0.15}, {{0.3F, 0, 0}, 0.5}, {{-1, 0, 0}, 0.5}}},
      {"octahedron", {{{0, 0, 0}, -0.6 / sqrt3}, {{0, -1, 0}, 0.4}, {{1, 0, 1}, 0.7 * sqrt2}}},
      {"parallelogram", {{{0, 0, 0}, -0.3}, {{1, 0.3F, 0}, 0.45}}},
      {"pie", {{{0, 0.4F, 0}, -0.1}, {{0, -0.4F, 0}, 0.4 / sqrt2}}},
      {"plane", {{{3, -2, 1}, -2}}},
      {"polygon", {{{0, -0.2F, 0}, -0.2}, {{0, 0.4F, 0}, 0.4 / sqrt2}, {{-1, 0, 0}, 0.5}}},
      {"polyline", {{{0, 0, 0}, -0.05}, {{-0.2F, 1, 0}, 0.65}, {{0.5F, 1, 0}, 0.65}}},
      {"prism", {{{0, 0, 0}, -0.5 * pentagon}, {{0, 0, -1}, 0.5}}},
      {"pyramid", {{{0, 1, 0}, 0.6}, {{1, -0.4F, 1}, sqrt2 / 2}, {{0, 0, 0}, -0.2 / hypot(0.5, 0.8)}}},
      {"rectangle", {{{0, 0, 0}, -0.3}, {{0.8F, 0.7F, 0}, 0.5}}},
      {"regular_polygon", {{{0, 0, 0}, -sqrt3 / 4}, {{1, 0, 0}, 0.5}}},
      {"rhombus", {{{0, 0, 0}, -0.175 / hypot(0.5, 0.35)}, {{0, 1, 0}, 0.65}}},
      {"ring", {{{0, 0, 0}, 0.3}, {{0.4F, 0, 0}, -0.1}}},
      {"round_cone", {{{0, -0.2F, 0}, -0.3}, {{0, 1, 0}, 0.5}, {{0, 0.35F, 0.55F}, sqrt(0.28) - 0.15}}},
      {"rounded_cylinder", {{{0, 0, 0}, -0.3}, {{0.7F, 0.6F, 0}, 0.4}}},
      {"segment", {{{0, 0, 0}, -0.05}, {{0.7F, 0.6F, 0}, 0.45}}},
      {"solid_angle", {{{0, -1, 0}, 1}, {{0, 1, 0}, 0.3}, {{0, 0.2F, 0}, -0.2 * std::sin(pi * 2 / 9)}}},
      {"sphere", {{{0, 0, 0}, -0.5}, {{2, 3, 6}, 6.5}}},
      {"stadium", {{{0.3F, 0, 0}, -0.2}, {{-1, 0, 0}, 0.5}}},
      {"star", {{{0, 0, 0}, -0.2}, {{0, 1, 0}, 0.5}}},
      {"tetrahedron", {{{0, 0, 0}, -0.2}, {{1, 1, -1}, sqrt3 - 0.6}, {{1, 1, 1}, sqrt3 - 0.2}}},
      {"torus", {{{0, 0, 0}, 0.35}, {{0, 0, 0.5F}, -0.15}}},
      {"trapezoid", {{{0, 0, 0}, -0.3}, {{1, -0.3F, 0}, 0.5}, {{0.25F, 1, 0}, 0.7}}},
      {"triangle", {{{0, 1, 0}, 0.5}, {{0, -0.3F, 0}, -0.1}}},
      {"triangular_prism", {{{0, 0, 0}, -0.25}, {{0, 0, -1}, 0.5}, {{0, 0, 1}, 0.75}}},
      {"uneven_capsule", {{{0, -0.2F, 0}, -0.3}, {{0, 1, 0}, 0.5}, {{0.55F, 0.35F, 0}, sqrt(0.28) - 0.15}}},
      {"vesica", {{{0, 0, 0}, -0.25}, {{0, 1, 0}, 0.5}, {{1, 0, 0}, 0.75}}},
  };
}

/// So deep that the distance is the flat one's.
std::string extruded(const std::string& shape) {
  return R"({"type": "extrude", "depth": 200, "shape": )" + shape + "}";
}

TEST(Geometry, EachExactShapeHasKnownValues) {
  const auto all = known_values();
  for (const auto& [name, type] : node_types()) {
    if (!type.is_exact && !all.contains(name)) continue;
    ASSERT_TRUE(all.contains(name)) << name;
    const std::string shape = R"({"type": ")" + name + "\"}";
    Renderer renderer = load(surface_graph(type.gives == Dimension::flat ? extruded(shape) : shape), Program::distance);
    for (const auto& [point, distance] : all.at(name)) {
      EXPECT_NEAR(renderer.distances({&point, 1}).at(0), distance, 1e-4)
          << name << " at " << point[0] << " " << point[1] << " " << point[2];
    }
  }
}

// Off-centre, and wide enough to cross every mirror and cell below.
const std::string slab_node = R"({"type": "box", "size": [1.4, 0.4, 0.6], "position": [0.5, 0.1, 0.4]})";
double slab(Vec p) { return box(p - Vec{0.5, 0.1, 0.4}, {1.4, 0.4, 0.6}); }
const std::string tile_node = R"({"type": "rectangle", "size": [0.6, 1.2], "position": [0.5, 0.2, 0]})";
double tile(Vec p) { return box({p.x - 0.5, p.y - 0.2, 0}, {0.6, 1.2, 1e3}); }

std::string modified(const std::string& type, const std::string& inputs, const std::string& shape = slab_node) {
  return fmt::format(R"({{"type": "{}", {}, "shape": {}}})", type, inputs, shape);
}

void expect_shape(const std::string& shape, const Field& expected) { expect_distances(surface_graph(shape), expected); }

Field least_of(int count, const std::function<double(Vec, int)>& copy) {
  return [=](Vec p) {
    double least = 1e9;
    for (int i = 0; i < count; ++i) least = std::min(least, copy(p, i));
    return least;
  };
}

TEST(Geometry, AMirrorKeepsWhatCrossesItAndAFoldDoesNot) {
  expect_shape(modified("mirror", R"("axes": [1, 1, 0])"), least_of(4, [](Vec p, int i) {
                 return slab({i % 2 == 0 ? p.x : -p.x, i < 2 ? p.y : -p.y, p.z});
               }));
  expect_shape(modified("fold", R"("axes": [1, 1, 0])"), [](Vec p) {
    return slab({std::abs(p.x), std::abs(p.y), p.z});
  });
}

TEST(Geometry, MirroredCopiesAreAUnion) {
  const auto copy = [](Vec p, int cell, double start) {
    return slab({(p.x - start - 0.7 * cell) * (cell % 2 == 0 ? 1 : -1), p.y, p.z});
  };
  const std::string inputs = R"("mirrored": true, "spacing": [0.7, 0, 0])";
  expect_shape(modified("repeat", inputs), least_of(41, [&](Vec p, int i) { return copy(p, i - 20, 0); }));
  expect_shape(modified("repeat", inputs + R"(, "count": [4, 0, 0])"),
               least_of(4, [&](Vec p, int i) { return copy(p, i, -1.05); }));
}

TEST(Geometry, RadialCopiesAreAUnion) {
  expect_shape(modified("radial_repeat", R"("count": 9)"), least_of(9, [](Vec p, int i) {
                 return slab(turned(p, {0, 1, 0}, -40.0 * i));
               }));
  expect_shape(extruded(modified("radial_repeat", R"("count": 5)", tile_node)), least_of(5, [](Vec p, int i) {
                 return tile(turned(p, {0, 0, 1}, -72.0 * i));
               }));
}

TEST(Geometry, RadialCopiesCountCounterClockwise) {
  const std::string bead =
      R"json({"type": "sphere", "position": [1, 0, 0], "radius": "0.1 + 0.02 * beads.cell.x"})json";
  const std::string nodes = R"("nodes": {"beads": )" + modified("radial_repeat", R"("count": 6)", bead) + "}";
  Renderer renderer = load(surface_graph(R"("beads")", nodes), Program::distance);
  for (int i = 0; i < 6; ++i) {
    const Vec centre = turned({1, 0, 0}, {0, 1, 0}, 60.0 * i);
    const Point point = {static_cast<float>(centre.x), 0, static_cast<float>(centre.z)};
    EXPECT_NEAR(renderer.distances({&point, 1}).at(0), -0.1 - 0.02 * i, 1e-4);
  }
}

TEST(Geometry, ABentRodIsAnArcOfTheSameLength) {
  const std::string rod = R"({"type": "capsule", "from": [0, 0, 0], "to": [3, 0, 0], "radius": 0.1})";
  const auto radius = static_cast<float>(2 / pi);
  for (const float up : {1.0F, -1.0F}) {
    Renderer renderer =
        load(surface_graph(modified("bend", fmt::format(R"("rate": {})", 90 * up), rod)), Program::distance);
    const std::vector<Point> quarters = {{radius, up * radius, 0}, {0, 2 * up * radius, 0}, {-radius, up * radius, 0}};
    for (const float distance : renderer.distances(quarters)) EXPECT_NEAR(distance, -0.1, 1e-4);
  }
}

TEST(Geometry, FlatShapesBecomeSolids) {
  expect_shape(modified("extrude", R"("depth": 0.8)", tile_node), [](Vec p) {
    return box(p - Vec{0.5, 0.2, 0}, {0.6, 1.2, 0.8});
  });
  expect_shape(modified("revolve", R"("radius": 0.3)", tile_node), [](Vec p) {
    return tile({hypot(p.x, p.z) - 0.3, p.y, 0});
  });
  expect_shape(extruded(modified("slice", R"("depth": 0.6)")), [](Vec p) { return slab({p.x, p.y, 0.6}); });
}

TEST(Geometry, DeformersMoveThePoint) {
  expect_shape(modified("shear", R"("amount": [0.5, -1])"), [](Vec p) { return slab(p - Vec{0.5, 0, -1} * p.y); });
  expect_shape(modified("taper", R"("rate": 2)"), [](Vec p) {
    const double factor = 1 + 2 * std::clamp(p.y, -0.1, 0.3);
    return slab({p.x / factor, p.y, p.z / factor});
  });
  expect_shape(modified("elongate", R"("size": [1, 0, 0.4])", R"({"type": "box"})"), [](Vec p) {
    return std::max(box(p, {2, 1, 1.4}), -0.5);
  });
  expect_shape(modified("warp", R"json("amount": [0, "0.2 * sin(p.x)", 0])json"), [](Vec p) {
    return slab(p - Vec{0, 0.2 * std::sin(p.x), 0});
  });
}

TEST(Geometry, LayersFollowTheDistance) {
  expect_shape(modified("shell", R"("thickness": 0.1)"), [](Vec p) { return std::abs(slab(p)) - 0.05; });
  expect_shape(modified("onion", R"("layers": 2, "spacing": 0.1, "thickness": 0.04)"),
               least_of(2, [](Vec p, int i) { return std::abs(slab(p) + 0.1 * i) - 0.02; }));
  expect_shape(modified("trim", R"("normal": [0, 0, 2], "height": 0.3)"),
               [](Vec p) { return std::max(slab(p), p.z - 0.3); });
}

}  // namespace
}  // namespace raygraph::testing
