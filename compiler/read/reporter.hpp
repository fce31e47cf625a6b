#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "raygraph/problem.hpp"

namespace raygraph {

/// Collects the problems of one file by byte offset.
class Reporter {
 public:
  void add(std::size_t offset, std::string node, std::string input, std::string message);
  [[nodiscard]] bool empty() const { return found_.empty(); }
  [[nodiscard]] std::size_t size() const { return found_.size(); }
  /// The problems in file order, with their lines and columns.
  [[nodiscard]] Problems locate(std::string_view file, std::string_view text) const;

 private:
  std::vector<std::pair<std::size_t, Problem>> found_;
};

/// A user's text on one line, cut if it is long.
std::string excerpt(std::string_view text);

/// The same in double quotes.
std::string quote(std::string_view text);

/// `; did you mean "x"?` for the candidate nearest to a misspelt word, or nothing.
std::string near_miss(std::string_view word, std::span<const std::string> candidates);

/// The near miss, or else `; LEAD a, b, c` with all the candidates.
std::string near_miss_or_list(std::string_view word, std::span<const std::string> candidates, std::string_view lead);

}  // namespace raygraph
