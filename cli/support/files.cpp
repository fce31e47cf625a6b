#include "cli/support/files.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "cli/support/failure.hpp"
#include "raygraph/limits.hpp"

namespace raygraph::cli {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail_to_write(const fs::path& path, const std::error_code& error) {
  throw Failure(Exit::environment, fmt::format("cannot write {}: {}", path.string(), error.message()));
}

/// New contents that wait beside their destinations, and are removed unless they are committed.
class StagedFiles {
 public:
  StagedFiles() = default;
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;

  ~StagedFiles() {
    std::error_code ignored;
    for (const auto& [destination, temporary] : temporaries_) fs::remove(temporary, ignored);
  }

  void add(const fs::path& path, const std::string& bytes) {
    std::error_code error;
    // Resolved, so that a symbolic link is written through instead of replaced.
    const fs::path destination = fs::weakly_canonical(fs::absolute(path), error);
    if (!error) fs::create_directories(destination.parent_path(), error);
    if (error) fail_to_write(path, error);
    if (fs::exists(destination, error) && !fs::is_regular_file(destination, error)) {
      throw Failure(Exit::environment, fmt::format("cannot write {}: it is not a regular file", path.string()));
    }

    const fs::path temporary =
        destination.parent_path() / fmt::format(".raygraph-{:08x}{:08x}.tmp", random_(), random_());
    temporaries_.emplace_back(destination, temporary);
    std::ofstream stream(temporary, std::ios::binary);
    stream << bytes;
    stream.close();
    if (!stream) fail_to_write(path, last_error());
  }

  void commit() {
    for (const auto& [destination, temporary] : temporaries_) {
      std::error_code error;
      fs::rename(temporary, destination, error);
      if (error) fail_to_write(destination, error);
    }
    temporaries_.clear();
  }

 private:
  std::random_device random_;
  std::vector<std::pair<fs::path, fs::path>> temporaries_;
};

}  // namespace

std::optional<std::string> read_file(const fs::path& path, std::size_t enough) {
  std::ifstream stream(path, std::ios::binary);
  std::string bytes;
  std::array<char, 65536> chunk{};
  while (stream && bytes.size() < enough) {
    stream.read(chunk.data(), chunk.size());
    bytes.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (!stream && !stream.eof()) return std::nullopt;
  return bytes;
}

std::optional<std::string> read_input(const std::string& path, Problems& problems) {
  std::optional<std::string> bytes = read_file(path, max_file_bytes + 1);
  if (!bytes) problems.push_back({.file = path, .message = "cannot read the file: " + last_error().message()});
  if (!bytes || bytes->size() <= max_file_bytes) return bytes;
  problems.push_back({.file = path, .message = fmt::format("the file {}", file_too_large)});
  return std::nullopt;
}

std::optional<std::string> read_named_file(const std::string& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing) ? read_file(path, max_file_bytes + 1) : std::nullopt;
}

void write_files(const Files& files, const std::vector<std::string>& inputs) {
  std::error_code missing;
  for (const auto& [path, bytes] : files) {
    for (const std::string& input : inputs) {
      if (!fs::equivalent(path, input, missing)) continue;
      throw Failure(Exit::wrong_input, fmt::format("writing {} would overwrite the input {}", path.string(), input));
    }
  }
  StagedFiles staged;
  for (const auto& [path, bytes] : files) {
    const bool unchanged = fs::is_regular_file(path, missing) && read_file(path) == bytes;
    if (!unchanged) staged.add(path, bytes);
  }
  staged.commit();
}

}  // namespace raygraph::cli
