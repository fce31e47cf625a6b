#include "compiler/values/interval.hpp"

#include <numbers>

namespace raygraph {
namespace {

constexpr double pi = std::numbers::pi;

// An infinite end stands for a large finite number, so zero times it is zero.
double product(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

template <typename Function>
Interval over_corners(Interval a, Interval b, Function function) {
  const auto [low, high] =
      std::minmax({function(a.low, b.low), function(a.low, b.high), function(a.high, b.low), function(a.high, b.high)});
  return {low, high};
}

Interval divide(Interval a, Interval b) {
  if (a.is_point() && b.is_point()) return Intervals::constant(a.low / b.low);
  if (b.contains(0)) return {};
  return over_corners(a, {1 / b.high, 1 / b.low}, product);
}

Interval sine(Interval a) {
  if (!(a.high - a.low < 2 * pi)) return {-1, 1};
  const auto reaches = [&](double phase) { return phase + 2 * pi * std::ceil((a.low - phase) / (2 * pi)) <= a.high; };
  const auto [low, high] = std::minmax({std::sin(a.low), std::sin(a.high)});
  return {reaches(-pi / 2) ? -1 : low, reaches(pi / 2) ? 1 : high};
}

Interval remainder(Interval a, Interval b) {
  if (b.is_point() && a.is_bounded() && std::floor(a.low / b.low) == std::floor(a.high / b.low)) {
    return {compute(Op::mod, a.low, b.low, 0.0), compute(Op::mod, a.high, b.low, 0.0)};
  }
  return hull(b, {0, 0});
}

Interval angle(Interval y, Interval x) {
  if (y.contains(0) && x.low <= 0) return {-pi, pi};
  return over_corners(y, x, [](double a, double b) { return std::atan2(a, b); });
}

Interval truth(bool always, bool never) { return {always ? 1.0 : 0.0, never ? 0.0 : 1.0}; }

Interval blend(Interval a, Interval b, Interval share) {
  const Interval step = over_corners(Intervals::compute(Op::subtract, b, a), share, product);
  const Interval sum = Intervals::compute(Op::add, a, step);
  if (share.low < 0 || share.high > 1) return sum;
  return {std::max(sum.low, hull(a, b).low), std::min(sum.high, hull(a, b).high)};
}

Interval compute_unchecked(Op op, Interval a, Interval b, Interval c) {
  const auto rising = [op](Interval x, Interval y = {}, Interval z = {}) {
    return Interval{compute(op, x.low, y.low, z.low), compute(op, x.high, y.high, z.high)};
  };
  const Interval positive = {std::max(a.low, 0.0), std::max(a.high, 0.0)};
  switch (op) {
    case Op::subtract: return {a.low - b.high, a.high - b.low};
    case Op::multiply: return over_corners(a, b, product);
    case Op::divide: return divide(a, b);
    case Op::negate: return {-a.high, -a.low};
    case Op::abs: return {a.least_magnitude(), a.magnitude()};
    case Op::fract: return remainder(a, {1, 1});
    case Op::mod: return remainder(a, b);
    case Op::mix: return blend(a, b, c);
    case Op::sqrt:
    case Op::log: return rising(positive);
    case Op::pow: return over_corners(positive, b, [](double x, double y) { return std::pow(x, y); });
    case Op::sin: return sine(a);
    case Op::cos: return sine({a.low + pi / 2, a.high + pi / 2});
    case Op::atan: return angle(a, b);
    case Op::hash: return a.is_point() && b.is_point() && c.is_point() ? rising(a, b, c) : Interval{0, 1};
    case Op::less: return truth(a.high < b.low, a.low >= b.high);
    case Op::less_equal: return truth(a.high <= b.low, a.low > b.high);
    case Op::equal: return truth(a.low == b.high && a.high == b.low, a.high < b.low || b.high < a.low);
    case Op::select: return !a.contains(0) ? b : a.is_point() ? c : hull(b, c);
    default: return rising(a, b, c);
  }
}

}  // namespace

Interval Intervals::compute(Op op, Interval a, Interval b, Interval c) {
  const Interval result = compute_unchecked(op, a, b, c);
  return result.low <= result.high ? result : Interval{};
}

Interval Intervals::square(Interval a) {
  return {a.least_magnitude() * a.least_magnitude(), a.magnitude() * a.magnitude()};
}

Interval Intervals::length(std::span<const Interval> components) {
  Interval sum = {0, 0};
  for (const Interval& component : components) sum = compute(Op::add, sum, square(component));
  return compute(Op::sqrt, sum);
}

}  // namespace raygraph
