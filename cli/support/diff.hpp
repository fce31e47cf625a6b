#pragma once

#include <string>
#include <string_view>

namespace raygraph::cli {

/// A short unified diff from a file's old contents to its new ones, or one line if either is not text.
std::string diff(const std::string& file, std::string_view old_bytes, std::string_view new_bytes);

}  // namespace raygraph::cli
