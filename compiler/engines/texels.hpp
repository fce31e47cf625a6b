// An image's raw texels, for engines whose importers would turn it over, scale it or cut its depth.
#pragma once

#include <string>
#include <vector>

#include "compiler/emit/core.hpp"

namespace raygraph {

struct Texels {
  std::vector<int> size;    ///< Width and height, and for a 3D texture its depth.
  std::vector<float> rgba;  ///< From the top row of the first slice.
  bool is_float = false;    ///< Whether 8 bits a channel would lose something.

  /// The first `channels` of each texel: a byte each, or a little-endian float.
  [[nodiscard]] std::string bytes(std::size_t channels = 4) const;
};

/// Throws `std::runtime_error` if the pixels are damaged.
Texels texels_of(const Core::Image& image);

}  // namespace raygraph
