#include "compiler/emit/effects/underwater_code.hpp"

#include "compiler/emit/effects/caustics_code.hpp"
#include "compiler/emit/effects/water_code.hpp"

namespace raygraph {
namespace {

// A plane's depth is linear across the screen, so the side whose two depths point best at the middle one lies on the
// same surface. A lit colour does not tell how much of it is the sun's, so that is taken to be as for a matt surface.
constexpr std::string_view buffer_functions = R"(
vec3 rg_position_from_depth(const mat4 clip_to_world, const vec2 clip, const float depth) {
  vec4 world = clip_to_world * vec4(clip, depth, 1.0);
  return world.xyz / (abs(world.w) < 1e-12 ? 1e-12 : world.w);
}

float rg_depth_slope(const float depth, const vec4 beside) {
  vec2 miss = abs(2.0 * beside.yz - beside.xw - depth);
  return miss.x < miss.y ? depth - beside.y : beside.z - depth;
}

vec3 rg_normal_from_depths(const mat4 clip_to_world, const vec2 clip, const vec2 pixel_size, const float depth,
                           const vec4 along_x, const vec4 along_y, const vec3 view) {
  vec3 p = rg_position_from_depth(clip_to_world, clip, depth);
  vec4 across = clip_to_world * vec4(pixel_size.x, 0.0, rg_depth_slope(depth, along_x), 0.0);
  vec4 up = clip_to_world * vec4(0.0, pixel_size.y, rg_depth_slope(depth, along_y), 0.0);
  vec3 normal = cross(across.xyz - p * across.w, up.xyz - p * up.w);
  float largest = max(max(abs(normal.x), abs(normal.y)), abs(normal.z));
  if (largest < 1e-30) return view;
  return normalize(normal / (dot(normal, view) < 0.0 ? -largest : largest));
}

vec3 rg_relit(${parameters}const vec3 color, const vec3 p, const vec3 normal) {
  rg_Source sun = rg_sun(${only_arguments});
  rg_Arrival arrival = rg_arrival(sun, p);
  float facing = max(dot(normal, arrival.toward), 0.0);
  float shadow = facing > 0.0 ? rg_source_shadow(${arguments}0, sun, arrival, p) : 0.0;
  vec3 around = rg_sky(${arguments}normal);
  vec3 light = arrival.light * (facing * shadow);
  vec3 before = light + around;
?caustics rg_Caustic caustic = rg_caustics(${arguments}p, normal, arrival.toward, shadow);
?caustics light = light * caustic.factor + arrival.light * caustic.bleed;
?water rg_Water water = rg_water_at(${arguments}p);
?water ${statements}
?water light *= ${sun_filter};
?water around *= ${sky_filter};
  return color * (light + around + 1e-6) / (before + 1e-6);
}
)";

}  // namespace

void add_underwater(Module& module, const Scene& scene, const Fill& context) {
  const bool has_caustics = !context.at("caustics").empty();
  const bool has_water = !context.at("water").empty();
  if (!has_caustics && !has_water) return;
  Fill with = context;
  if (has_caustics) add_caustics(module, scene, with);
  if (has_water) add_water(module, scene, with);

  Values& values = *scene.background->owner;
  Block block(module);
  spell(with, block,
        {{"sun_filter", water_filter(values.point(), values.symbol("arrival.toward", 3, uses::point))},
         {"sky_filter", water_filter(values.point())}});
  with["statements"] = block.take();
  module.add(fill(buffer_functions, with));
  module.comments.insert({
      {"rg_position_from_depth", "The point that a sample of a depth buffer shows."},
      {"rg_depth_slope", "The change in depth over one pixel, on the side that has no edge."},
      {"rg_normal_from_depths", "The normal, from the depths up to two pixels to each side. View points at the eye."},
      {"rg_relit", "A colour that was lit in the air, as it is lit under water."},
  });
}

}  // namespace raygraph
