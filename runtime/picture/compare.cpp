#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "raygraph/picture.hpp"

namespace raygraph {
namespace {

constexpr int rounding_difference = 1;
constexpr int visible_difference = 12;
constexpr int large_difference = 24;
constexpr int block_side = 3;

std::vector<std::uint8_t> pixel_differences(const Picture& a, const Picture& b) {
  if (a.size != b.size) throw std::invalid_argument("pictures of different sizes cannot be compared");
  std::vector<std::uint8_t> differences(a.size.area());
  for (std::size_t pixel = 0; pixel < differences.size(); ++pixel) {
    const auto channel = [&](std::size_t index) {
      const std::size_t at = pixel * Picture::channels + index;
      return std::abs(a.rgba[at] - b.rgba[at]);
    };
    differences[pixel] = static_cast<std::uint8_t>(std::max({channel(0), channel(1), channel(2)}));
  }
  return differences;
}

int count_visible_blocks(const std::vector<std::uint8_t>& differences, std::size_t width) {
  int blocks = 0;
  std::vector<int> run_down(width);  // Visible pixels in a column, ending at this row.
  for (std::size_t row = 0; row < differences.size(); row += width) {
    int run_across = 0;
    for (std::size_t x = 0; x < width; ++x) {
      run_down[x] = differences[row + x] > visible_difference ? run_down[x] + 1 : 0;
      run_across = run_down[x] >= block_side ? run_across + 1 : 0;
      if (run_across >= block_side) ++blocks;
    }
  }
  return blocks;
}

double root_mean_square(const Picture& a, const Picture& b) {
  double sum = 0;
  for (std::size_t at = 0; at < a.rgba.size(); ++at) {
    const int difference = at % Picture::channels == 3 ? 0 : a.rgba[at] - b.rgba[at];
    sum += difference * difference;
  }
  return std::sqrt(sum / (3 * static_cast<double>(a.size.area())));
}

std::array<std::uint8_t, Picture::channels> difference_color(int difference, std::uint8_t brightness) {
  if (difference > large_difference) return {255, 0, 0, 255};
  if (difference > visible_difference) return {255, 255, 0, 255};
  if (difference > rounding_difference) return {0, 96, 255, 255};
  const auto dim = static_cast<std::uint8_t>(brightness / 3);
  return {dim, dim, dim, 255};
}

}  // namespace

Difference compare(const Picture& a, const Picture& b) {
  const std::vector<std::uint8_t> differences = pixel_differences(a, b);
  if (differences.empty()) return {};
  double sum = 0;
  double large = 0;
  for (const int difference : differences) {
    sum += std::max(difference - rounding_difference, 0);
    if (difference > large_difference) ++large;
  }
  const auto count = static_cast<double>(differences.size());
  return {sum / count, large / count, count_visible_blocks(differences, static_cast<std::size_t>(a.size.width)),
          root_mean_square(a, b)};
}

Picture difference_picture(const Picture& a, const Picture& b) {
  Picture picture{a.size, {}};
  picture.rgba.reserve(a.rgba.size());
  for (const int difference : pixel_differences(a, b)) {
    const std::uint8_t green = a.rgba[picture.rgba.size() + 1];
    const auto color = difference_color(difference, green);
    picture.rgba.insert(picture.rgba.end(), color.begin(), color.end());
  }
  return picture;
}

}  // namespace raygraph
