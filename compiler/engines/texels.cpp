#include "compiler/engines/texels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

namespace raygraph {
namespace {

Pixels pixels_of(const Core::Image& image) {
  std::optional<Pixels> pixels = Pixels::decode(image.bytes);
  if (!pixels) throw std::runtime_error("the pixels of the image " + image.identifier + " are damaged");
  return std::move(*pixels);
}

}  // namespace

template <typename Visit>
void Texels::each_texel(Visit visit) const {
  std::vector<float> line(std::size_t{4} * stack_.width);
  for (int row = 0; row < stack_.height * stack_.slices; ++row) {
    pixels_.read(stack_.start_of(row), line);
    for (std::size_t at = 0; at < line.size(); at += 4) visit(std::span<const float>(line).subspan(at, 4));
  }
}

Texels::Texels(const Core::Image& image)
    : pixels_(pixels_of(image)),
      stack_(pixels_.width(), pixels_.height(), image.is_3d ? image.tiles.at(0) : 1,
             image.is_3d ? image.tiles.at(1) : 1) {
  size = {stack_.width, stack_.height};
  if (image.is_3d) size.push_back(stack_.slices);
  const auto needs_more_bits = [](float level) { return std::abs(level * 255 - std::round(level * 255)) > 1e-3F; };
  each_texel([&](std::span<const float> rgba) {
    is_float = is_float || (pixels_.has_16_bits() && std::ranges::any_of(rgba, needs_more_bits));
    channels = std::max<std::size_t>(channels, rgba[3] != 1 ? 4 : rgba[0] != rgba[1] || rgba[0] != rgba[2] ? 3 : 1);
  });
}

std::string Texels::bytes(std::size_t count) const {
  std::string packed;
  each_texel([&](std::span<const float> rgba) {
    for (const float level : rgba.first(count)) {
      const auto bits =
          is_float ? std::bit_cast<std::uint32_t>(level) : static_cast<std::uint32_t>(std::lround(level * 255));
      for (unsigned shift = 0; shift < (is_float ? 32U : 8U); shift += 8) packed += static_cast<char>(bits >> shift);
    }
  });
  return packed;
}

}  // namespace raygraph
