#include "compiler/bundle/image.hpp"

#include <gmock/gmock.h>
#include <stb_image_write.h>

#include <array>
#include <cstdint>
#include <string>

#include "raygraph/picture.hpp"

namespace raygraph {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::FloatEq;
using ::testing::FloatNear;

enum class Colours : char { grey = 0, palette = 3, grey_alpha = 4 };

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U), static_cast<char>(number >> 8U),
          static_cast<char>(number)};
}

/// stb does not read checksums.
std::string chunk(const std::string& type, const std::string& data) {
  return big_endian(data.size()) + type + data + big_endian(0);
}

/// One row, in a stored deflate block: stb's writer has only 8-bit channels and no palette.
std::string png_row(std::size_t width, char depth, Colours colours, const std::string& row,
                    const std::string& more_chunks = "") {
  const std::size_t size = row.size() + 1;
  const std::string lengths = {static_cast<char>(size), static_cast<char>(size >> 8U), static_cast<char>(~size),
                               static_cast<char>(~size >> 8U)};
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR", big_endian(width) + big_endian(1) + depth + static_cast<char>(colours) + "\0\0\0"s) +
         more_chunks + chunk("IDAT", "\x78\x01\x01" + lengths + '\0' + row + big_endian(0)) + chunk("IEND", "");
}

std::vector<float> levels(const std::string& bytes) {
  const std::optional<Pixels> pixels = Pixels::decode(bytes);
  std::vector<float> rgba(pixels ? 4 * pixels->width() * pixels->height() : 0);
  if (pixels) pixels->read(0, rgba);
  return rgba;
}

TEST(Image, GreyFillsThreeChannelsWithNoChangeOfGamma) {
  EXPECT_THAT(levels(png_row(1, 8, Colours::grey, "\x33")), ElementsAre(0.2F, 0.2F, 0.2F, 1));
}

TEST(Image, KeepsSixteenBitsAndAlpha) {
  const auto level = FloatEq(0x1234 / 65535.0F);
  EXPECT_THAT(levels(png_row(1, 16, Colours::grey_alpha, "\x12\x34\x00\x01"s)),
              ElementsAre(level, level, level, FloatEq(1 / 65535.0F)));
}

TEST(Image, LooksUpAPalette) {
  const std::string tables = chunk("PLTE", "\xff\0\0\0\0\xff"s) + chunk("tRNS", "\xff\x33");
  EXPECT_THAT(levels(png_row(2, 8, Colours::palette, "\x01\x00"s, tables)), ElementsAre(0, 0, 1, 0.2F, 1, 0, 0, 1));
}

TEST(Image, GivesAGreyThatIsMarkedAsClearNoAlpha) {
  EXPECT_THAT(levels(png_row(2, 8, Colours::grey, "\x33\xff", chunk("tRNS", "\0\x33"s))),
              ElementsAre(0.2F, 0.2F, 0.2F, 0, 1, 1, 1, 1));
}

TEST(Image, FindsTheSteepestChangeAlongEachAxisOfItsTiles) {
  // Three tiles of 3x2 pixels, side by side. The grey rises by 1 across, 10 down and 50 from tile to tile.
  Picture sheet{{9, 2}};
  for (int pixel = 0; pixel < 18; ++pixel) {
    sheet.rgba.insert(sheet.rgba.end(), 4, static_cast<std::uint8_t>(pixel % 3 + pixel / 9 * 10 + pixel % 9 / 3 * 50));
  }
  const Pixels pixels = Pixels::decode(encode_png(sheet)).value();
  const auto level = [](double levels) { return ::testing::DoubleNear(levels / 255, 1e-6); };
  EXPECT_THAT(steepest_changes(pixels, 3, 1, false), ElementsAre(level(1 * 3), level(10 * 2), level(50 * 3)));
  EXPECT_THAT(steepest_changes(pixels, 3, 1, true), ElementsAre(level(2 * 3), level(10 * 2), level(100 * 3)));
}

TEST(Image, ReadsJpeg) {
  std::string bytes;
  const auto append = [](void* to, void* data, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<std::size_t>(count));
  };
  const std::array<std::uint8_t, 3> orange = {255, 102, 0};
  ASSERT_NE(stbi_write_jpg_to_func(append, &bytes, 1, 1, 3, orange.data(), 100), 0);
  EXPECT_EQ(read_image_header(bytes).value_or(ImageHeader{}).ending, "jpg");
  EXPECT_THAT(levels(bytes), ElementsAre(FloatNear(1, 0.02F), FloatNear(0.4F, 0.02F), FloatNear(0, 0.02F), 1));
}

TEST(Image, RefusesWhatIsTooLargeDamagedOrOfAnotherFormat) {
  const auto row = [](std::size_t width) { return png_row(width, 8, Colours::grey, std::string(width, 'a')); };
  EXPECT_TRUE(Pixels::decode(row(max_image_side)));
  EXPECT_FALSE(read_image_header(row(max_image_side + 1)));
  EXPECT_FALSE(Pixels::decode(row(100).substr(0, 60)));
  EXPECT_FALSE(Pixels::decode("P6 1 1 255 abc"));
}

}  // namespace
}  // namespace raygraph
