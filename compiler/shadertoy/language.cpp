#include "compiler/shadertoy/language.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <regex>
#include <utility>
#include <vector>

#include "compiler/spirv/editor.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph {
namespace {

struct Token {
  std::string_view space;  ///< What comes before it.
  std::string_view text;   ///< A word or one character. A line's end is a token only after a directive.
  std::string addition;    ///< Code to put after it.
};

std::vector<Token> tokenize(std::string_view code) {
  std::vector<Token> tokens;
  bool is_directive = false;
  for (std::size_t done = 0, start = 0; start < code.size();) {
    const char first = code[start];
    if (code.substr(start).starts_with("\\\n")) {
      start += 2;
    } else if (first == ' ' || first == '\t' || (first == '\n' && !is_directive)) {
      ++start;
    } else {
      std::size_t end = start + 1;
      while (is_identifier_character(first) && end < code.size() && is_identifier_character(code[end])) ++end;
      tokens.push_back({code.substr(done, start - done), code.substr(start, end - start)});
      is_directive = first == '#' || (is_directive && first != '\n');
      done = start = end;
    }
  }
  return tokens;
}

std::string desktop_word(std::string_view word) {
  // glslang folds a constant `round` away from zero, and a desktop browser ignores low precision.
  static const std::map<std::string_view, std::string_view> replacements = {
      {"round", "roundEven"},       {"lowp", "highp"},         {"mediump", "highp"},
      {"GL_ES", "rg_true"},         {"discard", "rg_discard"}, {"GL_FRAGMENT_PRECISION_HIGH", "rg_true"},
      {"__VERSION__", "rg_version"}};
  static const std::regex desktop_only(
      R"(buffer|shared|precise|packed|row_major|sampler|samplerShadow|dmat[234](x[234])?|[iu]?subpassInput(MS)?|)"
      R"([iu]?(texture|sampler|image)(Buffer|CubeArray|2DRect|2DMS|2DMSArray)|samplerCubeArrayShadow|)"
      R"([iu]?texture([123]D|[12]DArray|Cube)|noise[1-4]|fma|frexp|ldexp|bitCount|find[LM]SB|barrier)");
  if (const auto found = replacements.find(word); found != replacements.end()) return std::string(found->second);
  return std::string(word) + (std::regex_match(word.begin(), word.end(), desktop_only) ? "_rg" : "");
}

/// Works before macros are expanded, so it leaves alone whatever it is not sure of.
class Zeroer {
 public:
  explicit Zeroer(std::vector<Token>& tokens) : tokens_(tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (at(i) != "#" || at(i + 1) != "define") continue;
      const std::string_view body = at(i + 4) == "\n" ? meaning(at(i + 3)) : "";
      const auto [macro, is_new] = macros_.emplace(at(i + 2), body);
      if (!is_new && macro->second != body && !(is_type(body) && is_type(macro->second))) macro->second = "";
    }
  }

  void run() {
    Nesting outside;
    bool is_directive = false;
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (at(i) == "#" && !std::exchange(is_directive, true)) outside = std::exchange(nesting_, {});
      if (at(i) == "\n") {
        is_directive = false;
        nesting_ = outside;
        resets_.clear();
      }
      visit(i);
    }
  }

 private:
  struct Nesting {
    int braces = 0;
    int parentheses = 0;
    bool is_struct = false;
  };

  [[nodiscard]] std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : "\n"; }

  /// Sees through a macro that stands for one word.
  [[nodiscard]] std::string_view meaning(std::string_view word) const {
    const auto macro = macros_.find(word);
    return macro == macros_.end() ? word : macro->second;
  }

  static bool is_type(std::string_view word) {
    static const std::regex types("float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?");
    return std::regex_match(word.begin(), word.end(), types);
  }

  [[nodiscard]] bool is_name(std::size_t i) const {
    return is_identifier_character(at(i)[0]) && !macros_.contains(at(i));
  }

  void visit(std::size_t i) {
    const std::string_view word = meaning(at(i));
    if (word == "(") ++nesting_.parentheses;
    if (word == ")") nesting_.parentheses = std::max(nesting_.parentheses - 1, 0);
    if (word == "struct") nesting_.is_struct = true;
    if (word == "}") nesting_ = {.braces = std::max(nesting_.braces - 1, 0)};
    if (word == ";") resets_.clear();
    if (word == "{") {
      ++nesting_.braces;
      tokens_[i].addition = std::exchange(resets_, {});
    }
    if (!is_type(word) || nesting_.is_struct) return;
    const std::size_t before = i - (at(i - 1).ends_with('p') && desktop_word(at(i - 1)) == "highp" ? 2 : 1);
    if (meaning(at(before)) == "out") {
      if (is_name(i + 1) && (at(i + 2) == "," || at(i + 2) == ")"))
        resets_ += fmt::format("{} = {}(0);", desktop_word(at(i + 1)), at(i));
    } else if ((nesting_.braces > 0 && nesting_.parentheses == 0) ||
               (at(before) == "(" && meaning(at(before - 1)) == "for")) {
      zero_declarators(i);
    }
  }

  void zero_declarators(std::size_t type) {
    for (std::size_t i = type + 1; is_name(i) && at(i + 1) != "("; ++i) {
      if (at(i + 1) == "," || at(i + 1) == ";") tokens_[i].addition = fmt::format(" = {}(0)", at(type));
      for (int depth = 0; depth > 0 || at(i) != ","; ++i) {
        if (at(i) == "(") ++depth;
        if (at(i) == ")") --depth;
        if (depth < 0 || at(i).find_first_of(";{}#\n") == 0) return;
      }
    }
  }

  std::vector<Token>& tokens_;
  std::map<std::string_view, std::string_view> macros_;
  Nesting nesting_;
  std::string resets_;  ///< Statements for the `out` parameters of the function whose body comes next.
};

bool is_ours(std::string_view name) {
  static const std::regex ours(
      "(rg|gl)_.*|main|mainImage|param|i(Resolution|Time|TimeDelta|Frame|FrameRate|Mouse|Date|SampleRate|Channel.*)|");
  return std::regex_match(name.begin(), name.end(), ours);
}

}  // namespace

Translation from_shadertoy_language(std::string_view code) {
  std::vector<Token> tokens = tokenize(code);
  Zeroer(tokens).run();
  Translation translation;
  std::map<std::string_view, std::string> spellings;
  for (const Token& token : tokens) {
    const auto [spelling, is_new] = spellings.try_emplace(token.text);
    if (is_new) {
      spelling->second = desktop_word(token.text);
      translation.words.emplace(token.text);
    }
    translation.glsl.append(token.space).append(spelling->second).append(token.addition);
  }
  translation.glsl += '\n';
  return translation;
}

Spirv with_safe_names(const Spirv& module) {
  SpirvEditor editor(module);
  SpirvId block = 0;
  for (auto& [opcode, operands] : editor.head) {
    if (opcode != spv::OpName && opcode != spv::OpMemberName) continue;
    const std::size_t first = opcode == spv::OpName ? 1 : 2;
    std::string name = operand_string(operands, first);
    if (name == "rg_Uniforms") block = operands[0];
    name.resize(std::min(name.find('('), name.size()));  // A function's signature follows.
    if (is_ours(name) || operands[0] == block) continue;
    operands.resize(first);
    std::ranges::copy(string_operands(name + (name.ends_with('_') ? "v_" : "_")), std::back_inserter(operands));
  }
  return editor.module();
}

}  // namespace raygraph
