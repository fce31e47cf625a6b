#pragma once

#include "compiler/analyse/scene.hpp"
#include "compiler/emit/core.hpp"

namespace raygraph {

/// Over all times and parameter values; none if the box is endless.
std::optional<Bounds> to_bounds(const Box& box);

/// As `Core::passes`, in the graph's own axes. A cage stands a little clear of what it holds.
std::map<Core::Pass, std::optional<Bounds>> cages_of(const Scene& scene);

}  // namespace raygraph
