#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <memory>
#include <new>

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
  // stb would take a dozen other formats too, lossy ones among them.
  if (!bytes.starts_with("\x89PNG") || bytes.size() > INT_MAX) return std::nullopt;
  Size size;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()), &size.width,
                            &size.height, nullptr, Picture::channels),
      stbi_image_free);
  if (!pixels) return std::nullopt;
  return Picture{size, {pixels.get(), pixels.get() + size.area() * Picture::channels}};
}

}  // namespace raygraph
