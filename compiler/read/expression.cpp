#include "compiler/read/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "compiler/read/reporter.hpp"

namespace raygraph {
namespace {

struct Binary {
  std::string_view text;
  int precedence;
};

// Longer spellings come first, so that `<=` is not read as `<`.
constexpr std::array<Binary, 14> binaries = {{{"||", 1},
                                              {"^^", 2},
                                              {"&&", 3},
                                              {"==", 4},
                                              {"!=", 4},
                                              {"<=", 5},
                                              {">=", 5},
                                              {"<", 5},
                                              {">", 5},
                                              {"+", 6},
                                              {"-", 6},
                                              {"*", 7},
                                              {"/", 7},
                                              {"%", 7}}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

/// After an error it jumps to the end of the text, so that every loop ends.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Expression parse() {
    if (peek() == '\0' && at_ == text_.size()) fail("this is empty; expected a number, a name or an expression");
    conditional();
    if (peek() == ',') fail("a comma cannot stand here; write a decimal point, or vec3(x, y, z) for a vector");
    if (peek() == ')') fail("this bracket closes nothing");
    if (at_ < text_.size()) fail(fmt::format("expected an operator before {}", quote(text_.substr(at_))));
    return std::move(result_);
  }

 private:
  void fail(std::string message) {
    if (result_.error.empty()) result_ = {{}, std::move(message), at_};
    at_ = text_.size();
  }

  char peek() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool accept(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }

  void expect(char c) {
    if (!accept(c)) fail(fmt::format("expected \"{}\"", c));
  }

  void call(std::string_view name, int arity, std::size_t offset) {
    result_.tokens.push_back({Token::Kind::call, std::string(name), 0, arity, offset});
  }

  void nested(void (Parser::*rule)()) {
    if (++depth_ > max_expression_depth) {
      fail(fmt::format("the expression nests more than {} deep", max_expression_depth));
    } else {
      (this->*rule)();
    }
    --depth_;
  }

  void conditional() {
    binary(1);
    if (!accept('?')) return;
    const std::size_t offset = at_ - 1;
    nested(&Parser::conditional);
    expect(':');
    nested(&Parser::conditional);
    call("?", 3, offset);
  }

  void binary(int least_precedence) {
    unary();
    for (peek();; peek()) {
      const std::string_view two = text_.substr(at_, 2);
      if (two == "**" || (two.starts_with('^') && two != "^^"))
        return fail("there is no power operator; write pow(x, y)");
      const auto* next =
          std::ranges::find_if(binaries, [&](Binary b) { return text_.substr(at_).starts_with(b.text); });
      if (next == binaries.end() || next->precedence < least_precedence) return;
      const std::size_t offset = at_;
      at_ += next->text.size();
      binary(next->precedence + 1);
      call(next->text, 2, offset);
    }
  }

  void unary() {
    const char sign = peek();
    const std::size_t offset = at_;
    if (accept('-') || accept('!') || accept('+')) {
      nested(&Parser::unary);
      if (sign != '+') call(sign == '-' ? "negate" : "!", 1, offset);
      return;
    }
    primary();
    while (peek() == '.' || peek() == '[') suffix();
  }

  void suffix() {
    const std::size_t offset = at_;
    if (accept('[')) {
      nested(&Parser::conditional);
      expect(']');
      call("[]", 2, offset);
    } else if (accept('.') && is_letter(peek())) {
      result_.tokens.push_back({Token::Kind::member, name(), 0, 1, offset + 1});
    } else {
      fail("expected components after the point, such as .xz");
    }
  }

  std::string name() {
    const std::size_t start = at_;
    while (at_ < text_.size() && (is_letter(text_[at_]) || is_digit(text_[at_]))) ++at_;
    return std::string(text_.substr(start, at_ - start));
  }

  void number() {
    Token token{.offset = at_};
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), token.number);
    if (error != std::errc()) return fail("this is not a number that a float can hold");
    at_ = end - text_.data();
    if (at_ < text_.size() && (text_[at_] == 'f' || text_[at_] == 'F')) ++at_;
    result_.tokens.push_back(token);
  }

  void primary() {
    const char first = peek();
    const std::size_t offset = at_;
    if (is_digit(first) || (first == '.' && at_ + 1 < text_.size() && is_digit(text_[at_ + 1]))) return number();
    if (accept('(')) {
      nested(&Parser::conditional);
      return expect(')');
    }
    if (!is_letter(first))
      return fail(at_ < text_.size() ? "expected a number, a name or \"(\"" : "the expression ends too early");
    std::string word = name();
    if (!accept('(')) return result_.tokens.push_back({Token::Kind::name, std::move(word), 0, 0, offset});
    int arity = 0;
    for (bool more = peek() != ')'; more; more = accept(',')) {
      nested(&Parser::conditional);
      ++arity;
    }
    expect(')');
    call(word, arity, offset);
  }

  std::string_view text_;
  std::size_t at_ = 0;
  int depth_ = 0;
  Expression result_;
};

}  // namespace

Expression parse_expression(std::string_view text) { return Parser(text).parse(); }

std::string typography_hint(std::string_view text) {
  constexpr std::array<std::array<std::string_view, 2>, 8> signs = {
      {{"–", "-"}, {"—", "-"}, {"−", "-"}, {"×", "*"}, {"·", "*"}, {"÷", "/"}, {"π", "pi"}, {"\xC2\xA0", " "}}};
  for (const auto& [sign, plain] : signs) {
    if (text.find(sign) != std::string_view::npos) return fmt::format("; write a plain \"{}\" for \"{}\"", plain, sign);
  }
  return {};
}

}  // namespace raygraph
