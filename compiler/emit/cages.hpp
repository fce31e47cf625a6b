#pragma once

#include "compiler/analyse/scene.hpp"
#include "compiler/analyse/to_bounds.hpp"
#include "compiler/emit/core.hpp"

namespace raygraph {

/// As `Core::passes`, in the graph's own axes. A cage stands a little clear of what it holds.
std::map<Core::Pass, std::optional<Bounds>> cages_of(const Scene& scene);

}  // namespace raygraph
