#include "compiler/bundle/image.hpp"

#include <stb_image.h>

#include <algorithm>
#include <climits>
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

}  // namespace raygraph
