#include "cli/support/files.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "cli/support/failure.hpp"
#include "cli/support/staged_files.hpp"
#include "raygraph/limits.hpp"

namespace raygraph::cli {

namespace fs = std::filesystem;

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
  if (!bytes)
    problems.push_back({.file = path, .message = "cannot read the file: " + std::generic_category().message(errno)});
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
