#include "runtime/device/textures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>

#include "compiler/bundle/image.hpp"

namespace raygraph {
namespace {

/// For a level from 0 to 1. The scale moves a float's exponent to a half's, for the smallest numbers too.
std::uint16_t to_half(float level) {
  constexpr unsigned dropped_bits = 13;
  return static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(level * 0x1p-112F) + (1U << (dropped_bits - 1))) >>
                                    dropped_bits);
}

constexpr std::size_t channels = 4;

/// Halves an image by linear sampling, as a driver does.
DecodedImage next_mipmap(const DecodedImage& image) {
  struct Tap {
    std::size_t first;
    std::size_t second;
    float share;
  };
  const auto tap = [](int place, int length, int from_length) {
    const double centre = (place + 0.5) * from_length / length - 0.5;
    const auto first = static_cast<std::size_t>(centre);
    return Tap{first, std::min<std::size_t>(first + 1, from_length - 1),
               static_cast<float>(centre - std::floor(centre))};
  };
  const Size size = mipmap_size({image.width, image.height}, 1);
  DecodedImage half{size.width, size.height};
  half.rgba.reserve(size.area() * channels);
  for (int y = 0; y < size.height; ++y) {
    const Tap down = tap(y, size.height, image.height);
    for (int x = 0; x < size.width; ++x) {
      const Tap across = tap(x, size.width, image.width);
      for (std::size_t channel = 0; channel < channels; ++channel) {
        const auto in_row = [&](std::size_t row) {
          const float* const start = &image.rgba[row * image.width * channels + channel];
          return std::lerp(start[across.first * channels], start[across.second * channels], across.share);
        };
        half.rgba.push_back(std::lerp(in_row(down.first), in_row(down.second), down.share));
      }
    }
  }
  return half;
}

}  // namespace

void require_fit(Size size, const DeviceInfo& device) {
  if (std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= device.max_side) return;
  throw DeviceError(fmt::format("{} takes sizes from 1 to {} a side, not {}x{}", device.name, device.max_side,
                                size.width, size.height));
}

void require_images(const Manifest& manifest) {
  for (const Texture& texture : manifest.textures) {
    if (!texture.is_image() || !texture.file.empty()) continue;
    throw BundleError(fmt::format("{0} reads {1}, which has no image; give it one with --channel {2}=FILE",
                                  manifest.name, texture.identifier,
                                  texture.identifier.substr(texture.identifier.find_last_not_of("0123") + 1)));
  }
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
  const Sampler sampler = Sampler::named(texture.sampler);
  if (sampler.is_flipped) flip_rows(image->rgba, image->height);
  std::deque<std::vector<std::uint16_t>> levels;
  const auto as_halves = [&levels](const DecodedImage& level) {
    std::vector<std::uint16_t>& halves = levels.emplace_back(level.rgba.size());
    std::ranges::transform(level.rgba, halves.begin(), to_half);
    return std::as_bytes(std::span(halves));
  };
  texels.bytes = format_of(texture) == TexelFormat::rgba16f ? as_halves(*image) : std::as_bytes(std::span(image->rgba));
  while (sampler.filter == Sampler::Filter::mipmap && !texture.is_3d() && image->rgba.size() > channels) {
    image = next_mipmap(*image);
    texels.mipmaps.push_back(as_halves(*image));
  }
  pipeline.upload(index, texels);
  return texture;
}

}  // namespace raygraph
