#include "cli/support/depfile.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "cli/support/failure.hpp"

namespace raygraph::cli {
namespace {

namespace fs = std::filesystem;

std::string escaped(const fs::path& path) {
  const std::string name = path.generic_string();
  // Make would take what follows as a command, and has no escape for these that Ninja reads too.
  if (name.find_first_of("\n\r;") != std::string::npos || name.find("!=") != std::string::npos) {
    throw Failure(Exit::wrong_input,
                  fmt::format(R"(a depfile cannot list {:?}; rename it without a line break, ";" or "!=")", name));
  }
  std::string text;
  for (const char letter : name) {
    if (letter == ' ' || letter == '#') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

std::string make_rule(const std::string& path, const std::vector<std::string>& inputs) {
  std::set<fs::path> files;
  std::error_code missing;
  for (const std::string& input : inputs) {
    if (fs::is_regular_file(input, missing)) files.insert(fs::absolute(input));
  }
  std::string rule = escaped(path) + ":";
  for (const fs::path& file : files) rule += " \\\n  " + escaped(file);
  return rule + "\n";
}

}  // namespace

void write_with_depfile(const Files& files, const std::vector<std::string>& inputs, const std::string& depfile) {
  const std::string rule = depfile.empty() ? "" : make_rule(depfile, inputs);
  write_files(files, inputs);
  if (depfile.empty()) return;
  // Last, so that a run that is killed does not count as good.
  write_files({{depfile, rule}}, inputs);
  fs::last_write_time(depfile, fs::file_time_type::clock::now());
}

}  // namespace raygraph::cli
