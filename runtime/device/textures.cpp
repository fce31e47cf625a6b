#include "runtime/device/textures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "compiler/bundle/image.hpp"

namespace raygraph {
namespace {

/// For a level from 0 to 1. The scale moves a float's exponent to a half's, for the smallest numbers too.
std::uint16_t to_half(float level) {
  constexpr unsigned dropped_bits = 13;
  return static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(level * 0x1p-112F) + (1U << (dropped_bits - 1))) >>
                                    dropped_bits);
}

std::uint8_t to_byte(float level) { return static_cast<std::uint8_t>(std::lrint(level * UINT8_MAX)); }

constexpr std::size_t channels = 4;

/// An image that is widened to floats a row at a time, since all of them at once can take 16 times its size.
struct Rows {
  Size size;
  std::function<void(int y, std::span<float> rgba)> read;
};

template <typename Level>
std::vector<std::byte> pack(const Rows& image, const auto& convert) {
  std::vector<float> row(image.size.width * channels);
  std::vector<Level> levels(row.size());
  const std::span<const std::byte> row_bytes = std::as_bytes(std::span(levels));
  std::vector<std::byte> bytes;
  bytes.reserve(row_bytes.size() * image.size.height);
  for (int y = 0; y < image.size.height; ++y) {
    image.read(y, row);
    std::ranges::transform(row, levels.begin(), convert);
    bytes.insert(bytes.end(), row_bytes.begin(), row_bytes.end());
  }
  return bytes;
}

std::vector<std::byte> pack(const Rows& image, TexelFormat format) {
  if (format == TexelFormat::rgba8) return pack<std::uint8_t>(image, to_byte);
  return format == TexelFormat::rgba16f ? pack<std::uint16_t>(image, to_half) : pack<float>(image, std::identity());
}

/// A filtered texture has half floats: every device can filter those, and Mesa blends bytes in coarse steps.
TexelFormat format_for(const Pixels& pixels, const Sampler& sampler) {
  if (sampler.filter != Sampler::Filter::nearest) return TexelFormat::rgba16f;
  return pixels.has_16_bits() ? TexelFormat::rgba32f : TexelFormat::rgba8;
}

/// Halves an image by linear sampling, as a driver does.
Rows next_mipmap(const Rows& image) {
  struct Tap {
    int first;
    int second;
    float share;
  };
  const auto tap = [](int place, int length, int from_length) {
    const double centre = (place + 0.5) * from_length / length - 0.5;
    const auto first = static_cast<int>(centre);
    return Tap{first, std::min(first + 1, from_length - 1), static_cast<float>(centre - first)};
  };
  const Size size = mipmap_size(image.size, 1);
  std::vector<float> upper(image.size.width * channels);
  std::vector<float> lower(upper.size());
  std::vector<float> half;
  half.reserve(size.area() * channels);
  for (int y = 0; y < size.height; ++y) {
    const Tap down = tap(y, size.height, image.size.height);
    image.read(down.first, upper);
    image.read(down.second, lower);
    for (int x = 0; x < size.width; ++x) {
      const Tap across = tap(x, size.width, image.size.width);
      for (std::size_t channel = 0; channel < channels; ++channel) {
        const auto in = [&](const std::vector<float>& row) {
          return std::lerp(row[across.first * channels + channel], row[across.second * channels + channel],
                           across.share);
        };
        half.push_back(std::lerp(in(upper), in(lower), down.share));
      }
    }
  }
  return {size, [all = std::move(half)](int y, std::span<float> rgba) {
            std::copy_n(&all[y * rgba.size()], rgba.size(), rgba.begin());
          }};
}

/// The levels of a texture, the whole image first. A 3D texture's slices follow one another.
std::vector<std::vector<std::byte>> pack_levels(Pixels pixels, const TileStack& stack, TexelFormat format,
                                                bool is_flipped, bool has_mipmaps) {
  const int height = stack.height * stack.slices;
  Rows image{{stack.width, height}, [&, sheet = std::move(pixels)](int y, std::span<float> rgba) {
               sheet.read(stack.start_of(is_flipped ? height - 1 - y : y), rgba);
             }};
  std::vector<std::vector<std::byte>> levels;
  levels.push_back(pack(image, format));
  while (has_mipmaps && image.size.area() > 1) {
    image = next_mipmap(image);
    levels.push_back(pack(image, format));
  }
  return levels;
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
  std::optional<Pixels> image = Pixels::decode(bytes);
  if (!image) {
    throw BundleError(
        fmt::format("{} is not a PNG or JPEG file of at most {} pixels a side", texture.file, max_image_side));
  }
  texture.width = image->width();
  texture.height = image->height();
  if (texture.is_3d() || !texture.tiles.empty()) {
    if (texture.tiles.size() != 2) throw BundleError(texture.file + " needs two numbers of tiles: columns and rows");
    require_tiles(texture, texture.file, texture.tiles[0], texture.tiles[1]);
  }
  const std::vector<int> tiles = texture.is_3d() ? texture.tiles : std::vector{1, 1};
  const TileStack stack(texture.width, texture.height, tiles[0], tiles[1]);
  if (texture.is_3d() && std::max({stack.width, stack.height, stack.slices}) > device.max_side_3d) {
    throw DeviceError(fmt::format("{} takes 3D textures of up to {} a side, not {}x{}x{}", device.name,
                                  device.max_side_3d, stack.width, stack.height, stack.slices));
  }
  const Sampler sampler = Sampler::named(texture.sampler);
  Texels texels{.size = {stack.width, stack.height}, .format = format_for(*image, sampler), .slices = stack.slices};
  require_fit(texels.size, device);
  const auto levels = pack_levels(std::move(*image), stack, texels.format, sampler.is_flipped,
                                  sampler.filter == Sampler::Filter::mipmap && !texture.is_3d());
  texels.bytes = levels.front();
  texels.mipmaps.assign(levels.begin() + 1, levels.end());
  pipeline.upload(index, texels);
  return texture;
}

}  // namespace raygraph
