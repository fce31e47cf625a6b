#include <fmt/format.h>

#include "compiler/engines/base64.hpp"
#include "compiler/engines/texels.hpp"
#include "compiler/engines/three/script.hpp"

namespace raygraph::three {
namespace {

/// Up to here an image is stored as texels, which need no `await`. A larger one stays a file, which is smaller.
constexpr int most_plain_texels = 256 * 256;

std::string of_texels(const std::vector<int>& size, std::size_t channels, bool is_float, bool is_filtered,
                      std::string_view bytes) {
  return fmt::format("textureOfTexels({{ size: [{}], channels: {}, isFloat: {}, isFiltered: {} }}, '{}')",
                     fmt::join(size, ", "), channels, is_float, is_filtered, base64(bytes));
}

std::string image_expression(const Core::Image& image) {
  const Texels texels(image);
  // A browser would cut 16 bits to 8, and would turn a photograph as its Exif block says.
  const bool may_turn = image.bytes.find(std::string_view("Exif\0\0", 6)) != std::string::npos ||
                        image.bytes.find("eXIf") != std::string::npos;
  if (!image.is_3d && !texels.is_float && !may_turn && texels.size[0] * texels.size[1] > most_plain_texels) {
    return fmt::format("await textureOfFile({}, '{}')", image.is_filtered, base64(image.bytes));
  }
  return of_texels(texels.size, texels.channels, texels.is_float, image.is_filtered, texels.bytes(texels.channels));
}

}  // namespace

std::string sampler_items(const EngineGraph& graph) {
  std::string items;
  for (const EngineTexture& texture : graph.textures) {
    const Core::Image* image = texture.image;
    items += fmt::format("    {{ parameter: {}, isFiltered: {}, texture: {} }},\n",
                         js_string(image != nullptr ? image->parameter : ""), image != nullptr && image->is_filtered,
                         image != nullptr ? image_expression(*image)
                                          : of_texels({texture.width, texture.height}, 4, true, false, texture.bytes));
  }
  return items;
}

}  // namespace raygraph::three
