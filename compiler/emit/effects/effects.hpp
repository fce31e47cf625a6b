// The effects' part of the core. `...` stands for the context's parameters, and a `grain` is a pixel's centre and the
// frame's number. A ray has a unit direction, and its `end` is the opaque depth.
#pragma once

#include "compiler/emit/printer.hpp"
#include "compiler/emit/template.hpp"
#include "compiler/plan/plan.hpp"

namespace raygraph {

/// Which of `effects`, `volumes`, `fog`, `media` (either of those), `caustics` and `water` the scene has; whether
/// lights can be `distant_sources`, `local_sources` and `shadowed_sources`, or give `sharp_light`; and `engine`,
/// `engine_lights` and `optimize`.
Fill effect_flags(const Scene& scene, const GraphOptions& options);

/// All of the below that the scene needs, after the surface's queries, and with any media:
///
///     struct rg_Medium { vec3 light; vec3 transmittance; };
///     rg_Medium rg_media(..., const rg_Ray ray, const vec3 grain);
void add_effects(Module& module, const Scene& scene, const Plan& plan, const Fill& context);

/// All that effects know of lights and surfaces. Under an engine's lighting, these ask its hooks.
///
///     struct rg_Source { vec3 power; bool is_local; vec3 position; vec3 direction; float radius; float range;
///                        float outer; float inner; float softness; float shadow_distance; };
///     struct rg_Arrival { vec3 light; vec3 toward; float reach; };
///     float rg_opacity(const float depth);
///     float rg_phase(const float cosine, const float anisotropy);
///     rg_Arrival rg_arrival(const rg_Source source, const vec3 p);
///     int rg_source_count(...);
///     rg_Source rg_source(..., const int index);
///     rg_Source rg_sun(...);
///     vec3 rg_sky(..., const vec3 sky_way);
///     float rg_source_shadow(..., const int index, const rg_Source source, const rg_Arrival arrival, const vec3 p);
///
/// `direction` is the way that light travels. `outer` and `inner` are a cone's cosines, and below -1 for a point
/// light. A `range` of 0 is no limit, and a `softness` of 0 is no shadow. The sun, if there is one, is source 0.
void add_sources(Module& module, const Scene& scene, const Fill& context);

/// `float rg_world_shadow(..., const rg_Ray ray)`, for effects and for engines. The ray's start is not read.
void add_world_shadow(Module& module, const Scene& scene, Fill with);

/// `float NAME(..., const vec3 grain)`, from 0 to 1, for the value of an effect's `dither` input. Gives NAME.
std::string require_dither(Module& module, Value dither, const Fill& context);

///     struct rg_Haze;  // What one ray needs in order to know the fog's depth.
///     rg_Haze rg_haze(..., const rg_Ray ray, const vec3 grain);
///     float rg_fog_depth(..., const rg_Haze haze, const rg_Ray ray, const float t);  // Optical, from ray.start.
void add_fog_depth(Module& module, const Scene& scene, const Fill& context);

///     struct rg_Veil { vec3 light; float transmittance; float share; /* and more */ };
///     rg_Veil rg_volumes(..., const rg_Ray ray, const vec3 grain[, const rg_Haze haze]);
///     float rg_veil_at(const rg_Veil veil, const float t);  // The volumes' transmittance so far.
///     vec3 rg_volume_shadow(..., const vec3 p, const vec3 toward, const float reach);
///
/// `share` is the part of the pixel that volumes hide, as seen through the fog.
void add_volumes(Module& module, const Plan& plan, const Fill& context);

///     vec3 rg_fog_light(..., const rg_Haze haze, const rg_Ray ray, const vec3 grain[, const rg_Veil veil]);
void add_fog_light(Module& module, const Scene& scene, const Fill& context);

}  // namespace raygraph
