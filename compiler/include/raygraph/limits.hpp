// Limits that a host's own reading of files can keep to.
#pragma once

#include <cstddef>
#include <string_view>

namespace raygraph {

/// A longer graph, shader or image is refused, so a reader may stop one byte past this.
inline constexpr std::size_t max_file_bytes = std::size_t{64} << 20U;
/// What is said of such a file, after its name.
inline constexpr std::string_view file_too_large = "is over 64 MB, which is the most that raygraph reads";

}  // namespace raygraph
