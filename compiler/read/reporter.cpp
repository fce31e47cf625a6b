#include "compiler/read/reporter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace raygraph {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }
int count_characters(std::string_view text) { return static_cast<int>(std::ranges::count_if(text, starts_character)); }
bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' '; }

// A character has at most four bytes; text that is not UTF-8 must not lead further back.
std::size_t character_start(std::string_view text, std::size_t offset) {
  for (int back = 0; back < 3 && offset > 0 && offset < text.size() && !starts_character(text[offset]); ++back)
    --offset;
  return std::min(offset, text.size());
}

// Exported graphs are often one huge line, so only the part around the problem is shown.
void add_source_line(Problem& problem, std::string_view text, std::size_t line_start, std::size_t offset) {
  constexpr std::size_t context = 70;
  const std::size_t first = offset - line_start > context ? character_start(text, offset - context) : line_start;
  const std::string_view window = text.substr(0, character_start(text, offset + context));
  problem.source_line = window.substr(first, window.find_first_of("\r\n", offset) - first);
  std::ranges::replace_if(problem.source_line, is_control, ' ');
  problem.source_column = count_characters(text.substr(first, offset - first)) + 1;
}

char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

// Edits between two words, case aside; swapping two neighbours counts as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  const auto same = [&](std::size_t i, std::size_t j) { return lower(a[i - 1]) == lower(b[j - 1]); };
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

constexpr std::size_t longest_quote = 80;

// The search for near misses ends in a large graph, so the same problem may come with one and later without.
std::string_view without_advice(std::string_view message) { return message.substr(0, message.rfind("; ")); }

// Moves the problems of the file that begins at `start` from a sorted list to `problems`.
void locate_in(std::string_view file, std::string_view text, std::size_t start,
               std::span<std::pair<std::size_t, Problem>> sorted, Problems& problems) {
  std::size_t line_start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  std::size_t at = line_start;
  int line = 1;
  int column = 1;
  for (auto& [offset, problem] : sorted) {
    for (; at < std::min(offset - start, text.size()); ++at) {
      column += starts_character(text[at]) ? 1 : 0;
      if (text[at] == '\n') {
        ++line;
        column = 1;
        line_start = at + 1;
      }
    }
    problem.file = file;
    problem.line = line;
    problem.column = column;
    add_source_line(problem, text, line_start, at);
    problems.push_back(std::move(problem));
  }
}

}  // namespace

void Reporter::add(std::size_t offset, std::string node, std::string input, std::string message) {
  // Problems with no place of their own are told apart by their node.
  if (!known_.emplace(offset, fmt::format("{}\n{}\n{}", offset == 0 ? node : "", input, without_advice(message)))
           .second)
    return;
  message += ending_;
  found_.emplace_back(offset,
                      Problem{.node = std::move(node), .input = std::move(input), .message = std::move(message)});
}

std::size_t Reporter::add_file(const std::string& file, const std::string& text) {
  if (const auto known = starts_.find(file); known != starts_.end()) return known->second;
  const std::size_t start = files_.empty() ? std::numeric_limits<std::size_t>::max() / 2
                                           : files_.back().start + files_.back().text.size() + 1;
  files_.push_back({file, text, start});
  return starts_[file] = start;
}

bool Reporter::may_search(std::size_t names) {
  constexpr std::size_t most_searched = 1000000;
  const bool may = searched_ < most_searched;
  if (may) searched_ += names;
  return may;
}

Problems Reporter::locate(std::string_view file, std::string_view text) const {
  auto sorted = found_;
  const auto offset_of = [](const auto& entry) { return entry.first; };
  std::ranges::stable_sort(sorted, {}, offset_of);
  const auto first_of = [&](std::size_t index) {
    return index < files_.size() ? std::ranges::lower_bound(sorted, files_[index].start, {}, offset_of) : sorted.end();
  };
  Problems problems;
  locate_in(file, text, 0, {sorted.begin(), first_of(0)}, problems);
  for (std::size_t i = 0; i < files_.size(); ++i) {
    locate_in(files_[i].name, files_[i].text, files_[i].start, {first_of(i), first_of(i + 1)}, problems);
  }
  return problems;
}

std::string excerpt(std::string_view text) {
  std::string shown;
  const std::size_t kept = character_start(text, longest_quote);
  for (const char byte : text.substr(0, kept)) {
    shown += is_control(byte) ? fmt::format("\\u{:04x}", int{byte}) : std::string(1, byte);
  }
  return kept < text.size() ? shown + "..." : shown;
}

std::string quote(std::string_view text) { return '"' + excerpt(text) + '"'; }

std::string list_cycle(std::span<const std::string> trail, const std::string& name) {
  std::string cycle;
  for (auto step = std::ranges::find(trail, name); step != trail.end(); ++step) cycle += quote(*step) + " -> ";
  return cycle + quote(name);
}

std::string near_miss(std::string_view word, std::span<const std::string> candidates) {
  if (word.size() > longest_quote) return {};
  const std::string* best = nullptr;
  std::size_t fewest = (word.size() + 1) / 3 + 1;
  for (const std::string& candidate : candidates) {
    if (std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size()) >= fewest) continue;
    if (const std::size_t edits = edit_distance(word, candidate); edits < fewest) {
      fewest = edits;
      best = &candidate;
    }
  }
  return best != nullptr ? fmt::format("; did you mean {}?", quote(*best)) : "";
}

std::string near_miss_or_list(std::string_view word, std::span<const std::string> candidates, std::string_view lead) {
  const std::string hint = near_miss(word, candidates);
  return hint.empty() ? fmt::format("; {} {}", lead, fmt::join(candidates, ", ")) : hint;
}

std::string to_text(const Problem& problem) {
  std::string text = problem.file;
  if (problem.line > 0) text += fmt::format(":{}:{}", problem.line, std::max(problem.column, 1));
  text += ": error: ";
  if (!problem.node.empty()) text += fmt::format("node {}{}", quote(problem.node), problem.input.empty() ? ": " : ", ");
  if (!problem.input.empty()) text += fmt::format("input {}: ", quote(problem.input));
  text += problem.message;
  if (!problem.source_line.empty()) text += "\n  " + problem.source_line;
  if (!problem.source_line.empty() && problem.source_column > 0)
    text += fmt::format("\n  {:>{}}", '^', problem.source_column);
  return text;
}

}  // namespace raygraph
