#include "compiler/bundle/image.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <memory>

namespace raygraph {
namespace {

constexpr int channels = 4;

const stbi_uc* start_of(std::string_view bytes) { return reinterpret_cast<const stbi_uc*>(bytes.data()); }

}  // namespace

std::optional<ImageHeader> read_image_header(std::string_view bytes) {
  // stb would take a dozen other formats too, which a user's renderer may not.
  const bool is_png = bytes.starts_with("\x89PNG");
  if ((!is_png && !bytes.starts_with("\xff\xd8\xff")) || bytes.size() > INT_MAX) return std::nullopt;
  ImageHeader header{.ending = is_png ? "png" : "jpg"};
  const auto length = static_cast<int>(bytes.size());
  if (stbi_info_from_memory(start_of(bytes), length, &header.width, &header.height, nullptr) == 0) return std::nullopt;
  if (std::max(header.width, header.height) > max_image_side) return std::nullopt;
  return header;
}

std::optional<DecodedImage> decode_image(std::string_view bytes) {
  if (!read_image_header(bytes)) return std::nullopt;
  DecodedImage image;
  const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> levels(
      stbi_load_16_from_memory(start_of(bytes), static_cast<int>(bytes.size()), &image.width, &image.height, nullptr,
                               channels),
      stbi_image_free);
  if (!levels) return std::nullopt;
  image.rgba.resize(static_cast<std::size_t>(image.width) * static_cast<std::size_t>(image.height) * channels);
  std::transform(levels.get(), levels.get() + image.rgba.size(), image.rgba.begin(),
                 [](stbi_us level) { return static_cast<float>(level) / USHRT_MAX; });
  return image;
}

std::string sheet_problem(int width, int height, double columns, double rows) {
  const auto divides = [](double count, int length) {
    return count >= 1 && count == std::floor(count) && std::fmod(length, count) == 0;
  };
  if (divides(columns, width) && divides(rows, height)) return {};
  return fmt::format("is {}x{} pixels, which does not divide into {}x{} tiles", width, height, columns, rows);
}

DecodedImage stack_tiles(const DecodedImage& sheet, int columns, int rows) {
  DecodedImage stack{sheet.width / columns, sheet.height * columns};
  stack.rgba.reserve(sheet.rgba.size());
  const std::ptrdiff_t line = std::ptrdiff_t{stack.width} * channels;
  const std::ptrdiff_t height = sheet.height / rows;
  for (int tile = 0; tile < columns * rows; ++tile) {
    for (std::ptrdiff_t y = 0; y < height; ++y) {
      const auto start = sheet.rgba.begin() + ((tile / columns * height + y) * columns + tile % columns) * line;
      stack.rgba.insert(stack.rgba.end(), start, start + line);
    }
  }
  return stack;
}

}  // namespace raygraph
