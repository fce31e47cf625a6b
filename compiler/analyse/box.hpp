#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/values/interval.hpp"

namespace raygraph {

/// An axis-aligned box of plain numbers. It starts empty; a side may be endless.
struct Box {
  std::array<Interval, 3> axes = {{{infinity, -infinity}, {infinity, -infinity}, {infinity, -infinity}}};

  [[nodiscard]] bool is_empty() const { return axes[0].low > axes[0].high; }
  [[nodiscard]] bool is_bounded() const { return std::ranges::all_of(axes, &Interval::is_bounded); }
  [[nodiscard]] double size(int axis) const { return axes[axis].high - axes[axis].low; }
  [[nodiscard]] double middle(int axis) const { return (axes[axis].low + axes[axis].high) / 2; }
  [[nodiscard]] double volume() const { return size(0) * size(1) * size(2); }
  [[nodiscard]] double area() const { return 2 * (size(0) * size(1) + size(1) * size(2) + size(2) * size(0)); }
  [[nodiscard]] double diagonal() const { return std::sqrt(size(0) * size(0) + size(1) * size(1) + size(2) * size(2)); }
  [[nodiscard]] std::array<double, 3> min() const { return {axes[0].low, axes[1].low, axes[2].low}; }
  [[nodiscard]] std::array<double, 3> max() const { return {axes[0].high, axes[1].high, axes[2].high}; }

  [[nodiscard]] bool contains(const Box& other) const {
    return std::ranges::equal(axes, other.axes,
                              [](Interval a, Interval b) { return a.low <= b.low && b.high <= a.high; });
  }

  [[nodiscard]] Box grown(double margin) const {
    Box result = *this;
    for (Interval& axis : result.axes) axis = {axis.low - margin, axis.high + margin};
    return result;
  }

  void include(const Box& other) {
    for (int i = 0; i < 3; ++i) axes[i] = hull(axes[i], other.axes[i]);
  }
};

}  // namespace raygraph
