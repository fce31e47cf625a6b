#include "runtime/device/textures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "compiler/bundle/image.hpp"

namespace raygraph {
namespace {

/// For a level from 0 to 1. The scale moves a float's exponent to a half's, for the smallest numbers too.
std::uint16_t to_half(float level) {
  constexpr unsigned dropped_bits = 13;
  return static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(level * 0x1p-112F) + (1U << (dropped_bits - 1))) >>
                                    dropped_bits);
}

}  // namespace

void require_fit(Size size, const DeviceInfo& device) {
  if (std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= device.max_side) return;
  throw DeviceError(fmt::format("{} takes sizes from 1 to {} a side, not {}x{}", device.name, device.max_side,
                                size.width, size.height));
}

void require_tiles(const Texture& texture, std::string_view name, double columns, double rows) {
  const std::string problem = sheet_problem(texture.width, texture.height, columns, rows);
  if (!problem.empty()) throw BundleError(fmt::format("{} {}", name, problem));
}

void upload_data(Pipeline& pipeline, std::size_t index, const Texture& texture, std::string_view texels,
                 const DeviceInfo& device) {
  const Size size{texture.width, texture.height};
  if (texels.size() != size.area() * sizeof(LinearFrame::Texel)) {
    throw BundleError(fmt::format("{} does not hold {}x{} texels", texture.file, size.width, size.height));
  }
  require_fit(size, device);
  pipeline.upload(index, {size, std::as_bytes(std::span(texels))});
}

Texture upload_image(Pipeline& pipeline, std::size_t index, Texture texture, std::string_view bytes,
                     const DeviceInfo& device) {
  std::optional<DecodedImage> image = decode_image(bytes);
  if (!image) {
    throw BundleError(
        fmt::format("{} is not a PNG or JPEG file of at most {} pixels a side", texture.file, max_image_side));
  }
  texture.width = image->width;
  texture.height = image->height;
  if (texture.is_3d() || !texture.tiles.empty()) {
    if (texture.tiles.size() != 2) throw BundleError(texture.file + " needs two numbers of tiles: columns and rows");
    require_tiles(texture, texture.file, texture.tiles[0], texture.tiles[1]);
  }
  Texels texels{{texture.width, texture.height}};
  if (texture.is_3d()) {
    texels.size = {texture.width / texture.tiles[0], texture.height / texture.tiles[1]};
    texels.slices = texture.tiles[0] * texture.tiles[1];
    if (std::max({texels.size.width, texels.size.height, texels.slices}) > device.max_side_3d) {
      throw DeviceError(fmt::format("{} takes 3D textures of up to {} a side, not {}x{}x{}", device.name,
                                    device.max_side_3d, texels.size.width, texels.size.height, texels.slices));
    }
    image = stack_tiles(*image, texture.tiles[0], texture.tiles[1]);
  }
  require_fit(texels.size, device);
  std::vector<std::uint16_t> halves;
  texels.bytes = std::as_bytes(std::span(image->rgba));
  if (format_of(texture) == TexelFormat::rgba16f) {
    halves.resize(image->rgba.size());
    std::ranges::transform(image->rgba, halves.begin(), to_half);
    texels.bytes = std::as_bytes(std::span(halves));
  }
  pipeline.upload(index, texels);
  return texture;
}

}  // namespace raygraph
