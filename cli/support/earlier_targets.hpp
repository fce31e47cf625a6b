#pragma once

#include <filesystem>
#include <functional>

#include "raygraph/bundle.hpp"

namespace raygraph::cli {

/// Makes the bundle again, with these targets besides its own. None if it cannot be made.
using Remake = std::function<std::optional<Bundle>(const std::vector<std::string>& more_targets)>;

/// Adds to the bundle each target of the manifest that an earlier run left in the folder, if the folder has just what
/// that target would get now. Gives that manifest's targets.
std::map<std::string, std::vector<Shader>> keep_current_targets(Bundle& bundle, const std::filesystem::path& folder,
                                                                const Remake& remake);

}  // namespace raygraph::cli
