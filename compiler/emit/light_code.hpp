#pragma once

#include "compiler/analyse/scene.hpp"
#include "compiler/emit/printer.hpp"
#include "compiler/emit/template.hpp"

namespace raygraph {

/// Defines `rg_shade`, after the queries and the materials.
void add_lights(Module& module, const Scene& scene, const Fill& context);

}  // namespace raygraph
