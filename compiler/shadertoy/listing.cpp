#include "compiler/shadertoy/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/spirv/includes.hpp"
#include "compiler/spirv/text.hpp"
#include "raygraph/limits.hpp"

namespace raygraph {
namespace {

constexpr std::size_t most_lines = 1'000'000;

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) plain += text[i] == '\r' ? '\n' : text[i];
  }
  return plain;
}

/// The length of the comment that starts the text: 0 if none does, or if it never ends, which glslang reports.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("/*")) {
    const std::size_t end = text.find("*/", 2);
    return end == std::string_view::npos ? 0 : end + 2;
  }
  if (!text.starts_with("//")) return 0;
  std::size_t end = text.find('\n');
  while (end != std::string_view::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

/// Every line keeps its number.
std::string without_comments(std::string_view text) {
  std::string code;
  bool is_directive = false;
  while (!text.empty()) {
    const std::size_t length = comment_length(text);
    if (length == 0) {
      is_directive = text[0] == '#' || (is_directive && (text[0] != '\n' || code.ends_with('\\')));
      code += text[0];
    } else {
      code += ' ';
      for (auto ends = std::ranges::count(text.substr(0, length), '\n'); ends > 0; --ends)
        code += is_directive ? "\\\n " : "\n";
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return code;
}

/// What follows `#name` in the line, if it is that directive.
std::optional<std::string_view> directive(std::string_view line, std::string_view name) {
  line = trimmed(line);
  if (!line.starts_with('#')) return std::nullopt;
  line = trimmed(line.substr(1));
  if (!line.starts_with(name)) return std::nullopt;
  line.remove_prefix(name.size());
  if (!line.empty() && is_identifier_character(line[0])) return std::nullopt;
  return trimmed(line);
}

}  // namespace

void Listing::add_line(std::string_view line, Place place) {
  text_.append(line) += '\n';
  places_.push_back(std::move(place));
}

void Listing::add_failure(std::string message, Place place) {
  place.failure = std::move(message);
  add_line("#error here", std::move(place));  // glslang reports a bare one a line late.
}

void Listing::add_define(const std::string& define) {
  const std::size_t equals = define.find('=');
  const std::string name = define.substr(0, equals);
  const Place place{.file = "-D " + name};
  if (name.empty() || define.find_first_of("\r\n\\") != std::string::npos) {
    add_failure("a macro takes NAME or NAME=VALUE, on one line", place);
  } else {
    const std::string value = equals == std::string::npos ? "1" : define.substr(equals + 1);
    add_line(fmt::format("#define {} {}", name, without_comments(value)), place);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): a file is never open twice.
void Listing::add_file(const std::string& file, std::string_view text) {
  const std::string plain = with_plain_line_ends(without_byte_order_mark(text));
  const std::string code = without_comments(plain);
  const std::vector<std::string_view> written = split_lines(plain);
  const std::vector<std::string_view> lines = split_lines(code);
  open_files_.push_back(normal_path(file));
  const auto is_once = [](std::string_view line) { return directive(line, "pragma") == "once"; };
  const bool is_guarded = std::ranges::any_of(lines, is_once);
  if (is_guarded) {
    const std::size_t number = guards_.emplace(normal_path(file), guards_.size()).first->second;
    add_line(fmt::format("#ifndef rg_once_{}", number), {file});
    add_line(fmt::format("#define rg_once_{}", number), {file});
  }
  for (std::size_t i = 0; i < std::min(lines.size(), written.size()); ++i) {
    Place place{file, static_cast<int>(i + 1), quoted_line(written[i])};
    if (const auto argument = directive(lines[i], "include")) {
      add_include(*argument, std::move(place));
    } else if (directive(lines[i], "version")) {
      add_failure("a Shadertoy file has no #version: it is always GLSL ES 3.00", std::move(place));
    } else {
      add_line(is_once(lines[i]) || directive(lines[i], "line") ? "" : lines[i], std::move(place));
    }
  }
  add_line("", {file, static_cast<int>(written.size())});  // Ends a continued line.
  if (is_guarded) add_line("#endif", {file});
  open_files_.pop_back();
}

// NOLINTNEXTLINE(misc-no-recursion)
void Listing::add_include(std::string_view argument, Place place) {
  const bool is_quoted = argument.starts_with('"') && argument.ends_with('"');
  if (argument.size() < 3 || !(is_quoted || (argument.starts_with('<') && argument.ends_with('>')))) {
    add_failure(R"(#include takes "FILE" or <FILE>)", std::move(place));
    return;
  }
  if (places_.size() > most_lines) {
    add_failure(fmt::format("the includes come to over {} lines", most_lines), std::move(place));
    return;
  }
  const auto includer = is_quoted ? std::optional(place.file) : std::nullopt;
  for (const std::string& path :
       include_paths(argument.substr(1, argument.size() - 2), includer, toy_.include_folders)) {
    if (std::ranges::count(open_files_, path) > 0) return;  // As its guard would have it.
    if (const auto text = reader_.read_file ? reader_.read_file(path) : std::nullopt) {
      if (text->size() > max_file_bytes)
        return add_failure(fmt::format("the include {} {}", argument, file_too_large), std::move(place));
      add_file(path, *text);
      return;
    }
  }
  add_failure(fmt::format("cannot find the include {}", argument), std::move(place));
}

void Listing::locate(Problems& problems) const {
  for (Problem& problem : problems) {
    if (problem.line < 1 || places_.empty()) continue;
    const Place& place = places_[std::min(static_cast<std::size_t>(problem.line), places_.size()) - 1];
    problem = {.file = place.file,
               .line = place.line,
               .message = place.failure.empty() ? problem.message : place.failure,
               .source_line = place.quote};
  }
}

}  // namespace raygraph
