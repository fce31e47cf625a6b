#include "cli/support/depfile.hpp"

#include <filesystem>
#include <set>

#include "cli/support/files.hpp"

namespace raygraph::cli {
namespace {

namespace fs = std::filesystem;

std::string escaped(const fs::path& path) {
  std::string text;
  for (const char letter : path.generic_string()) {
    if (letter == ' ' || letter == '#') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

}  // namespace

void write_depfile(const std::string& path, const std::vector<std::string>& inputs) {
  std::set<fs::path> files;
  std::error_code missing;
  for (const std::string& input : inputs) {
    if (fs::is_regular_file(input, missing)) files.insert(fs::absolute(input));
  }
  std::string rule = escaped(path) + ":";
  for (const fs::path& file : files) rule += " \\\n  " + escaped(file);
  write_files({{path, rule + "\n"}}, inputs);
  fs::last_write_time(path, fs::file_time_type::clock::now());
}

}  // namespace raygraph::cli
