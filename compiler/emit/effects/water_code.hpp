// Water. `...` stands for the context's parameters.
#pragma once

#include "compiler/analyse/scene.hpp"
#include "compiler/emit/printer.hpp"

namespace raygraph {

/// After `add_sources`:
///
///     struct rg_Water { int index; float level; float refraction; vec3 absorption; vec3 color; float glint;
///                       float roughness; };
///     struct rg_WaterSpan { rg_Water water; float enter; float leave; bool enters_surface; bool leaves_surface; };
///     struct rg_WaterSplit { vec3 reflected; vec3 refracted; float fresnel; };
///     struct rg_WaterPath { vec3 light; vec3 transmittance; };
///     rg_WaterSpan rg_water_span(..., const rg_Ray ray);
///     rg_Water rg_water_at(..., const vec3 p);
///     vec3 rg_water_normal(..., const rg_Water water, const vec3 p, const float reach);
///     rg_WaterSplit rg_water_split(const rg_Water water, const vec3 direction, const vec3 normal);
///     vec3 rg_water_glint(..., const rg_Water water, const vec3 p, const vec3 direction, const vec3 normal);
///     rg_WaterPath rg_water_path(..., const rg_Water water, const vec3 p, const vec3 direction,
///                                const float thickness);
///     vec3 rg_water_color(..., const rg_Water water, const vec3 p, const vec3 direction, const vec3 normal,
///                         const vec3 mirrored, const vec3 behind, const float thickness);
///
/// A span is the first water that ends after `ray.start`; the ray starts in it if `enter <= ray.start`. With none,
/// `enter` is far away and nothing is absorbed. A ray that does not cross the surface crosses a side of the box, which
/// bends nothing. `reach` is the distance from the eye. A normal points up, and `direction` may come from either side.
/// `rg_water_color` is the surface from above: `mirrored` and `behind` are what the split's two rays see, and
/// `thickness` is the length of the refracted one.
void add_water(Module& module, const Scene& scene, const Fill& context);

/// The share of a light that gets down to `p`, in terms of a variable `rg_Water water`. A null `reach` is a distant
/// light, and a null `toward` is light from all sides.
Value water_filter(Value p, Value toward = {}, Value reach = {});

}  // namespace raygraph
