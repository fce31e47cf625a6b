#include <cmath>

#include "raygraph/picture.hpp"

#include <gmock/gmock.h>

namespace raygraph {
namespace {

using ::testing::ElementsAre;

Picture black(Size size) { return {size, std::vector<std::uint8_t>(size.area() * Picture::channels)}; }

/// Black, but for these values of green.
Picture greens(int width, const std::vector<std::uint8_t>& values) {
  Picture picture = black({width, static_cast<int>(values.size()) / width});
  for (std::size_t i = 0; i < values.size(); ++i) picture.rgba[i * Picture::channels + 1] = values[i];
  return picture;
}

Difference from_black(const Picture& picture) { return compare(black(picture.size), picture); }

TEST(Compare, TakesTheLargestColourChannelAndIgnoresAlpha) {
  const Picture a{{2, 1}, {10, 50, 90, 255, 7, 7, 7, 255}};
  const Picture b{{2, 1}, {15, 47, 60, 255, 7, 7, 7, 0}};
  EXPECT_EQ(compare(a, b).mean, 29.0 / 2);
  EXPECT_EQ(compare(b, a).mean, 29.0 / 2);
}

TEST(Compare, ForgivesOneLevelAndCountsWhatIsOver24) {
  const Difference difference = from_black(greens(4, {0, 1, 2, 24, 25, 255, 1, 0}));
  EXPECT_DOUBLE_EQ(difference.rms, std::sqrt((1 + 4 + 24 * 24 + 25 * 25 + 255 * 255 + 1) / 24.0));
  EXPECT_EQ(difference.mean, (1 + 23 + 24 + 254) / 8.0);
  EXPECT_EQ(difference.share_over_24, 2 / 8.0);
}

TEST(Compare, CountsOnlyWholeBlocksOver12) {
  EXPECT_EQ(from_black(greens(3, {13, 13, 13, 13, 13, 13, 13, 13, 13})).blocks_over_12, 1);
  EXPECT_EQ(from_black(greens(3, {99, 99, 99, 99, 12, 99, 99, 99, 99})).blocks_over_12, 0);
  EXPECT_EQ(from_black(greens(5, std::vector<std::uint8_t>(20, 13))).blocks_over_12, 3 * 2);
  EXPECT_EQ(from_black(greens(2, std::vector<std::uint8_t>(20, 13))).blocks_over_12, 0) << "no block wraps round";
}

TEST(Compare, RefusesDifferentSizes) { EXPECT_THROW(compare(black({2, 3}), black({3, 2})), std::invalid_argument); }

TEST(DifferencePicture, ColoursEachBand) {
  EXPECT_THAT(difference_picture(greens(4, {90, 0, 0, 0}), greens(4, {91, 2, 13, 25})).rgba,
              ElementsAre(30, 30, 30, 255, 0, 96, 255, 255, 255, 255, 0, 255, 255, 0, 0, 255));
}

TEST(Png, ReadsBackWhatItWrote) {
  const Picture picture = greens(3, {1, 2, 3, 4, 5, 6});
  const Picture read = decode_png(encode_png(picture)).value_or(Picture{});
  EXPECT_EQ(read.size, picture.size);
  EXPECT_EQ(read.rgba, picture.rgba);
}

TEST(Png, RefusesOtherBytes) {
  EXPECT_FALSE(decode_png(""));
  EXPECT_FALSE(decode_png("P6 1 1 255 abc"));
  EXPECT_FALSE(decode_png(encode_png(black({8, 8})).substr(0, 40)));
}

}  // namespace
}  // namespace raygraph
