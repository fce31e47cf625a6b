#pragma once

#include "compiler/emit/core.hpp"
#include "compiler/plan/plan.hpp"

namespace raygraph {

/// Fills in the core's GLSL and comments.
void emit_scene(Graph& graph, const Scene& scene, const Plan& plan, View view, Core& core);

}  // namespace raygraph
