// The core's exports for an engine. Every position, direction and length here is in the engine's own axes and units,
// and this is the one place where they are converted. `...` stands for `const rg_Inputs inputs` and the samplers.
//
//     struct rg_Inputs { float time; float time_residual; [float frame_number;] /* the parameters */
//                        mat4 object_to_world; mat4 world_to_object; };
//     struct rg_View { mat4 world_to_clip; vec2 depths; bool clips_near; };
//
// A matrix multiplies a column on its right. SPIRV-Cross's HLSL has it the other way, as `mul(vector, matrix)`.
// `world_to_clip` is that of the pass being drawn, whatever its projection. `depths` are z/w at its near and far
// planes: (-1, 1), (0, 1), (1, 0) or (1, -1). `clips_near` is false where a shadow pass flattens what lies before its
// near plane. `clip` is x/w and y/w under that matrix, and `pixel_size` is in those units. `on_ray` is any point of
// the world on the pixel's ray, such as the cage's.
//
//     float rg_buffer_depth(const rg_View view, const vec3 position);   // What the depth buffer holds, from 0 to 1.
//     vec3 rg_screen_point(const rg_View view, const vec2 clip);        // An `on_ray` for a full-screen pass.
//
// With a surface:
//
//     struct rg_Solid { bool is_hit; vec3 position; vec3 object_position; vec3 normal; vec3 albedo; float metallic;
//                       float roughness; float specular; vec3 emission; float occlusion; };
//     rg_Solid rg_solid(..., const rg_View view, const vec3 on_ray);
//     float rg_solid_shadow(..., const vec3 position, const vec3 toward, const float reach);  // By the surface alone.
//     float rg_distance(..., const vec3 p);   // In the graph's own space, axes and units.
//
// Colours are linear. A `specular` of 0.5 reflects 4%. Under the graph's own lighting, `emission` is the whole colour.
//
// With volumes or fog; with caustics or water; with water:
//
//     vec4 rg_media_pixel(..., const rg_View view, const vec3 on_ray, const vec2 pixel);   // Premultiplied colour.
//     vec3 rg_caustics_at(..., const vec3 position, const vec3 normal);                    // Multiplies a lit colour.
//     vec3 rg_caustics_pixel(..., const rg_View view, const vec3 on_ray, const vec2 pixel_size);   // The same.
//     vec4 rg_water_pixel(..., const rg_View view, const vec3 on_ray, const vec2 pixel_size);
//
// `rg_water_pixel` replaces the colour, caustics included, unless its alpha is 0. Effects ask the engine through these
// hooks, which stand after `rg_screen_point` and whose bodies a target supplies:
//
//     float rg_host_scene_depth(const vec2 clip);   // Of what is opaque, as `rg_buffer_depth` gives it.
//     vec3 rg_host_scene_color(const vec2 clip);    // Linear.
//
// A depth below 0 stands for nothing there. Under the engine's lighting there are also:
//
//     struct rg_Light { vec3 color; bool is_local; vec3 position; vec3 direction; float range; float decay;
//                       float outer; float inner; bool casts_shadow; };
//     int rg_host_light_count();
//     rg_Light rg_host_light(const int index);      // The sun, if there is one, comes first.
//     float rg_host_shadow(const int index, const vec3 position);   // 1 in full light.
//     vec3 rg_host_sky(const vec3 normal);          // What a white matt surface shows under the sky alone.
//     float rg_host_distance(const vec3 position);  // To what casts soft shadows besides; 1e18 if unknown.
//
// A light's `color` is what a white matt surface facing it shows; for a local light, from one metre. That falls with
// the distance to the power of `decay`, and to nothing at a `range` above 0. `direction` is the unit way that light
// travels. `outer` and `inner` are a cone's cosines, and -3 and -2 for a point light.
#pragma once

#include "compiler/analyse/scene.hpp"
#include "compiler/emit/printer.hpp"

namespace raygraph {

/// What the context must have for these two: the engine's `unit`, and more.
Fill boundary_terms(Axes axes);

/// The structs, the rays and the hooks: all that the rest of the core may use.
void add_boundary_hooks(Module& module, const Fill& context);

/// The exports, after everything else.
void add_boundary_exports(Module& module, const Scene& scene, const Fill& context);

}  // namespace raygraph
