#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace raygraph {

/// The finite number that all of `text` spells, as when it was written in quotes.
inline std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole = error == std::errc() && stop == text.data() + text.size();
  return is_whole && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace raygraph
