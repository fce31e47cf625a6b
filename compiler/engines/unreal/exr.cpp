#include "compiler/engines/unreal/exr.hpp"

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace raygraph::unreal {
namespace {

std::string words(std::initializer_list<std::uint32_t> values) {
  std::string bytes;
  for (const std::uint32_t value : values) {
    for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift & 0xffU);
  }
  return bytes;
}

std::string attribute(const std::string& name, const std::string& type, const std::string& value) {
  return name + '\0' + type + '\0' + words({static_cast<std::uint32_t>(value.size())}) + value;
}

}  // namespace

std::string exr_file(std::string_view texels, int width, int height) {
  constexpr std::uint32_t magic = 20000630;
  constexpr std::uint32_t float_channel = 2;
  const auto columns = static_cast<std::uint32_t>(width);
  const auto rows = static_cast<std::uint32_t>(height);
  std::string channels;
  for (const char name : {'A', 'B', 'G', 'R'}) channels += std::string{name, '\0'} + words({float_channel, 0, 1, 1});
  const std::string window = words({0, 0, columns - 1, rows - 1});
  const std::string one = words({std::bit_cast<std::uint32_t>(1.0F)});
  const std::string zero(1, '\0');
  std::string file = words({magic, 2}) + attribute("channels", "chlist", channels + zero) +
                     attribute("compression", "compression", zero) + attribute("dataWindow", "box2i", window) +
                     attribute("displayWindow", "box2i", window) + attribute("lineOrder", "lineOrder", zero) +
                     attribute("pixelAspectRatio", "float", one) +
                     attribute("screenWindowCenter", "v2f", words({0, 0})) +
                     attribute("screenWindowWidth", "float", one) + zero;
  const std::uint32_t row_size = 16 * columns;
  const std::uint32_t first_row = static_cast<std::uint32_t>(file.size()) + 8 * rows;
  for (std::uint32_t y = 0; y < rows; ++y) file += words({first_row + y * (8 + row_size), 0});
  for (std::uint32_t y = 0; y < rows; ++y) {
    file += words({y, row_size});
    for (const std::size_t channel : {3U, 2U, 1U, 0U}) {
      for (std::size_t x = 0; x < columns; ++x)
        file += texels.substr(std::size_t{y} * row_size + 16 * x + 4 * channel, 4);
    }
  }
  return file;
}

}  // namespace raygraph::unreal
