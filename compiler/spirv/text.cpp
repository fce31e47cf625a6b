#include "compiler/spirv/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace raygraph {

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string quoted_line(std::string_view line) {
  constexpr std::size_t longest_quote = 160;
  return std::string(trimmed(line).substr(0, longest_quote));
}

bool is_identifier_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

std::string_view take_word(std::string_view& text) {
  const std::size_t length = std::ranges::find_if_not(text, is_identifier_character) - text.begin();
  const std::string_view word = text.substr(0, std::max<std::size_t>(length, 1));
  text.remove_prefix(word.size());
  return word;
}

std::string float_literal(float value) {
  std::string text = fmt::format("{}", value);
  // Most shader compilers read a double and round again, which moves a few shortest forms, such as 7.038531e-26.
  double as_read = 0;
  std::from_chars(text.data(), text.data() + text.size(), as_read);
  if (static_cast<float>(as_read) != value) text = fmt::format("{:.9g}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

std::string glsl_float_type(int components) { return components == 1 ? "float" : fmt::format("vec{}", components); }

std::string comment_line(std::string_view text) {
  std::string line = text.empty() ? "//" : "// ";
  for (const char c : text) {
    // A backslash, also spelt as the trigraph of two `?` and a slash, would join the next line to the comment.
    if (c == '/' && (line.back() == '*' || line.back() == '?')) line += ' ';
    const bool is_control = static_cast<unsigned char>(c) < ' ' || c == '\x7f';
    line += is_control || c == '\\' ? '_' : c;
  }
  return line + '\n';
}

}  // namespace raygraph
