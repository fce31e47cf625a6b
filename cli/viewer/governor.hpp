// Chooses how many pixels a moving picture can afford.
#pragma once

#include <algorithm>
#include <array>

#include "raygraph/picture.hpp"

namespace raygraph::cli {

class Governor {
 public:
  static constexpr double budget_ms = 40;

  /// The size to draw while things move. It changes seldom, since each change loses the frames blended so far.
  Size moving_size(Size full) {
    const auto cost = [&](std::size_t level) { return ms_per_pixel_ * static_cast<double>(at(full, level).area()); };
    while (level_ + 1 < divisors.size() && cost(level_) > budget_ms) ++level_;
    while (level_ > 0 && cost(level_ - 1) < 0.7 * budget_ms) --level_;
    return at(full, level_);
  }

  /// The size after `last` once they are still: all of it, if that will not take long.
  [[nodiscard]] Size refined_size(Size last, Size full) const {
    const bool is_quick = ms_per_pixel_ * static_cast<double>(full.area()) < 8 * budget_ms;
    if (is_quick || last.width * 3 >= full.width || last.height * 3 >= full.height) return full;
    return {last.width * 2, last.height * 2};
  }

  void record(Size size, double ms) { ms_per_pixel_ = ms / static_cast<double>(size.area()); }

 private:
  static constexpr std::array divisors = {1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0};

  static Size at(Size full, std::size_t level) {
    const auto side = [&](int pixels) { return std::max(1, static_cast<int>(pixels / divisors.at(level))); };
    return {side(full.width), side(full.height)};
  }

  double ms_per_pixel_ = 0.002;  ///< Until the first frame tells: a slow device.
  std::size_t level_ = 0;
};

}  // namespace raygraph::cli
