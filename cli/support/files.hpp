#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "raygraph/problem.hpp"

namespace raygraph::cli {

/// Bytes by path.
using Files = std::map<std::filesystem::path, std::string>;

/// A file's bytes, or none if it cannot be read. Reading stops soon after `enough` of them.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t enough = std::string::npos);

/// A file's bytes, or none and one more problem that says why.
std::optional<std::string> read_input(const std::string& path, Problems& problems);

/// The bytes of a file that a graph names, or none. Only a regular file is read: a pipe or a device may never end.
/// One that is over `max_file_bytes` is cut short past that, for the compiler to refuse.
std::optional<std::string> read_named_file(const std::string& path);

/// Replaces all the files or none, making their folders, and leaves alone those that already have these bytes.
/// Throws a `Failure` if one of them is among `inputs` or cannot be written.
void write_files(const Files& files, const std::vector<std::string>& inputs);

}  // namespace raygraph::cli
