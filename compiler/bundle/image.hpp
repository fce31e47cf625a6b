// The pictures that graphs sample and bundles carry: PNG and JPEG files.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raygraph {

inline constexpr int max_image_side = 16384;

struct ImageHeader {
  int width = 0;
  int height = 0;
  std::string_view ending;  ///< `png` or `jpg`.
};

struct DecodedImage {
  int width = 0;
  int height = 0;
  std::vector<float> rgba;  ///< From 0 to 1 as stored, with no change of gamma. Top row first.
};

/// None if the bytes do not start a PNG or JPEG file of at most `max_image_side` a side.
std::optional<ImageHeader> read_image_header(std::string_view bytes);

/// None if the header is refused or the pixels are damaged.
std::optional<DecodedImage> decode_image(std::string_view bytes);

/// Why a sheet of this size cannot be cut into these tiles, to follow its name; empty if it can.
std::string sheet_problem(int width, int height, double columns, double rows);

/// A sheet's tiles as one column, row by row from the top left: the texels of a 3D texture. The sheet must fit.
DecodedImage stack_tiles(const DecodedImage& sheet, int columns, int rows);

}  // namespace raygraph
