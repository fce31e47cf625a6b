// Small pieces of shader text, spelt alike in every language and under every locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace raygraph {

/// The lines, without their `\n`.
std::vector<std::string_view> split_lines(std::string_view text);

std::string_view trimmed(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

/// As much of a line as a problem quotes.
std::string quoted_line(std::string_view line);

bool is_identifier_character(char c);

/// Removes and gives the word that starts the text, or else its first character.
std::string_view take_word(std::string_view& text);

/// The shortest literal that reads back as this finite float.
std::string float_literal(float value);

/// `float`, or `vec2` to `vec4`.
std::string glsl_float_type(int components);

/// A `//` line that no text can break out of.
std::string comment_line(std::string_view text);

}  // namespace raygraph
