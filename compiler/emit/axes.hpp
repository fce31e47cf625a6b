// How an engine spells the graph's vectors.
#pragma once

#include <array>
#include <string_view>

#include "raygraph/options.hpp"

namespace raygraph {

/// The engine's component i is the graph's component `order[i]` times `factors[i]`. The order undoes itself.
struct Conversion {
  std::array<int, 4> order = {0, 1, 2, 3};
  std::array<double, 4> factors = {1, 1, 1, 1};
};

/// For a value of one of the parameters' kinds.
inline Conversion conversion_of(Axes axes, std::string_view kind, int components = 3) {
  Conversion conversion;
  const bool has_axes = components >= 3 && (kind == "point" || kind == "direction");
  if (axes == Axes::unity && has_axes) conversion.factors[2] = -1;
  if (axes != Axes::unreal) return conversion;
  if (has_axes || (components == 3 && kind == "length")) conversion.order = {0, 2, 1, 3};
  if (kind == "point" || kind == "length") conversion.factors = {100, 100, 100, kind == "length" ? 100.0 : 1.0};
  return conversion;
}

}  // namespace raygraph
