// Caustics. `...` stands for the context's parameters.
#pragma once

#include "compiler/analyse/scene.hpp"
#include "compiler/emit/printer.hpp"

namespace raygraph {

/// After `add_sources`:
///
///     struct rg_Caustic { vec3 factor; vec3 bleed; };
///     rg_Caustic rg_caustics(..., const vec3 p, const vec3 normal, const vec3 toward, const float shadow);
///
/// `toward` points at the sun, and `shadow` is 1 in full light. A matt surface receives the sun's light times
/// `factor * max(dot(normal, toward), 0) * shadow + bleed`. Where that is 0 with any factor, the factor may be left
/// at 1.
void add_caustics(Module& module, const Scene& scene, const Fill& context);

}  // namespace raygraph
