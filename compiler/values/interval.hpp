// Interval arithmetic: every result holds all that the operation can give on its operands' ranges.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "compiler/values/op.hpp"

namespace raygraph {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Interval {
  double low = -infinity;
  double high = infinity;

  [[nodiscard]] bool is_point() const { return low == high; }
  [[nodiscard]] bool contains(double x) const { return low <= x && x <= high; }
  [[nodiscard]] double magnitude() const { return std::max(std::abs(low), std::abs(high)); }
  [[nodiscard]] double least_magnitude() const { return std::max({low, -high, 0.0}); }
  [[nodiscard]] bool is_bounded() const { return magnitude() < endless; }
};

inline Interval hull(Interval a, Interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

/// The number domain of intervals, for `apply` and `Evaluator`.
struct Intervals {
  using Number = Interval;
  static Interval constant(double x) { return {x, x}; }
  static bool is_exact(Interval a) { return a.is_point(); }
  /// What a function gives whose body is not looked at.
  static Interval declared(Interval range, double /*slope*/, std::span<const Interval> /*arguments*/) { return range; }
  static Interval compute(Op op, Interval a, Interval b = {}, Interval c = {});
  static Interval square(Interval a);
  static Interval length(std::span<const Interval> components);
};

}  // namespace raygraph
