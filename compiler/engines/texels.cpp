#include "compiler/engines/texels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "compiler/bundle/image.hpp"

namespace raygraph {

std::string Texels::bytes(std::size_t channels) const {
  std::string packed;
  for (std::size_t i = 0; i < rgba.size(); ++i) {
    if (i % 4 >= channels) continue;
    const auto bits =
        is_float ? std::bit_cast<std::uint32_t>(rgba[i]) : static_cast<std::uint32_t>(std::lround(rgba[i] * 255));
    for (unsigned shift = 0; shift < (is_float ? 32U : 8U); shift += 8) packed += static_cast<char>(bits >> shift);
  }
  return packed;
}

Texels texels_of(const Core::Image& image) {
  std::optional<DecodedImage> decoded = decode_image(image.bytes);
  if (!decoded) throw std::runtime_error("the pixels of the image " + image.identifier + " are damaged");
  std::vector<int> size{decoded->width, decoded->height};
  if (image.is_3d) {
    const int columns = image.tiles.at(0);
    const int rows = image.tiles.at(1);
    size = {decoded->width / columns, decoded->height / rows, columns * rows};
    decoded = stack_tiles(*decoded, columns, rows);
  }
  const bool is_float = std::ranges::any_of(
      decoded->rgba, [](float value) { return std::abs(value * 255 - std::round(value * 255)) > 1e-3F; });
  return {std::move(size), std::move(decoded->rgba), is_float};
}

}  // namespace raygraph
