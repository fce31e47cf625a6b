#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "compiler/bundle/image.hpp"
#include "raygraph/picture.hpp"

namespace raygraph {

std::string encode_png(const Picture& picture) {
  std::string bytes;
  const auto append = [](void* to, void* data, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<std::size_t>(count));
  };
  const auto [width, height] = picture.size;
  if (stbi_write_png_to_func(append, &bytes, width, height, Picture::channels, picture.rgba.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return bytes;
}

std::optional<Picture> decode_png(std::string_view bytes) {
  const std::optional<ImageHeader> header = read_image_header(bytes);
  if (!header || header->ending != "png") return std::nullopt;
  const std::optional<Pixels> pixels = Pixels::decode(bytes);
  if (!pixels) return std::nullopt;
  Picture picture{{pixels->width(), pixels->height()}};
  picture.rgba.resize(picture.size.area() * Picture::channels);
  std::vector<float> row(std::size_t{Picture::channels} * pixels->width());
  for (std::size_t start = 0; start < picture.rgba.size(); start += row.size()) {
    pixels->read(start / Picture::channels, row);
    std::ranges::transform(row, &picture.rgba[start],
                           [](float level) { return static_cast<std::uint8_t>(std::lround(level * UINT8_MAX)); });
  }
  return picture;
}

}  // namespace raygraph
