#pragma once

#include <optional>

#include "compiler/analyse/box.hpp"
#include "raygraph/bundle.hpp"

namespace raygraph {

/// A box as the public headers have it; none if it is endless.
inline std::optional<Bounds> to_bounds(const Box& box) {
  if (!box.is_bounded()) return std::nullopt;
  Bounds bounds;
  for (int i = 0; i < 3; ++i) {
    bounds.min[i] = static_cast<float>(box.axes[i].low);
    bounds.max[i] = static_cast<float>(box.axes[i].high);
  }
  return bounds;
}

}  // namespace raygraph
