#include "runtime/device/tiler.hpp"

#include <algorithm>

namespace raygraph {
namespace {

/// Tiles start at multiples of this, so they split no work group and no quad of fragments.
constexpr int grain = 32;
constexpr int least_height = 128;
/// Fewer pixels than this take a GPU no less time.
constexpr double least_area = grain * least_height;
/// While nothing is known. An empty sky says nothing of the ground below it, so quick tiles must not grow for ever.
constexpr double most_blind_area = 512 * least_height;
constexpr double most_growth = 4;

int whole_grains(double length, int least) {
  return std::max(static_cast<int>(std::min<double>(length, max_picture_side)) / grain * grain, least);
}

}  // namespace

void Tiler::cover(Size size, const DrawTile& draw) {
  const auto area = static_cast<double>(size.area());
  if (area <= least_area) {
    draw({.size = size});  // Its time is mostly waiting, so nothing is learnt.
  } else if (last_ && last_->mean * area < longest_ms_) {
    const double cost = draw({.size = size}) / area;
    last_ = {cost, cost};
  } else {
    last_ = cover_in_tiles(size, draw);
  }
}

Tiler::Cost Tiler::cover_in_tiles(Size size, const DrawTile& draw) const {
  // Half the limit, since the next tile may be dearer than any so far.
  const auto affordable = [this](double cost) { return std::max(longest_ms_ / 2 / std::max(cost, 1e-12), least_area); };
  const double most_area = last_ ? affordable(last_->worst) : most_blind_area;
  double area = least_area;
  Cost cost;
  for (int y = 0; y < size.height;) {
    const int height = whole_grains(area / size.width, least_height);
    for (int x = 0; x < size.width;) {
      const int width = whole_grains(area / height, grain);
      const Tile tile{x, y, {std::min(width, size.width - x), std::min(height, size.height - y)}};
      const double ms = draw(tile);
      // A sliver at the edge cannot fill the device, so its pixels look dearer than they are.
      const double tile_cost = ms / std::max(static_cast<double>(tile.size.area()), area / 2);
      cost.mean += ms / static_cast<double>(size.area());
      // The first tile is too small to tell by, and may wait for the driver to compile.
      if (x > 0 || y > 0) cost.worst = std::max(cost.worst, tile_cost);
      area = std::min({affordable(tile_cost), area * most_growth, most_area});
      x += width;
    }
    y += height;
  }
  return cost;
}

}  // namespace raygraph
