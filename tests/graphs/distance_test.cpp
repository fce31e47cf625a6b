// The generated shader's distances against closed forms.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

// Three shapes that overlap, by name and as fields.
const std::string trio = R"("nodes": {
  "a": {"type": "box", "size": [1.6, 1, 1.2]},
  "b": {"type": "sphere", "radius": 0.7, "position": [0.5, 0.3, 0]},
  "c": {"type": "sphere", "radius": 0.6, "position": [0, 0.2, 0.4]}})";
double a(Vec p) { return box(p, {1.6, 1, 1.2}); }
double b(Vec p) { return ball(p - Vec{0.5, 0.3, 0}, 0.7); }
double c(Vec p) { return ball(p - Vec{0, 0.2, 0.4}, 0.6); }

void expect_shape(const std::string& shape, const Field& expected, const Inputs& inputs = {}) {
  const std::string parameters = R"("parameters": {"k": {"default": 0}, "on": {"default": true}}, )";
  expect_distances(surface_graph(shape, parameters + trio), expected, inputs);
}

double smooth_min(double x, double y, double k) {
  return std::min(x, y) - std::pow(std::max(k - std::abs(x - y), 0.0), 2) / (4 * k);
}

/// The union of copies at these offsets on each axis.
Field copies(const Field& shape, const std::array<std::vector<double>, 3>& offsets) {
  return [=](Vec p) {
    double least = 1e9;
    for (const double x : offsets[0]) {
      for (const double y : offsets[1]) {
        for (const double z : offsets[2]) least = std::min(least, shape(p - Vec{x, y, z}));
      }
    }
    return least;
  };
}

/// Enough multiples of the spacing to pass all the sample points.
std::vector<double> endless(double spacing) {
  const int last = static_cast<int>(12 / spacing);
  std::vector<double> offsets;
  for (int i = -last; i <= last; ++i) offsets.push_back(i * spacing);
  return offsets;
}

TEST(Distance, Solids) {
  expect_shape(R"({"type": "sphere", "radius": 0.8})", [](Vec p) { return ball(p, 0.8); });
  expect_shape(R"({"type": "plane"})", [](Vec p) { return p.y; });
  expect_shape(R"("a")", a);
  expect_shape(R"({"type": "box", "size": [2, 1, 1.4], "rounding": 0.2})", [](Vec p) {
    return box(p, {1.6, 0.6, 1}) - 0.2;
  });
  expect_shape(R"({"type": "box", "rounding": 9})", [](Vec p) { return ball(p, 0.5); });
  expect_shape(R"({"type": "torus", "major_radius": 0.9, "minor_radius": 0.3})", [](Vec p) {
    return ball(p - Vec{p.x, 0, p.z}.unit() * 0.9, 0.3);
  });
  expect_shape(R"({"type": "cylinder", "radius": 0.4, "height": 1.5})", [](Vec p) {
    return box({std::hypot(p.x, p.z), p.y, 0}, {0.8, 1.5, 99});
  });
  expect_shape(R"({"type": "capsule", "from": [-1, 0, 0.5], "to": [1, 1, -1.5], "radius": 0.3})", [](Vec p) {
    const Vec from = {-1, 0, 0.5};
    const Vec along = Vec{2, 1, -2}.unit();
    return ball(p - from - along * std::clamp((p - from).dot(along), 0.0, 3.0), 0.3);
  });
}

TEST(Distance, Combiners) {
  const auto of = [](const char* type, const char* more = "") {
    return fmt::format(R"({{"type": "{}", "shapes": ["a", "b", "c"]{}}})", type, more);
  };
  const char* blend = R"(, "blend": 0.4)";
  const auto fold = [](double x, double y, double z) { return smooth_min(smooth_min(x, y, 0.4), z, 0.4); };
  expect_shape(of("union"), [](Vec p) { return std::min({a(p), b(p), c(p)}); });
  expect_shape(of("intersect"), [](Vec p) { return std::max({a(p), b(p), c(p)}); });
  expect_shape(of("subtract"), [](Vec p) { return std::max({a(p), -b(p), -c(p)}); });
  expect_shape(of("smooth_union", blend), [&](Vec p) { return fold(a(p), b(p), c(p)); });
  expect_shape(of("smooth_intersect", blend), [&](Vec p) { return -fold(-a(p), -b(p), -c(p)); });
  expect_shape(of("smooth_subtract", blend), [&](Vec p) { return -fold(-a(p), b(p), c(p)); });
}

TEST(Distance, ScaleThenRotationAboutXYZThenPosition) {
  const Field expected = [](Vec p) {
    const Vec q = turned(turned(turned(p - Vec{0.3, -0.2, 0.5}, {0, 0, 1}, -70), {0, 1, 0}, -40), {1, 0, 0}, -25);
    return 0.5 * b({q.x / 2, q.y / -0.5, q.z / 1.5});
  };
  const std::string shape = R"({"type": "union", "shapes": ["b"], "position": [0.3, -0.2, 0.5], )";
  expect_shape(shape + R"("rotation": [25, 40, 70], "scale": [2, -0.5, 1.5]})", expected);
  expect_shape(shape + R"("rotation": [25, "20 * time", "35 * k"], "scale": ["k", "-1 / time", 1.5]})", expected,
               {2, {{"k", {2}}}});
}

TEST(Distance, AChildsTransformAppliesBeforeItsParents) {
  expect_shape(
      R"({"type": "union", "scale": 2, "rotation": [0, 0, 90], "shapes": [{"type": "sphere", "position": [1, 0, 0]}]})",
      [](Vec p) {
        return ball(p - Vec{0, 2, 0}, 1);
      });
}

TEST(Distance, RepeatIsTheUnionOfItsCopies) {
  expect_shape(R"({"type": "repeat", "shape": "a", "spacing": [2, 0, 3]})", copies(a, {endless(2), {0}, endless(3)}));
  expect_shape(R"({"type": "repeat", "shape": "a", "spacing": [2, 1.5, 3], "count": [4, 3, 1]})",
               copies(a, {{{-3, -1, 1, 3}, {-1.5, 0, 1.5}, {0}}}));
  expect_shape(R"({"type": "repeat", "shape": "b", "spacing": ["k", 0, 2], "count": ["k + 1", 5, 0]})",
               copies(b, {{{-2, 0, 2}, {0}, endless(2)}}), {0, {{"k", {2}}}});
}

TEST(Distance, RepeatFindsCopiesThatCrossOrLeaveTheirCell) {
  const char* rod = R"({"type": "box", "size": [4, 0.2, 0.2], "rotation": [0, 0, 30]})";
  expect_shape(fmt::format(R"({{"type": "repeat", "spacing": [0.7, 0, 0], "shape": {}}})", rod),
               copies(
                   [](Vec p) {
                     return box(turned(p, {0, 0, 1}, -30), {4, 0.2, 0.2});
                   },
                   {endless(0.7), {0}, {0}}));
  const std::string aside =
      R"({"type": "repeat", "spacing": [1, 0, 1.5], "shape": {"type": "sphere", "radius": 0.2, "position": [2.4, 0, -1]})";
  const Field moved = [](Vec p) { return ball(p - Vec{2.4, 0, -1}, 0.2); };
  expect_shape(aside + "}", copies(moved, {endless(1), {0}, endless(1.5)}));
  expect_shape(aside + R"(, "count": [3, 0, 2]})", copies(moved, {{{-1, 0, 1}, {0}, {-0.75, 0.75}}}));
}

TEST(Distance, TwistTurnsEachSliceCounterClockwise) {
  expect_shape(R"({"type": "twist", "shape": "b", "rate": 50})", [](Vec p) {
    return b(turned(p, {0, 1, 0}, -50 * p.y));
  });
}

TEST(Distance, ClipIntersectsWithABox) {
  expect_shape(R"({"type": "clip", "shape": "b", "min": [0, -1, -1], "max": [2, 0.5, 1]})", [](Vec p) {
    return std::max(b(p), box(p - Vec{1, -0.25, 0}, {2, 1.5, 2}));
  });
}

TEST(Distance, DisplaceReadsThePointAfterItsTransform) {
  expect_shape(
      R"({"type": "displace", "shape": "a", "position": [1, 0, 0], "scale": 2, "amount": "sin(3 * p.x) * 0.1 + object_p.y * 0.02 + world_p.x * 0.01"})",
      [](Vec p) {
        const Vec q = (p - Vec{1, 0, 0}) * 0.5;
        return 2 * (a(q) - std::sin(3 * q.x) * 0.1 - p.y * 0.02 - p.x * 0.01);
      });
}

TEST(Distance, ANamedValueIsEvaluatedAtEachUse) {
  expect_distances(
      surface_graph(R"({"type": "union", "shapes": [{"type": "sphere", "radius": "r", "position": [1, 0, 0]},
                                     {"type": "sphere", "radius": "r", "position": [-1, 1, 0]}]})",
                    R"("nodes": {"r": {"type": "value", "value": "sin(p.x + p.y) * 0.1 + 0.5"}})"),
      [](Vec p) {
        const auto lumpy = [](Vec q) { return ball(q, std::sin(q.x + q.y) * 0.1 + 0.5); };
        return std::min(lumpy(p - Vec{1, 0, 0}), lumpy(p - Vec{-1, 1, 0}));
      });
}

TEST(Distance, ADisabledShapeIsLeftOutOfItsCombiner) {
  const Inputs off = {0, {{"on", {0}}}};
  for (const char* hidden : {R"("enabled": false)", R"("enabled": "on")", R"("scale": [1, "on", 1])"}) {
    const auto of = [&](const char* type) {
      return fmt::format(R"({{"type": "{}", "shapes": ["a", {{"type": "sphere", "radius": 0.9, {}}}]}})", type, hidden);
    };
    for (const char* type : {"smooth_union", "intersect", "subtract"}) expect_shape(of(type), a, off);
  }
  expect_shape(R"({"type": "intersect", "shapes": ["a", {"type": "sphere", "enabled": "on"}]})",
               [](Vec p) { return std::max(a(p), ball(p, 0.5)); });
}

TEST(Distance, ADisabledFirstOperandEmptiesASubtract) {
  for (const char* enabled : {"false", R"("on")"}) {
    expect_shape(
        fmt::format(
            R"({{"type": "union", "shapes": ["c", {{"type": "subtract", "shapes": [{{"type": "box", "enabled": {}}}, "b"]}}]}})",
            enabled),
        c, {0, {{"on", {0}}}});
  }
}

TEST(Distance, ASizeOrBlendDrivenBelowZeroCountsAsZero) {
  expect_shape(
      R"({"type": "smooth_union", "blend": "k", "shapes": ["b", {"type": "sphere", "radius": "k", "position": [-1, 0, 0]}]})",
      [](Vec p) {
        return std::min(b(p), ball(p - Vec{-1, 0, 0}, 0));
      },
      {0, {{"k", {-0.5F}}}});
}

TEST(Distance, TheShaderClampsEachComponentOfAParameter) {
  expect_distances(surface_graph(R"({"type": "sphere", "radius": "r", "position": "at"})",
                                 R"("parameters": {"r": {"default": 0.5, "max": 0.75},
                                    "at": {"default": [0, 0, 0], "min": [-1, -2, -3], "max": 1}})"),
                   [](Vec p) {
                     return ball(p - Vec{1, -2, 0.5}, 0.75);
                   },
                   {0, {{"r", {9}}, {"at", {5, -5, 0.5F}}}});
}

TEST(Distance, SceneBoundsClipTheSurface) {
  expect_distances(scene_graph(R"("surface": {"type": "plane"}, "bounds": {"min": [-1, -1, -2], "max": [1, 1, 2]})"),
                   [](Vec p) {
                     return std::max(p.y, box(p, {2, 2, 4}));
                   });
}

}  // namespace
}  // namespace raygraph::testing
