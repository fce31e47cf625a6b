#include "cli/support/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <vector>

namespace raygraph::cli {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::size_t most_lines_shown = 60;
constexpr std::size_t farthest_match = 200;

/// Each line with its `\n`, so that a missing last one is a difference too.
std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size())) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  }
  return lines;
}

/// Two equal lines in a row, as one alone is often just a brace.
bool start_alike(Lines a, Lines b) {
  constexpr std::size_t run = 2;
  return std::ranges::equal(a.first(std::min(run, a.size())), b.first(std::min(run, b.size())));
}

/// The fewest lines to drop from each side for the two to agree again.
std::pair<std::size_t, std::size_t> changed_lines(Lines a, Lines b) {
  for (std::size_t total = 1; total <= farthest_match; ++total) {
    for (std::size_t removed = 0; removed <= std::min(total, a.size()); ++removed) {
      const std::size_t added = total - removed;
      if (added <= b.size() && start_alike(a.subspan(removed), b.subspan(added))) return {removed, added};
    }
  }
  return {a.size(), b.size()};
}

}  // namespace

std::string diff(const std::string& file, std::string_view old_bytes, std::string_view new_bytes) {
  if (old_bytes.find('\0') != std::string_view::npos || new_bytes.find('\0') != std::string_view::npos) {
    return fmt::format("Binary file {} differs\n", file);
  }
  const auto old_lines = whole_lines(old_bytes);
  const auto new_lines = whole_lines(new_bytes);
  std::string text = fmt::format("--- {0}\n+++ {0} (compiled now)\n", file);
  std::size_t changed = 0;
  const auto show = [&](char sign, Lines lines) {
    for (const std::string_view line : lines) {
      if (++changed <= most_lines_shown) text += fmt::format("{}{}{}", sign, line, line.ends_with('\n') ? "" : "\n");
    }
  };
  Lines a = old_lines;
  Lines b = new_lines;
  while (true) {
    const auto equal = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    a = a.subspan(equal);
    b = b.subspan(equal);
    if (a.empty() && b.empty()) break;
    const auto [removed, added] = changed_lines(a, b);
    if (changed < most_lines_shown) {
      text += fmt::format("@@ -{},{} +{},{} @@\n", old_lines.size() - a.size() + 1, removed,
                          new_lines.size() - b.size() + 1, added);
    }
    show('-', a.first(removed));
    show('+', b.first(added));
    a = a.subspan(removed);
    b = b.subspan(added);
  }
  if (changed > most_lines_shown) text += fmt::format("... and {} more lines\n", changed - most_lines_shown);
  return text;
}

}  // namespace raygraph::cli
