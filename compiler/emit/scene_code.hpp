#pragma once

#include "compiler/emit/printer.hpp"
#include "compiler/plan/plan.hpp"

namespace raygraph {

/// The whole core.
Module emit_scene(Graph& graph, const Scene& scene, const Plan& plan, const GraphOptions& options);

}  // namespace raygraph
