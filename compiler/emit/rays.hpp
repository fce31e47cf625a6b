#pragma once

#include "compiler/emit/printer.hpp"

namespace raygraph {

/// Adds the types and small functions that all marching code uses. Targets drop those that a scene does not.
/// `fineness` is as in `GraphOptions`.
void add_ray_library(Module& module, double fineness);

}  // namespace raygraph
