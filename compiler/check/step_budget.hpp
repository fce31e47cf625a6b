#pragma once

#include "compiler/check/graph.hpp"

namespace raygraph {

/// `max_steps`, where the graph gives none.
constexpr double usual_steps = 512;

/// Reports a scene whose step counts, each within its own limit, multiply to enough to hang a GPU.
void check_step_budget(const Node& scene, Reporter& reporter);

}  // namespace raygraph
