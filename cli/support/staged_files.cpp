#include "cli/support/staged_files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <set>

#include "cli/support/failure.hpp"

namespace raygraph::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = ".raygraph-";
constexpr std::string_view suffix = ".tmp";
constexpr std::size_t digits = 16;

[[noreturn]] void fail_to_write(const fs::path& path, const std::string& reason) {
  throw Failure(Exit::environment, fmt::format("cannot write {}: {}", path.string(), reason));
}

bool is_temporary(std::string_view name) {
  const std::size_t end = prefix.size() + digits;
  return name.starts_with(prefix) && name.find_first_not_of("0123456789abcdef", prefix.size()) == end &&
         name.substr(end) == suffix;
}

void remove_leftovers(const fs::path& folder) {
  // Once, or a long sequence would list all its pictures again for each.
  static std::set<fs::path> swept;
  if (!swept.insert(folder).second) return;
  std::error_code error;
  std::vector<fs::path> found;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (is_temporary(entry->path().filename().string())) found.push_back(entry->path());
  }
  // Asked after the listing, since a writer marks the folder before it makes a file.
  if (found.empty() || FolderInUse::may_be_by_another_process(folder)) return;
  for (const fs::path& file : found) fs::remove(file, error);
}

}  // namespace

StagedFiles::~StagedFiles() {
  std::error_code ignored;
  for (const auto& [destination, temporary] : temporaries_) fs::remove(temporary, ignored);
}

void StagedFiles::add(const fs::path& path, const std::string& bytes) {
  std::error_code error;
  // Resolved, so that a symbolic link is written through instead of replaced.
  const fs::path destination = fs::weakly_canonical(fs::absolute(path), error);
  const fs::path folder = destination.parent_path();
  if (!error) fs::create_directories(folder, error);
  if (error) fail_to_write(path, error.message());
  if (fs::exists(destination, error) && !fs::is_regular_file(destination, error)) {
    fail_to_write(path, "it is not a regular file");
  }
  remove_leftovers(folder);
  folders_.try_emplace(folder, folder);

  const fs::path temporary = folder / fmt::format("{}{:08x}{:08x}{}", prefix, random_(), random_(), suffix);
  temporaries_.emplace_back(destination, temporary);
  std::ofstream stream(temporary, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) fail_to_write(path, std::generic_category().message(errno));
}

void StagedFiles::commit() {
  for (const auto& [destination, temporary] : temporaries_) {
    std::error_code error;
    fs::rename(temporary, destination, error);
    if (error) fail_to_write(destination, error.message());
  }
  temporaries_.clear();
}

}  // namespace raygraph::cli
