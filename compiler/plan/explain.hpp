#pragma once

#include <string>

#include "compiler/plan/plan.hpp"

namespace raygraph {

/// What the plan does with each part of the graph, and what stands in the way of a better one. One line each.
std::string explain(const Graph& graph, const Scene& scene, const Plan& plan, const GraphOptions& options);

}  // namespace raygraph
