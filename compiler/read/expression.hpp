// The syntax of expressions: GLSL's operators, calls, swizzles and indices over floats.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace raygraph {

/// One step of an expression in postfix order.
struct Token {
  enum class Kind { number, name, call, member };

  Kind kind = Kind::number;
  std::string text;  ///< Operators are calls too: `+`, `negate`, `?`, `[]`.
  double number = 0;
  int arity = 0;
  std::size_t offset = 0;
};

struct Expression {
  std::vector<Token> tokens;
  std::string error;  ///< Empty if the text parsed.
  std::size_t error_offset = 0;
};

constexpr int max_expression_depth = 256;

Expression parse_expression(std::string_view text);

/// An ending for a problem's message, if the text has a sign that word processors put in place of a plain one.
std::string typography_hint(std::string_view text);

}  // namespace raygraph
