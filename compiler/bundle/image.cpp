#include "compiler/bundle/image.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cmath>
#include <limits>
#include <new>

namespace raygraph {
namespace {

constexpr std::size_t channels = 4;

const stbi_uc* start_of(std::string_view bytes) { return reinterpret_cast<const stbi_uc*>(bytes.data()); }

/// A pixel has grey, grey and alpha, RGB or RGBA.
template <typename Level>
void widen(const Level* levels, int count, std::span<float> rgba) {
  const auto unit = [&](int channel) {
    return static_cast<float>(levels[channel]) / std::numeric_limits<Level>::max();
  };
  const int step = count < 3 ? 0 : 1;
  for (std::size_t at = 0; at < rgba.size(); at += channels, levels += count) {
    for (int colour = 0; colour < 3; ++colour) rgba[at + colour] = unit(colour * step);
    rgba[at + 3] = count % 2 == 0 ? unit(count - 1) : 1;
  }
}

}  // namespace

std::optional<ImageHeader> read_image_header(std::string_view bytes) {
  // stb would take a dozen other formats too, which a user's renderer may not.
  const bool is_png = bytes.starts_with("\x89PNG");
  if ((!is_png && !bytes.starts_with("\xff\xd8\xff")) || bytes.size() > INT_MAX) return std::nullopt;
  ImageHeader header{.ending = is_png ? "png" : "jpg"};
  const auto length = static_cast<int>(bytes.size());
  if (stbi_info_from_memory(start_of(bytes), length, &header.width, &header.height, nullptr) == 0) return std::nullopt;
  if (std::max(header.width, header.height) > max_image_side) return std::nullopt;
  return header;
}

std::optional<Pixels> Pixels::decode(std::string_view bytes) {
  if (!read_image_header(bytes)) return std::nullopt;
  const auto length = static_cast<int>(bytes.size());
  Pixels pixels;
  const auto load = [&](auto loader) -> void* {
    return loader(start_of(bytes), length, &pixels.width_, &pixels.height_, &pixels.channels_, 0);
  };
  pixels.has_16_bits_ = stbi_is_16_bit_from_memory(start_of(bytes), length) != 0;
  errno = 0;  // stb gives no reason when its largest allocation fails.
  void* const levels = pixels.has_16_bits_ ? load(stbi_load_16_from_memory) : load(stbi_load_from_memory);
  if (levels == nullptr && errno == ENOMEM) throw std::bad_alloc();
  if (levels == nullptr) return std::nullopt;
  pixels.levels_ = {levels, stbi_image_free};
  return pixels;
}

void Pixels::read(std::size_t first, std::span<float> rgba) const {
  if (has_16_bits_) {
    widen(static_cast<const stbi_us*>(levels_.get()) + first * channels_, channels_, rgba);
  } else {
    widen(static_cast<const stbi_uc*>(levels_.get()) + first * channels_, channels_, rgba);
  }
}

std::size_t TileStack::start_of(int row) const {
  const int tile = row / height;
  const std::size_t sheet_row = tile / columns * height + row % height;
  return (sheet_row * columns + tile % columns) * width;
}

std::string sheet_problem(int width, int height, double columns, double rows) {
  const auto divides = [](double count, int length) {
    return count >= 1 && count == std::floor(count) && std::fmod(length, count) == 0;
  };
  if (divides(columns, width) && divides(rows, height)) return {};
  return fmt::format("is {}x{} pixels, which does not divide into {}x{} tiles", width, height, columns, rows);
}

std::array<double, 3> steepest_changes(const Pixels& sheet, int columns, int rows, bool repeats) {
  const TileStack stack(sheet.width(), sheet.height(), columns, rows);
  const std::size_t length = stack.width * channels;
  // One for each place in a row, so that the loops vectorise.
  std::vector<float> across(length);
  std::vector<float> down(length);
  std::vector<float> through(length);
  const auto raise_to_changes = [](std::vector<float>& most, const float* one, const float* other, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) most[i] = std::max(most[i], std::abs(one[i] - other[i]));
  };
  std::vector<float> here(length);
  std::vector<float> next(length);
  const auto read = [&](int slice, int y, std::vector<float>& row) {
    sheet.read(stack.start_of(slice % stack.slices * stack.height + y % stack.height), row);
  };
  for (int slice = 0; slice < stack.slices; ++slice) {
    read(slice, 0, here);
    for (int y = 0; y < stack.height; ++y, here.swap(next)) {
      raise_to_changes(across, here.data(), here.data() + channels, length - channels);
      if (repeats) raise_to_changes(across, here.data(), here.data() + length - channels, channels);
      if (stack.slices > 1 && (repeats || slice + 1 < stack.slices)) {
        read(slice + 1, y, next);
        raise_to_changes(through, here.data(), next.data(), length);
      }
      read(slice, y + 1, next);
      if (repeats || y + 1 < stack.height) raise_to_changes(down, here.data(), next.data(), length);
    }
  }
  const auto over = [](const std::vector<float>& most, double count) { return std::ranges::max(most) * count; };
  return {over(across, stack.width), over(down, stack.height), over(through, stack.slices)};
}

}  // namespace raygraph
