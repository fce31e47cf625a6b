// 8-bit pictures, their PNG form, and how far two of them are apart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raygraph {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] constexpr std::size_t area() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  bool operator==(const Size&) const = default;
};

/// The longest side of a picture, on any device.
inline constexpr int max_picture_side = 16384;

struct Picture {
  static constexpr int channels = 4;

  Size size;
  std::vector<std::uint8_t> rgba;  ///< Top row first.
};

/// The bytes of an RGBA PNG file.
std::string encode_png(const Picture& picture);

/// None if the bytes are not a PNG file.
std::optional<Picture> decode_png(std::string_view bytes);

/// Figures over each pixel's largest difference in red, green or blue.
struct Difference {
  double mean = 0;           ///< Of the difference less 1, not below 0: rounding alone counts for nothing.
  double share_over_24 = 0;  ///< Of the pixels, from 0 to 1.
  int blocks_over_12 = 0;    ///< 3x3 blocks, overlapping ones too, with all nine pixels over 12.
  double rms = 0;            ///< The root mean square, of red, green and blue each by itself.
};

/// Throws `std::invalid_argument` if the sizes differ.
Difference compare(const Picture& a, const Picture& b);

/// `a` in dim grey, with differences over 1 in blue, over 12 in yellow and over 24 in red.
Picture difference_picture(const Picture& a, const Picture& b);

}  // namespace raygraph
