#pragma once

#include "compiler/emit/printer.hpp"
#include "compiler/emit/template.hpp"
#include "compiler/plan/plan.hpp"

namespace raygraph {

/// Adds a group's queries, each of which takes the answer so far and improves on it:
///
///     rg_Hit  <name>_trace(context, ray, max_steps, hit)
///     float   <name>_shadow(context, ray, max_steps, lit)
///     rg_Taps <name>_occlusion(context, ray, taps)
///     float   <name>_nearest(context, p, reach, nearest)
void add_group(Module& module, const Group& group, const Fill& context);

}  // namespace raygraph
