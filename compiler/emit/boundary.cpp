#include "compiler/emit/boundary.hpp"

#include <fmt/format.h>

#include "compiler/emit/axes.hpp"
#include "compiler/emit/cages.hpp"
#include "compiler/emit/material_code.hpp"

namespace raygraph {
namespace {

// A pixel's ray is where two planes of the projection meet, which needs no inverse and no camera. It is anchored at the
// cage, so that the eye's distance costs no digits.
constexpr std::string_view rays_and_hooks = R"(
struct rg_View { mat4 world_to_clip; vec2 depths; bool clips_near; };
struct rg_Sight { vec3 origin; vec3 direction; vec2 clip; float near; float eye; float height; };
struct rg_Light {
  vec3 color; bool is_local; vec3 position; vec3 direction; float range; float decay; float outer; float inner;
  bool casts_shadow;
};

vec3 rg_to_engine(const vec3 v) { return v.${order} * ${factors}; }
vec3 rg_from_engine(const vec3 v) { return (v / ${factors}).${order}; }

float rg_buffer_depth(const rg_View view, const vec3 position) {
  vec4 projected = view.world_to_clip * vec4(position, 1.0);
  float depth = projected.z / max(projected.w, 1e-12);
  return clamp(min(view.depths.x, view.depths.y) < 0.0 ? 0.5 * depth + 0.5 : depth, 0.0, 1.0);
}

vec3 rg_screen_point(const rg_View view, const vec2 clip) {
  mat4 rows = transpose(view.world_to_clip);
  vec4 a = rows[0] - clip.x * rows[3];
  vec4 b = rows[1] - clip.y * rows[3];
  vec4 c = rows[3].xyz == vec3(0.0) ? rows[2] - view.depths.x * rows[3] : rows[3] - vec4(0.0, 0.0, 0.0, 10.0 * ${unit});
  return (a.w * cross(b.xyz, c.xyz) + b.w * cross(c.xyz, a.xyz) + c.w * cross(a.xyz, b.xyz)) / -dot(a.xyz, cross(b.xyz, c.xyz));
}

rg_Sight rg_sight(const rg_View view, const vec3 on_ray) {
  mat4 rows = transpose(view.world_to_clip);
  vec4 projected = view.world_to_clip * vec4(on_ray, 1.0);
  vec2 clip = projected.xy / max(projected.w, 1e-12);
  vec3 way = normalize(cross(normalize(rows[0].xyz - clip.x * rows[3].xyz), normalize(rows[1].xyz - clip.y * rows[3].xyz)));
  float onward = sign(view.depths.y - view.depths.x);
  vec3 near_normal = onward * (rows[2].xyz - view.depths.x * rows[3].xyz);
  bool is_parallel = rows[3].xyz == vec3(0.0);
  if (dot(way, is_parallel ? near_normal : rows[3].xyz) < 0.0) way = -way;
  float eye = is_parallel ? -${far} : -projected.w / max(dot(way, rows[3].xyz), 1e-12);
  float near = onward * (view.depths.x * projected.w - projected.z) / max(dot(way, near_normal), 1e-18);
  return rg_Sight(rg_from_engine(on_ray), normalize(rg_from_engine(way)), clip, (view.clips_near ? max(near, eye) : eye) / ${unit},
                  is_parallel ? 0.0 : eye / ${unit}, is_parallel ? 2.0 / (${unit} * length(rows[1].xyz)) : 0.0);
}

float rg_host_scene_depth(const vec2 clip) { return -1.0; }
vec3 rg_host_scene_color(const vec2 clip) { return vec3(0.0); }
int rg_host_light_count() { return 0; }
rg_Light rg_host_light(const int index) {
  return rg_Light(vec3(0.0), false, vec3(0.0), vec3(0.0, -1.0, 0.0), 0.0, 2.0, -3.0, -2.0, false);
}
float rg_host_shadow(const int index, const vec3 position) { return 1.0; }
vec3 rg_host_sky(const vec3 normal) { return vec3(0.0); }
float rg_host_distance(const vec3 position) { return ${far}; }
)";

// The march starts at the cage, with the error that the way there has earned.
constexpr std::string_view solid_exports = R"(
struct rg_Solid {
  bool is_hit; vec3 position; vec3 object_position; vec3 normal; vec3 albedo; float metallic; float roughness;
  float specular; vec3 emission; float occlusion;
};

rg_Solid rg_solid(const rg_Inputs inputs, ${data}const rg_View view, const vec3 on_ray) {
  rg_Solid solid = rg_Solid(false, on_ray, vec3(0.0), vec3(0.0, 1.0, 0.0), vec3(0.0), 0.0, 1.0, 0.0, vec3(0.0), 1.0);
  rg_Frame frame = rg_frame(inputs);
  rg_Sight sight = rg_sight(view, on_ray);
  mat3 to_object = mat3(frame.object_x, frame.object_y, frame.object_z);
  vec3 way = to_object * sight.direction;
  float speed = max(length(way), 1e-18);
  rg_Ray ray = rg_Ray(to_object * (sight.origin - frame.world_origin), way / speed, max(sight.near * speed, -${far}), ${far}, 0.0, 0.0);
  ${statements}
?caged vec2 span = rg_box_span(ray, ${cage_min}, ${cage_max});
!caged vec2 span = vec2(max(ray.start, -${max_distance}), ${far});
  if (span.x >= span.y) return solid;
  bool starts_inside = span.x <= ray.start;
  float spread = sight.height > 0.0 ? 0.0 : ${precision};
  float margin = max(${precision} * sight.height * speed + spread * (span.x - sight.eye * speed), ${min_distance});
  ray = rg_Ray(ray.origin + span.x * ray.direction, ray.direction, 0.0, min(span.y - span.x, ${max_distance}), margin, spread);
  int max_steps = int(${max_steps});
  if (starts_inside) ray.start = rg_leave_solid(${arguments}ray, max_steps);
  rg_Hit hit = rg_trace(${arguments}ray, max_steps);
  if (hit.t > ray.end) return solid;

  rg_Look look = rg_look(hit, -ray.direction);
  solid.is_hit = true;
  solid.position = rg_to_engine(sight.origin + (span.x + hit.t) / speed * sight.direction);
  solid.object_position = rg_to_engine(hit.position);
  solid.normal = normalize(rg_to_engine(normalize(look.normal * to_object)));
!engine_lights !bounces solid.emission = rg_shade(${arguments}hit, look, max_steps);
!engine_lights ?bounces ray.start = max(hit.t - 2.0 * max(ray.margin, ray.spread * hit.t), ray.start);
!engine_lights ?bounces ray.end += ${bounce_distance};
!engine_lights ?bounces solid.emission = rg_radiance(${arguments}ray, max_steps);
?engine_lights ${material}
  return solid;
}

float rg_solid_shadow(const rg_Inputs inputs, ${data}const vec3 position, const vec3 toward, const float reach) {
  rg_Frame frame = rg_frame(inputs);
  return rg_world_shadow(${arguments}rg_Ray(rg_from_engine(position), normalize(rg_from_engine(toward)), 0.0, reach / ${unit}, 0.0, 0.02));
}
)";

// Engines take a base colour and a metalness. The quadratic finds the pair with this diffuse colour and reflectance.
constexpr std::string_view engine_material = R"(
  float coat = 0.0;
  vec3 diffuse = hit.surface.color;
?toon diffuse += ${toon};
?gloss coat = 0.04 * ${gloss};
?gloss diffuse /= 1.0 - coat;
  vec3 both = diffuse + ${specular} + vec3(${mirror});
  vec2 means = vec2(dot(diffuse, vec3(1.0 / 3.0)), dot(both, vec3(1.0 / 3.0)));
  float matt = means.y <= 1e-9 ? 1.0 : min(2.0 * means.x / (means.y + sqrt(max(means.y * means.y - 4.0 * coat * means.x, 0.0))), 1.0);
  solid.albedo = max(both - coat * matt, 0.0);
  solid.metallic = 1.0 - matt;
  vec3 shine = vec3(0.0);
?phong shine += ${phong};
?glint shine += ${glint};
  solid.specular = min(12.5 * coat + sqrt(max(dot(shine, vec3(1.0 / 3.0)), 0.0)), 1.0);
  if (shine != vec3(0.0)) solid.roughness = pow(2.0 / (max(${shininess}, 1.0) + 2.0), 0.25);
?gloss solid.roughness = mix(solid.roughness, look.roughness, ${gloss});
  solid.roughness *= 1.0 - min(20.0 * dot(vec3(${mirror}), vec3(1.0 / 3.0)), 1.0);
?emission solid.emission = vec3(${emission});
?rim solid.emission += ${rim} * pow(max(1.0 - look.cosine, 1e-9), max(${rim_power}, 0.0));
?occlusion_radius solid.occlusion = rg_occlusion(${arguments}hit.position, hit.normal, ${occlusion_radius});
)";

constexpr std::string_view scene_depth = R"(
float rg_clip_depth(const rg_View view, const vec2 clip) {
  float depth = rg_host_scene_depth(clip);
  return depth < 0.0 ? view.depths.y : min(view.depths.x, view.depths.y) < 0.0 ? 2.0 * depth - 1.0 : depth;
}

float rg_sight_reach(const rg_View view, const rg_Sight sight, const float depth) {
  vec4 here = view.world_to_clip * vec4(rg_to_engine(sight.origin), 1.0);
  vec4 along = view.world_to_clip * vec4(rg_to_engine(sight.direction), 0.0);
  float onward = sign(view.depths.y - view.depths.x);
  return min(onward * (depth * here.w - here.z) / max(onward * (along.z - depth * along.w), 1e-12), 1e6);
}

rg_Ray rg_open_ray(const rg_View view, const rg_Sight sight) {
  return rg_Ray(sight.origin + sight.near * sight.direction, sight.direction, 0.0,
                max(rg_sight_reach(view, sight, rg_clip_depth(view, sight.clip)) - sight.near, 0.0), 0.0, 0.0);
}
)";

constexpr std::string_view media_export = R"(
vec4 rg_media_pixel(const rg_Inputs inputs, ${data}const rg_View view, const vec3 on_ray, const vec2 pixel) {
  rg_Frame frame = rg_frame(inputs);
  rg_Sight sight = rg_sight(view, on_ray);
  rg_Ray ray = rg_open_ray(view, sight);
?fog_distance ${fog_statements}
?fog_distance ray.end = min(ray.end, ${fog_distance});
  rg_Medium medium = rg_media(${arguments}ray, vec3(pixel, inputs.frame_number));
  return vec4(medium.light, 1.0 - medium.transmittance.g);
}
)";

constexpr std::string_view caustics_exports = R"(
vec3 rg_caustics_at(const rg_Inputs inputs, ${data}const vec3 position, const vec3 normal) {
  rg_Frame frame = rg_frame(inputs);
  return rg_relit(${arguments}vec3(1.0), rg_from_engine(position), normalize(rg_from_engine(normal)));
}

vec3 rg_caustics_pixel(const rg_Inputs inputs, ${data}const rg_View view, const vec3 on_ray, const vec2 pixel_size) {
  rg_Sight sight = rg_sight(view, on_ray);
  float depth = rg_clip_depth(view, sight.clip);
  if (depth == view.depths.y) return vec3(1.0);
  vec4 along_x = vec4(0.0);
  vec4 along_y = vec4(0.0);
  [[dont_unroll]] for (int i = 0; i < 4; ++i) {
    vec2 aside = float(i < 2 ? i - 2 : i - 1) * pixel_size;
    along_x = vec4(along_x.yzw, rg_clip_depth(view, sight.clip + vec2(aside.x, 0.0)));
    along_y = vec4(along_y.yzw, rg_clip_depth(view, sight.clip + vec2(0.0, aside.y)));
  }
  vec3 normal = rg_normal_from_depths(inverse(view.world_to_clip), sight.clip, pixel_size, depth, along_x, along_y,
                                      -normalize(rg_to_engine(sight.direction)));
  return rg_caustics_at(inputs, ${samplers}rg_to_engine(sight.origin + rg_sight_reach(view, sight, depth) * sight.direction), normal);
}
)";

// Only the screen can be asked what a bent ray meets. It is taken to go as deep as the straight one, then as deep as
// what it finds there. A find on the eye's side of the surface is not taken, and the bend eases off
// toward the screen's edge.
constexpr std::string_view water_export = R"(
vec4 rg_water_pixel(const rg_Inputs inputs, ${data}const rg_View view, const vec3 on_ray, const vec2 pixel_size) {
  rg_Frame frame = rg_frame(inputs);
  rg_Sight sight = rg_sight(view, on_ray);
  rg_Ray ray = rg_open_ray(view, sight);
  rg_WaterSpan span = rg_water_span(${arguments}ray);
  bool is_dry = span.enter >= ray.end;
!caustics if (is_dry) return vec4(0.0);
  bool from_above = !is_dry && span.enter > 0.0 && span.enters_surface;
  bool from_below = !from_above && span.leaves_surface && span.leave < ray.end;
  float enter = max(span.enter, 0.0);
  vec3 seen = ray.origin + ray.end * ray.direction;
  vec2 seen_at = sight.clip;
  float thickness = min(span.leave, ray.end) - enter;
  vec3 p = ray.origin + (from_below ? span.leave : enter) * ray.direction;
  vec3 normal = vec3(0.0, 1.0, 0.0);
  rg_WaterSplit split = rg_WaterSplit(ray.direction, ray.direction, 0.0);
  if (from_above || from_below) {
    normal = rg_water_normal(${arguments}span.water, p, distance(p, ray.origin));
    split = rg_water_split(span.water, ray.direction, normal);
    float share = 1.0;
    [[dont_unroll]] for (int i = 0; i < 3; ++i) {
      vec3 bent = p + split.refracted * min((seen.y - p.y) / split.refracted.y, 2.0 * distance(seen, p));
      vec4 projected = view.world_to_clip * vec4(rg_to_engine(bent), 1.0);
      vec2 shift = projected.xy / max(projected.w, 1e-6) - sight.clip;
      vec2 crowding = abs(shift) / max(1.0 - sign(shift) * sight.clip, 1e-4);
      vec2 place = sight.clip + shift * (share * inversesqrt(1.0 + dot(crowding, crowding)));
      rg_Sight other = rg_sight(view, rg_screen_point(view, place));
      vec3 found = other.origin + rg_sight_reach(view, other, rg_clip_depth(view, other.clip)) * other.direction;
      if ((found.y < p.y) == from_above) {
        seen = found;
        seen_at = other.clip;
      } else {
        share *= 0.4;
      }
    }
    if (from_above && span.leave >= ray.end) thickness = (seen.y - p.y) / split.refracted.y;
  }
  vec3 color = rg_host_scene_color(seen_at);
  vec3 relit = rg_caustics_pixel(inputs, ${samplers}view, rg_screen_point(view, seen_at), pixel_size);
  color *= relit;
?caustics if (is_dry) return vec4(color, relit == vec3(1.0) ? 0.0 : 1.0);
  if (from_above)
    return vec4(rg_water_color(${arguments}span.water, p, ray.direction, normal, rg_sky(${arguments}split.reflected), color, thickness), 1.0);
  if (from_below) color = mix(color, rg_water_path(${arguments}span.water, p, split.reflected, ${far}).light, split.fresnel);
  rg_WaterPath path = rg_water_path(${arguments}span.water, ray.origin + enter * ray.direction, ray.direction, thickness);
  return vec4(path.light + path.transmittance * color, 1.0);
}
)";

std::string vec3_literal(const std::array<float, 3>& v) {
  return fmt::format("vec3({}, {}, {})", literal(v[0]), literal(v[1]), literal(v[2]));
}

void add_solid(Module& module, const Scene& scene, const std::optional<Bounds>& cage, Fill with) {
  const March& march = scene.march;
  with.merge(material_terms(module));
  with["caged"] = flag(cage.has_value());
  with["cage_min"] = vec3_literal(cage.value_or(Bounds{}).min);
  with["cage_max"] = vec3_literal(cage.value_or(Bounds{}).max);
  Block block(module);
  const bool is_unlimited = cage && !march.has_own_distance;
  spell(with, block,
        {{"max_distance", is_unlimited ? march.max_distance->owner->constant(far_away) : march.max_distance},
         {"bounce_distance", march.max_distance},
         {"precision", march.precision},
         {"min_distance", march.min_distance},
         {"max_steps", march.max_steps + 0.5}});
  const auto occluded =
      std::ranges::find_if(scene.lights, [](const Light& light) { return light.occlusion_radius != Value{}; });
  with["occlusion_radius"] = occluded != scene.lights.end() ? block(occluded->occlusion_radius) : "";
  with["statements"] = block.take();
  with["material"] = fill(engine_material, with);
  module.add(fill(solid_exports, with));
}

}  // namespace

Fill boundary_terms(Axes axes) {
  const Conversion point = conversion_of(axes, "point");
  return {{"order", point.order[1] == 1 ? "xyz" : "xzy"},
          {"factors", fmt::format("vec3({}, {}, {})", literal(point.factors[0]), literal(point.factors[1]),
                                  literal(point.factors[2]))},
          {"unit", literal(point.factors[0])}};
}

void add_boundary_hooks(Module& module, const Fill& context) {
  module.add(fill(rays_and_hooks, context));
  module.comments.insert({
      {"rg_View", "The pass being drawn: its matrix, z/w at its near and far planes, and whether the near one cuts."},
      {"rg_Sight",
       "A pixel's ray in the graph's axes. Near and eye are places on it; an orthographic view has a height."},
      {"rg_Light", "One of the engine's lights."},
      {"rg_to_engine", "From the graph's axes and units to the engine's."},
      {"rg_buffer_depth", "What the depth buffer holds for a point."},
      {"rg_screen_point", "A point of the world that a place on the screen shows."},
      {"rg_sight", "The ray through a point, under any projection."},
  });
}

void add_boundary_exports(Module& module, const Scene& scene, const Fill& context) {
  const auto has = [&](const char* name) { return !context.at(name).empty(); };
  Fill with = context;
  with["samplers"] = context.at("arguments").substr(std::string_view("frame, ").size());
  auto cages = cages_of(scene);
  if (scene.surface) add_solid(module, scene, cages.at(Core::Pass::solid), with);
  if (has("effects")) module.add(std::string(scene_depth));
  Block block(module);
  with["fog_distance"] =
      scene.march.has_own_distance && !cages[Core::Pass::media] ? block(scene.march.max_distance) : "";
  with["fog_statements"] = block.take();
  if (has("media")) module.add(fill(media_export, with));
  if (has("caustics") || has("water")) module.add(fill(caustics_exports, with));
  if (has("water")) module.add(fill(water_export, with));
  module.comments.insert({
      {"rg_Solid", "Where a pixel's ray meets the surface, and its material, in the engine's terms."},
      {"rg_solid", "Marches a pixel's ray through the cage. Every pass calls this, so that their depths agree."},
      {"rg_solid_shadow", "1 where the surface hides nothing in this direction."},
      {"rg_clip_depth", "The z/w of what is opaque at a place on the screen."},
      {"rg_sight_reach", "Where on a ray z/w has this value."},
      {"rg_open_ray", "A pixel's ray, from the near plane to what is opaque."},
      {"rg_media_pixel", "Volumes and fog in front of what is opaque, as a premultiplied colour."},
      {"rg_caustics_at", "The factor that water and caustics put on a lit colour."},
      {"rg_caustics_pixel", "The same for what the depth buffer shows."},
      {"rg_water_pixel", "A pixel's colour through water. Alpha is 0 where there is none."},
  });
}

}  // namespace raygraph
