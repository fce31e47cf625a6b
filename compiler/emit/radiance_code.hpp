#pragma once

#include "compiler/analyse/scene.hpp"
#include "compiler/emit/printer.hpp"
#include "compiler/emit/template.hpp"

namespace raygraph {

/// Defines `rg_background` and `rg_radiance`, after `rg_shade`: a ray's way through the scene, with its bounces.
void add_radiance(Module& module, const Scene& scene, Fill with);

}  // namespace raygraph
