// Splits a picture so that no one draw is long enough for a GPU's watchdog to reset it.
#pragma once

#include <functional>
#include <optional>

#include "runtime/device/backend.hpp"

namespace raygraph {

/// Learns from each picture how to split the next. It draws a quick one whole, once it knows it to be quick.
class Tiler {
 public:
  /// Draws a tile, and gives the milliseconds that it took.
  using DrawTile = std::function<double(const Tile&)>;

  explicit Tiler(double longest_ms) : longest_ms_(longest_ms) {}

  /// Draws every pixel once, starting at 0, 0.
  void cover(Size size, const DrawTile& draw);

  /// For when the scene has changed.
  void forget() { last_.reset(); }

 private:
  /// Milliseconds a pixel.
  struct Cost {
    double mean = 0;
    double worst = 0;  ///< In any tile.
  };

  Cost cover_in_tiles(Size size, const DrawTile& draw) const;

  double longest_ms_;
  std::optional<Cost> last_;
};

}  // namespace raygraph
