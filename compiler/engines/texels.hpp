// An image's raw texels, for engines whose importers would turn it over, scale it or cut its depth.
#pragma once

#include <string>
#include <vector>

#include "compiler/bundle/image.hpp"
#include "compiler/emit/core.hpp"

namespace raygraph {

class Texels {
 public:
  /// Throws `std::runtime_error` if the pixels are damaged.
  explicit Texels(const Core::Image& image);

  /// The first `count` channels of each texel, from the top row of the first slice: a byte each, or a little-endian
  /// float.
  [[nodiscard]] std::string bytes(std::size_t count = 4) const;

  std::vector<int> size;     ///< Width and height, and for a 3D texture its depth.
  bool is_float = false;     ///< Whether 8 bits a channel would lose something.
  std::size_t channels = 1;  ///< That differ: 1 for grey, 3 for opaque, or 4.

 private:
  template <typename Visit>
  void each_texel(Visit visit) const;

  Pixels pixels_;
  TileStack stack_;
};

}  // namespace raygraph
