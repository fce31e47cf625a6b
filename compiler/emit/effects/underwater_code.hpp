// Caustics and water for a host that has only a depth buffer and a colour buffer.
#pragma once

#include "compiler/analyse/scene.hpp"
#include "compiler/emit/printer.hpp"

namespace raygraph {

/// After the media: whichever of `add_caustics` and `add_water` the scene needs, and with either of them
///
///     vec3 rg_position_from_depth(const mat4 clip_to_world, const vec2 clip, const float depth);
///     vec3 rg_normal_from_depths(const mat4 clip_to_world, const vec2 clip, const vec2 pixel_size, const float depth,
///                                const vec4 along_x, const vec4 along_y, const vec3 view);
///     vec3 rg_relit(..., const vec3 color, const vec3 p, const vec3 normal);
///
/// `clip`, `pixel_size` and depths are in the matrix's clip space after the divide, under any convention. `along_x` and
/// `along_y` are the depths 2 and 1 pixels before and 1 and 2 pixels after, and `view` points at the eye. `rg_relit`
/// takes a pixel that `rg_sun` and `rg_sky` lit in the air, and gives it caustics and the water's tint on its light.
void add_underwater(Module& module, const Scene& scene, const Fill& context);

}  // namespace raygraph
