// Displacements and noise make a shape dear to evaluate and steep, but only matter close to it.
#pragma once

#include <vector>

#include "compiler/analyse/shape.hpp"

namespace raygraph {

/// The noises and textures that these values read.
std::vector<Value> layers_in(std::span<const Value> values);

/// Whether a shape is a primitive that may use noise, or a modifier that adds something to its child's distance.
bool may_have_detail(const Shape& shape);

/// Ways to leave such a shape's `distance` early, coarsest first. `base` is the symbol for the child's distance.
///
/// Each has a lower limit of the distance, with some detail left out. Where that is beyond `reach`, it gives the
/// value that makes the march take the limit's own, longer, safe step.
std::vector<EarlyExit> coarse_exits(const Shape& shape, Value distance, Value base, Value reach);

}  // namespace raygraph
