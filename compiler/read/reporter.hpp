#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "raygraph/problem.hpp"

namespace raygraph {

/// Collects problems by byte offset. The main file starts at 0, and the files that it imports lie far beyond its end.
class Reporter {
 public:
  /// A problem that is met again, as in each use of a subgraph, is kept once.
  void add(std::size_t offset, std::string node, std::string input, std::string message);
  /// Gives the offset of another file's first byte.
  std::size_t add_file(const std::string& file, const std::string& text);
  /// Ends the message of each problem added from now on.
  void set_ending(std::string ending) { ending_ = std::move(ending); }
  /// Whether to search so many names for a near miss. If a large graph's names were all wrong, that would take minutes.
  bool may_search(std::size_t names);
  [[nodiscard]] bool empty() const { return found_.empty(); }
  [[nodiscard]] std::size_t size() const { return found_.size(); }
  /// The problems in file order, with their lines and columns. The arguments are the main file's.
  [[nodiscard]] Problems locate(std::string_view file, std::string_view text) const;

 private:
  struct File {
    std::string name;
    std::string text;
    std::size_t start = 0;
  };

  std::vector<std::pair<std::size_t, Problem>> found_;
  std::set<std::pair<std::size_t, std::string>> known_;
  std::vector<File> files_;
  std::map<std::string, std::size_t> starts_;  ///< By a file's name.
  std::size_t searched_ = 0;
  std::string ending_;
};

/// A user's text on one line, cut if it is long.
std::string excerpt(std::string_view text);

/// The same in double quotes.
std::string quote(std::string_view text);

/// `"a" -> "b" -> "a"`, where `name` comes a second time after the trail that led to it.
std::string list_cycle(std::span<const std::string> trail, const std::string& name);

/// `; did you mean "x"?` for the candidate nearest to a misspelt word, or nothing.
std::string near_miss(std::string_view word, std::span<const std::string> candidates);

/// The near miss, or else `; LEAD a, b, c` with all the candidates.
std::string near_miss_or_list(std::string_view word, std::span<const std::string> candidates, std::string_view lead);

}  // namespace raygraph
