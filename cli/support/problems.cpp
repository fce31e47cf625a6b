#include "cli/support/problems.hpp"

#include <fmt/core.h>

namespace raygraph::cli {

Exit report(const Problems& problems) {
  for (const Problem& problem : problems) {
    const std::string text = to_text(problem);
    fmt::print(stderr, "{}{}", text, text.ends_with('\n') ? "" : "\n");
  }
  return problems.empty() ? Exit::done : Exit::wrong_input;
}

}  // namespace raygraph::cli
