// Calls a fragment function for each pixel.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "stand_in.hpp"

namespace runner {

/// A file's bytes, aligned for any vector. They last as long as the program.
inline const char* load(const char* name) {
  std::FILE* file = std::fopen(name, "rb");
  if (file == nullptr || std::fseek(file, 0, SEEK_END) != 0) std::abort();
  const std::size_t size = std::ftell(file);
  if (std::fseek(file, 0, SEEK_SET) != 0) std::abort();
  auto* bytes = static_cast<char*>(std::malloc(size));
  if (std::fread(bytes, 1, size, file) != size) std::abort();
  std::fclose(file);
  return bytes;
}

inline int next_number(char**& words) { return static_cast<int>(std::strtol(*words++, nullptr, 10)); }

template <typename T>
auto next_argument(char**& words) {
  if constexpr (std::is_reference_v<T>) {
    return *reinterpret_cast<std::remove_reference_t<T>*>(load(*words++));
  } else if constexpr (std::is_same_v<T, metal::texture2d<float>>) {
    const unsigned width = next_number(words);
    const unsigned height = next_number(words);
    return T{width, height, reinterpret_cast<const metal::float4*>(load(*words++))};
  } else {
    return T{};
  }
}

/// The words are the picture's width and height; then a file for each buffer, and a width, a height and a file for each
/// texture, in the function's order. Its `float4` is the position. RGBA floats go to the standard output.
template <typename Color, typename... Parameters>
void run(Color (*function)(Parameters...), char** words) {
  static_assert(sizeof(Color) == sizeof(metal::float4));
  const int width = next_number(words);
  const int height = next_number(words);
  std::tuple<std::decay_t<Parameters>...> arguments{next_argument<Parameters>(words)...};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      std::get<metal::float4>(arguments) = float4(x + 0.5F, y + 0.5F, 0, 1);
      const Color color = std::apply(function, arguments);
      std::fwrite(&color, sizeof color, 1, stdout);
    }
  }
}

}  // namespace runner
