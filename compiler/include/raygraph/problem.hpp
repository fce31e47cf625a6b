#pragma once

#include <string>
#include <vector>

namespace raygraph {

/// One thing wrong with an input. Lines and columns count from 1, columns in characters; 0 is unknown.
struct Problem {
  std::string file;
  int line = 0;
  int column = 0;
  std::string node;   ///< The node's name, or the path to an inline one. May be empty.
  std::string input;  ///< May be empty.
  std::string message;
  std::string source_line;  ///< The line, or the part of a long one around the column.
  int source_column = 0;    ///< Where in `source_line` the problem is.
};

using Problems = std::vector<Problem>;

/// `file:line:column: error: node "a", input "b": message`, then the source line and a caret.
std::string to_text(const Problem& problem);

}  // namespace raygraph
