// What the front ends for hand-written shaders agree on about `#include`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raygraph {

/// The paths to try for an include, in order. `"name"` has an `includer`, beside which it is sought first; `<name>` has
/// none.
std::vector<std::string> include_paths(std::string_view name, const std::optional<std::string>& includer,
                                       const std::vector<std::string>& folders);

/// The one spelling by which a file is known, as `include_paths` gives it.
std::string normal_path(std::string_view path);

}  // namespace raygraph
