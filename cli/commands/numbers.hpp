// Numbers from text, the same in every locale.
#pragma once

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

namespace raygraph::cli {

/// None unless all of the text is one number, which as a float is finite.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool fits = std::abs(static_cast<double>(number)) <= std::numeric_limits<float>::max();
  if (error != std::errc() || end != text.data() + text.size() || !fits) return std::nullopt;
  return number;
}

/// The numbers between any runs of `separators`, or none if there is something else.
inline std::optional<std::vector<float>> parse_floats(std::string_view text, std::string_view separators) {
  std::vector<float> numbers;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    const std::optional<double> number = parse_number<double>(text.substr(start, end - start));
    if (!number) return std::nullopt;
    numbers.push_back(static_cast<float>(*number));
    start = text.find_first_not_of(separators, end);
  }
  return numbers;
}

}  // namespace raygraph::cli
