// The GLSL statements of a user's node: checked alone, and made to mean the same in every language.
#pragma once

#include <string>
#include <vector>

#include "compiler/check/graph.hpp"
#include "compiler/check/source_file.hpp"

namespace raygraph {

class Snippet {
 public:
  struct Fault {
    std::size_t offset = 0;
    std::string message;
  };

  /// `code` is a string, or a list of them with one line each.
  Snippet(const Json& code, const SourceFile& file);

  [[nodiscard]] bool mentions(std::string_view word) const;
  /// The first thing wrong with the code as the body of a function whose first line is `signature`.
  [[nodiscard]] std::optional<Fault> check(const std::string& signature, const GlslCheck& check_glsl) const;
  /// The statements for the core, without comments. They must have passed `check`.
  [[nodiscard]] std::string source() const { return rewrite(0, words_.size()); }

 private:
  struct Word {
    std::string text;
    std::size_t start = 0;  ///< In `text_`.
    std::string_view gap;   ///< What stands for the space before it.
  };

  void split();
  [[nodiscard]] Fault fault_at(std::size_t start, std::string message) const;
  [[nodiscard]] std::optional<Fault> check_words() const;
  [[nodiscard]] std::vector<std::size_t> argument_ends(std::size_t open) const;
  [[nodiscard]] std::string rewrite(std::size_t first, std::size_t end) const;

  const Json& code_;
  const SourceFile& file_;
  std::string text_;
  std::vector<Word> words_;
};

/// Why a word cannot name something in a user's GLSL, short of being a keyword; nothing if it can.
std::string name_problem(std::string_view name);

}  // namespace raygraph
