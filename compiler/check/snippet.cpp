#include "compiler/check/snippet.hpp"

#include <fmt/format.h>

namespace raygraph {
namespace {

constexpr std::string_view operator_signs = "+-*/%<>=!&|^";
/// Deeper brackets could exhaust a compiler's stack.
constexpr std::size_t deepest_brackets = 64;
/// Each level writes its first edge twice.
constexpr int deepest_smoothsteps = 8;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool starts_comment(std::string_view text) { return text.starts_with("//") || text.starts_with("/*"); }
bool is_one_of(const std::string& word, std::string_view signs) {
  return word.size() == 1 && signs.find(word[0]) != std::string_view::npos;
}

// The length of the name, number or run of operator signs that the text starts with; else 1.
std::size_t word_length(std::string_view text) {
  const bool is_number = is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
  const auto goes_on = [&](std::size_t i) {
    const char c = text[i];
    if (is_number && (c == '.' || ((c == '+' || c == '-') && (text[i - 1] == 'e' || text[i - 1] == 'E')))) return true;
    if (is_number || is_letter(text[0])) return is_letter(c) || is_digit(c);
    return operator_signs.find(text[0]) != std::string_view::npos && operator_signs.find(c) != std::string_view::npos &&
           !starts_comment(text.substr(i));
  };
  std::size_t length = 1;
  while (length < text.size() && goes_on(length)) ++length;
  return length;
}

std::string word_problem(const std::string& word) {
  if (word == "#") return "the code cannot use the preprocessor";
  if (word == "/*") return "this comment is never closed";
  if (word == "discard" || word == "dFdx" || word == "dFdy" || word == "fwidth") {
    return fmt::format("{} is not available; the code runs at points along a ray, not once a pixel", word);
  }
  if (is_letter(word[0])) return name_problem(word);
  const bool is_sign = operator_signs.find(word[0]) != std::string_view::npos || is_one_of(word, "()[]{},;?:~");
  return is_sign || is_digit(word[0]) || word[0] == '.' ? "" : "GLSL has no such character outside comments";
}

}  // namespace

std::string name_problem(std::string_view name) {
  const bool is_word = !name.empty() && is_letter(name[0]) && word_length(name) == name.size();
  if (!is_word) return "a name in GLSL is made of ASCII letters, digits and _, and does not start with a digit";
  for (const std::string_view prefix : {"gl_", "GL_", "webgl_", "_webgl_", "rg_"}) {
    if (name.starts_with(prefix)) return fmt::format("names that start with {} are not available", prefix);
  }
  return name.find("__") != std::string_view::npos ? "names with two underscores in a row are not available" : "";
}

Snippet::Snippet(const Json& code, const SourceFile& file) : code_(code), file_(file), text_(code.text) {
  for (const Json& line : code.items) text_ += line.text + '\n';
  split();
}

void Snippet::split() {
  std::string_view gap;
  for (std::size_t at = 0; at < text_.size();) {
    const std::string_view rest = std::string_view(text_).substr(at);
    const std::size_t comment_end = rest.starts_with("/*") ? rest.find("*/", 2) : 0;
    if (comment_end == std::string_view::npos) {
      words_.push_back({"/*", at});
      return;
    }
    const bool is_space = std::string_view(" \t\r\n").find(rest[0]) != std::string_view::npos;
    if (is_space || starts_comment(rest)) {
      gap = rest[0] == '\n' || gap == "\n" ? "\n" : " ";
      at += is_space ? 1 : comment_end > 0 ? comment_end + 2 : std::min(rest.find('\n'), rest.size());
    } else {
      words_.push_back({std::string(rest.substr(0, word_length(rest))), at, words_.empty() ? "" : gap});
      at += words_.back().text.size();
      gap = "";
    }
  }
}

bool Snippet::mentions(std::string_view word) const { return std::ranges::count(words_, word, &Word::text) > 0; }

Snippet::Fault Snippet::fault_at(std::size_t start, std::string message) const {
  const Json* line = &code_;
  for (const Json& each : code_.items) {
    line = &each;
    if (start <= each.text.size()) break;
    start -= each.text.size() + 1;
  }
  return {line->is(Json::Kind::string) ? file_.offsets_in(*line).at(start) : line->offset, std::move(message)};
}

// What the compiler would accept and the core cannot: above all, code that leaves its function.
std::optional<Snippet::Fault> Snippet::check_words() const {
  std::vector<std::size_t> open;
  const auto is_smoothstep = [&](std::size_t bracket) {
    return bracket > 0 && words_[bracket - 1].text == "smoothstep";
  };
  bool returns = false;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    const Word& word = words_[i];
    if (std::string problem = word_problem(word.text); !problem.empty()) return fault_at(word.start, problem);
    if (is_one_of(word.text, "([{")) open.push_back(i);
    if (open.size() > deepest_brackets || std::ranges::count_if(open, is_smoothstep) > deepest_smoothsteps) {
      return fault_at(word.start, "this nests too deeply; keep a part in a variable");
    }
    if (is_one_of(word.text, ")]}")) {
      if (open.empty())
        return fault_at(word.start, "this bracket closes nothing; the code is the inside of one function");
      open.pop_back();
    }
    const bool starts_statement = i == 0 || is_one_of(words_[i - 1].text, ";}") || words_[i - 1].text == "else";
    returns = returns || (word.text == "return" && open.empty() && starts_statement);
  }
  if (!open.empty()) return fault_at(words_[open.back()].start, "this bracket is never closed");
  if (!returns) return fault_at(words_.empty() ? 0 : words_.back().start, "the code must end with a return statement");
  return std::nullopt;
}

std::optional<Snippet::Fault> Snippet::check(const std::string& signature, const GlslCheck& check_glsl) const {
  if (std::optional<Fault> fault = check_words(); fault || !check_glsl) return fault;
  // The compiler tells only lines, so each word gets one.
  std::string function = signature + " {\n";
  for (const Word& word : words_) function += word.text + '\n';
  const Problems problems = check_glsl(function + "}");
  if (problems.empty()) return std::nullopt;
  const Problem& problem = problems.front();
  if (problem.line < 2)
    return Fault{code_.offset, "an input's name is a word that GLSL keeps for itself: " + problem.message};
  // It may have read on past the word that it names.
  auto word = words_.begin() + std::min<std::ptrdiff_t>(problem.line - 2, std::ssize(words_) - 1);
  const auto named = std::find_if(std::make_reverse_iterator(word + 1), words_.rend(),
                                  [&](const Word& each) { return problem.message.starts_with("'" + each.text + "'"); });
  return fault_at(named != words_.rend() ? named->start : word->start, problem.message);
}

// The comma or bracket after each argument of the call whose bracket is at `open`.
std::vector<std::size_t> Snippet::argument_ends(std::size_t open) const {
  std::vector<std::size_t> ends;
  int depth = 1;
  for (std::size_t i = open + 1; depth > 0; ++i) {
    depth += is_one_of(words_[i].text, "([{") ? 1 : is_one_of(words_[i].text, ")]}") ? -1 : 0;
    if (depth == 0 || (depth == 1 && words_[i].text == ",")) ends.push_back(i);
  }
  return ends;
}

// GLSL leaves open how halves round and what reversed edges do, and the targets' languages differ on both.
std::string Snippet::rewrite(std::size_t first, std::size_t end) const {
  std::string text;
  for (std::size_t i = first; i < end; ++i) {
    const Word& word = words_[i];
    if (i > first) text += word.gap;
    const std::size_t arity = word.text == "round" ? 1 : word.text == "smoothstep" ? 3 : 0;
    const bool is_call = arity > 0 && i + 1 < end && words_[i + 1].text == "(";
    const std::vector<std::size_t> ends = is_call ? argument_ends(i + 1) : std::vector<std::size_t>();
    if (!is_call || ends.size() != arity) {
      text += word.text;
      continue;
    }
    const std::string a = rewrite(i + 2, ends[0]);
    text += arity == 1 ? fmt::format("floor(({}) + 0.5)", a)
                       : fmt::format("smoothstep(0.0, 1.0, (({2}) - ({0})) / (({1}) - ({0})))", a,
                                     rewrite(ends[0] + 1, ends[1]), rewrite(ends[1] + 1, ends[2]));
    i = ends.back();
  }
  return text;
}

}  // namespace raygraph
