#include "runtime/device/tiler.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace raygraph::testing {
namespace {

constexpr Size full_hd{1920, 1080};

/// A made-up GPU on which the top half of a picture, the sky, is free.
struct FakeGpu {
  double ground_ms = 0;
  int draws = 0;
  double longest_ms = 0;
  std::size_t pixels = 0;

  void draw(Tiler& tiler, Size size = full_hd) {
    *this = {ground_ms};
    tiler.cover(size, [this](const Tile& tile) {
      const int rows = std::clamp(tile.y + tile.size.height - full_hd.height / 2, 0, tile.size.height);
      const double ms = 1 + ground_ms * rows * tile.size.width * 2 / static_cast<double>(full_hd.area());
      ++draws;
      pixels += tile.size.area();
      longest_ms = std::max(longest_ms, ms);
      return ms;
    });
    EXPECT_EQ(pixels, size.area());
  }
};

TEST(Tiler, KeepsEveryDrawOfASlowPictureShort) {
  Tiler tiler(500);
  FakeGpu gpu{15000};
  for (int frame = 0; frame < 3; ++frame) {
    gpu.draw(tiler);
    EXPECT_LT(gpu.longest_ms, frame == 0 ? 1000 : 500);
    EXPECT_LT(gpu.draws, 150);
  }
}

TEST(Tiler, DrawsAQuickPictureWholeOnceItKnows) {
  Tiler tiler(500);
  FakeGpu gpu{20};
  gpu.draw(tiler);
  EXPECT_GT(gpu.draws, 1);
  gpu.draw(tiler, {5, 1});  // As the question for a frame program's camera does.
  gpu.draw(tiler);
  EXPECT_EQ(gpu.draws, 1);

  tiler.forget();
  gpu.draw(tiler);
  EXPECT_GT(gpu.draws, 1);
}

TEST(Tiler, SplitsAgainWhenThePictureSlowsDown) {
  Tiler tiler(500);
  FakeGpu gpu{20};
  gpu.draw(tiler);
  gpu.ground_ms = 900;
  gpu.draw(tiler);
  gpu.draw(tiler);
  EXPECT_LT(gpu.longest_ms, 500);
}

}  // namespace
}  // namespace raygraph::testing
