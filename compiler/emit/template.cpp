#include "compiler/emit/template.hpp"

#include <algorithm>
#include <stdexcept>

namespace raygraph {

std::string fill(std::string_view text, const Fill& with) {
  const auto lookup = [&](std::string_view name) -> const std::string& {
    const auto found = with.find(name);
    if (found == with.end()) throw std::logic_error("a shader template has no text for " + std::string(name));
    return found->second;
  };
  std::string filled;
  while (!text.empty()) {
    std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    bool is_kept = true;
    while (line.starts_with('?') || line.starts_with('!')) {
      is_kept = is_kept && lookup(line.substr(1, line.find(' ') - 1)).empty() == line.starts_with('!');
      line.remove_prefix(line.find(' ') + 1);
    }
    for (std::size_t open = line.find("${"); is_kept && open != std::string_view::npos; open = line.find("${")) {
      const std::size_t close = line.find('}', open);
      filled.append(line.substr(0, open)).append(lookup(line.substr(open + 2, close - open - 2)));
      line.remove_prefix(close + 1);
    }
    if (is_kept) filled += line;
  }
  return filled;
}

}  // namespace raygraph
