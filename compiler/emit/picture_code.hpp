#pragma once

#include "compiler/emit/printer.hpp"
#include "compiler/emit/template.hpp"
#include "compiler/plan/plan.hpp"

namespace raygraph {

/// Defines `rg_pixel`, after `rg_shade`: the camera's rays, their bounces, and how their light is displayed.
void add_picture(Module& module, const Scene& scene, const Plan& plan, const GraphOptions& options,
                 const Fill& context);

}  // namespace raygraph
