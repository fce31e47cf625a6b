// The pictures that graphs sample and bundles carry: PNG and JPEG files.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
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

/// None if the bytes do not start a PNG or JPEG file of at most `max_image_side` a side.
std::optional<ImageHeader> read_image_header(std::string_view bytes);

/// An image's pixels with its file's own channels and depth, so that a grey 8-bit one takes a byte each.
class Pixels {
 public:
  /// None if the header is refused or the pixels are damaged.
  static std::optional<Pixels> decode(std::string_view bytes);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] bool has_16_bits() const { return has_16_bits_; }

  /// Fills `rgba` from the pixel of this index on, counting along the rows from the top left. Levels go from 0 to 1 as
  /// stored, with no change of gamma.
  void read(std::size_t first, std::span<float> rgba) const;

 private:
  int width_ = 0;
  int height_ = 0;
  int channels_ = 0;
  bool has_16_bits_ = false;
  std::shared_ptr<void> levels_;
};

/// A sheet's tiles as one column, row by row from the top left: the texels of a 3D texture. The sheet must fit.
struct TileStack {
  TileStack(int sheet_width, int sheet_height, int across, int down)
      : width(sheet_width / across), height(sheet_height / down), slices(across * down), columns(across) {}

  /// The sheet's pixel at which a row of the whole column starts.
  [[nodiscard]] std::size_t start_of(int row) const;

  int width;
  int height;  ///< Of one tile.
  int slices;
  int columns;
};

/// Why a sheet of this size cannot be cut into these tiles, to follow its name; empty if it can.
std::string sheet_problem(int width, int height, double columns, double rows);

/// The most that a channel changes over a tile's width, over its height and through all the slices, at the rate
/// between two neighbours. If the stack repeats, opposite sides are neighbours too.
std::array<double, 3> steepest_changes(const Pixels& sheet, int columns, int rows, bool repeats);

}  // namespace raygraph
