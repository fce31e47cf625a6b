#include "compiler/emit/rays.hpp"

#include <fmt/format.h>

#include <bit>

#include "compiler/emit/core.hpp"
#include "compiler/emit/printer.hpp"
#include "compiler/emit/template.hpp"

namespace raygraph {
namespace {

// rg_box_span tests the direction twice, since FXC 10.1 rejects its own code for two selects that swap (error X8000).
constexpr std::string_view library = R"(
struct rg_Surface { ${surface_fields} };
struct rg_Ray { vec3 origin; vec3 direction; float start; float end; float margin; float spread; };
struct rg_Hit { float t; float steps; vec3 position; vec3 normal; rg_Surface surface; };
struct rg_Taps { vec4 first; float last; };
struct rg_Queue { uvec4 bits; int index; };
struct rg_List { int first; int end; float cap; };

vec4 rg_fetch(sampler2D data, const int at) { return texelFetch(data, ivec2(at & ${data_mask}, at >> ${data_shift}), 0); }

vec3 rg_hash(const vec3 cell) {
  uvec3 whole = uvec3(ivec3(cell));
  uint n = whole.x * 0x8da6b343u + whole.y * 0xd8163841u + whole.z * 0xcb1ab31fu + 0x9e3779b9u;
  n = (n ^ (n >> 16)) * 0x7feb352du;
  n = (n ^ (n >> 15)) * 0x846ca68bu;
  return vec3(uvec3(n, n << 8, n << 16) >> 8 & uvec3(0xffffffu, 0xffff00u, 0xff0000u)) / 16777216.0;
}

vec4 rg_sample(sampler2D image, const vec2 uv) {
  ivec2 size = textureSize(image, 0);
  vec2 place = fract(uv) * vec2(size) - 0.5;
  vec2 share = fract(place);
  ivec2 low = (ivec2(floor(place)) + size) % size;
  ivec2 high = (low + 1) % size;
  vec4 above = mix(texelFetch(image, low, 0), texelFetch(image, ivec2(high.x, low.y), 0), share.x);
  vec4 below = mix(texelFetch(image, ivec2(low.x, high.y), 0), texelFetch(image, high, 0), share.x);
  return mix(above, below, share.y);
}

int rg_lowest_bit(const uint bits) { return (floatBitsToInt(float(bits & (0u - bits))) >> 23) - 127; }

uvec4 rg_bit(const int index) { return uvec4(equal(ivec4(0, 1, 2, 3), ivec4(index >> 5))) << uint(index & 31); }

int rg_first_bit(const uvec4 bits) {
  uint word = bits.x != 0u ? bits.x : bits.y != 0u ? bits.y : bits.z != 0u ? bits.z : bits.w;
  int before = bits.x != 0u ? 0 : bits.y != 0u ? 32 : bits.z != 0u ? 64 : 96;
  return before + rg_lowest_bit(word);
}

rg_Queue rg_dequeue(const rg_Queue queue) {
  uvec4 bits = queue.bits ^ rg_bit(queue.index);
  return rg_Queue(bits, rg_first_bit(bits));
}

rg_Queue rg_dequeue_word(const rg_Queue queue) {
  uint bits = queue.bits.x ^ (1u << uint(queue.index));
  return rg_Queue(uvec4(bits, 0u, 0u, 0u), rg_lowest_bit(bits));
}

vec2 rg_box_span(const rg_Ray ray, const vec3 low, const vec3 high) {
  bvec3 backward = lessThan(ray.direction, vec3(0.0));
  vec3 entry = mix(low, high, backward) - ray.origin;
  vec3 exit = mix(low, high, greaterThanEqual(ray.direction, vec3(0.0))) - ray.origin;
  float speed = length(ray.direction);
  float furthest = (dot(exit, ray.direction) + ray.margin * speed) / max(speed * (speed - ray.spread), 1e-12 * speed * speed);
  float grown = ray.margin + ray.spread * (ray.spread < speed ? clamp(furthest, 0.0, ray.end) : ray.end);
  vec3 per_unit = 1.0 / max(abs(ray.direction), vec3(1e-9 * speed));
  vec3 signed_per_unit = mix(per_unit, -per_unit, backward);
  vec3 enter = entry * signed_per_unit - grown * per_unit;
  vec3 leave = exit * signed_per_unit + grown * per_unit;
  return vec2(max(max(enter.x, enter.y), max(enter.z, ray.start)), min(min(leave.x, leave.y), min(leave.z, ray.end)));
}

vec2 rg_ball_span(const rg_Ray ray, const vec3 centre, const float radius) {
  float per_square = 1.0 / dot(ray.direction, ray.direction);
  float per_unit = sqrt(per_square);
  vec3 ahead = centre - ray.origin;
  float along = dot(ahead, ray.direction) * per_square;
  vec3 aside = ahead - along * ray.direction;
  float furthest = (along + (radius + ray.margin) * per_unit) / max(1.0 - ray.spread * per_unit, 1e-12);
  float grown = radius + ray.margin + ray.spread * (ray.spread * per_unit < 1.0 ? clamp(furthest, 0.0, ray.end) : ray.end);
  float square = grown * grown - dot(aside, aside);
  float half_chord = square < 0.0 ? -1.0 : sqrt(square * per_square);
  return vec2(max(along - half_chord, ray.start), min(along + half_chord, ray.end));
}

vec4 rg_cone(const rg_Ray ray) {
  float speed = length(ray.direction);
  float spread = ray.spread / speed;
  return vec4(ray.start * speed, ray.end * speed, spread, inversesqrt(max(1.0 - spread * spread, 1e-12)));
}

float rg_approach(const vec3 ahead, const float radius, const vec3 way, const vec4 cone) {
  float along = clamp(dot(ahead, way), cone.x, cone.y);
  vec3 aside = ahead - along * way;
  float limit = (radius + cone.z * along) * cone.w;
  return dot(aside, aside) <= limit * limit ? along : -1.0;
}

vec2 rg_overlap(const vec2 a, const vec2 b) { return vec2(max(a.x, b.x), min(a.y, b.y)); }

vec3 rg_tap(const int i) { return 2.0 * vec3(float(((i + 3) >> 1) & 1), float((i >> 1) & 1), float(i & 1)) - 1.0; }

float rg_tap_size(const rg_Ray ray, const float t, const vec3 p) {
  return max(min(5e-5, 4.0 * ray.spread) * t + 0.25 * ray.margin, 8e-6 * max(abs(p.x), max(abs(p.y), abs(p.z))));
}

rg_Hit rg_settle(const rg_Ray ray, const rg_Hit before, const float t, const vec4 taps, const float tap_size) {
  vec3 gradient = taps.xyz / (4.0 * tap_size);
  float slope = length(gradient);
  vec3 normal = slope > 1e-9 ? gradient / max(slope, 1e-9) : -ray.direction;
  float limit = 0.01 * t + ray.margin;
  float gap = clamp(0.25 * taps.w / max(slope, 1e-9), -limit, limit);
  float facing = max(-dot(normal, ray.direction), 0.0);
  float advance = gap / max(facing, 0.25);
  vec3 position = ray.origin + (t + advance) * ray.direction - (gap - advance * facing) * normal;
  bool beyond = facing > 0.0 && t + gap / max(facing, 0.01) > ray.end;
  return rg_Hit(beyond ? ${far} : t + advance, before.steps, position, normal, before.surface);
}

float rg_shadow_step(const float d, const float previous, const float last_step, const float penumbra, const float lit,
                     const float stride, const float bias) {
  float fine = (${darkest_step} + ${step_per_light} * lit) * penumbra;
  float careful = stride * min(d, max(d - penumbra * lit, fine));
  float to_surface = d * last_step / max(previous - d, 1e-18);
  float least = d > previous ? 0.5 * bias : to_surface < ${longest_jump} * penumbra ? to_surface : fine;
  return max(max(careful, 0.05 * penumbra), least);
}

float rg_coarse_step(const float safe, const float to_surface, const float penumbra) {
  return max(max(safe, 0.25 * penumbra), min(safe + penumbra, to_surface));
}

float rg_plane_trace(const rg_Ray ray, const vec4 plane) {
  float height = dot(plane.xyz, ray.origin) + plane.w;
  float descent = -dot(plane.xyz, ray.direction);
  return height < descent * ray.start ? ray.start : height < descent * ray.end ? height / max(descent, 1e-18) : ${far};
}

float rg_plane_shadow(const rg_Ray ray, const vec4 plane) {
  float height = dot(plane.xyz, ray.origin) + plane.w;
  return ray.start > ray.end ? 1.0 : (height / (height < 0.0 ? ray.start : ray.end) + dot(plane.xyz, ray.direction)) / ray.spread;
}

rg_Taps rg_plane_occlusion(const rg_Ray ray, const vec4 plane, const rg_Taps taps) {
  float height = (dot(plane.xyz, ray.origin) + plane.w) / ray.end;
  float rise = dot(plane.xyz, ray.direction);
  return rg_Taps(min(taps.first, height * vec4(5.0, 2.5, 5.0 / 3.0, 1.25) + rise), min(taps.last, height + rise));
}

vec3 rg_to_srgb(const vec3 color) {
  vec3 c = clamp(color, 0.0, 1.0);
  return mix(1.055 * pow(max(c, 1e-9), vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308)));
}
)";

}  // namespace

void add_ray_library(Module& module, double fineness) {
  const double coarseness = 1 / std::sqrt(fineness);
  std::string fields;
  for (const SurfaceField& field : module.surface_fields)
    fields += fmt::format("{} {}; ", type_name(field.width), field.name);
  module.add(fill(library, {{"surface_fields", fields},
                            {"far", literal(far_away)},
                            {"darkest_step", literal(0.2 * coarseness)},
                            {"step_per_light", literal(0.15 * coarseness)},
                            {"longest_jump", literal(0.3 * coarseness)},
                            {"data_mask", std::to_string(Core::data_width - 1)},
                            {"data_shift", std::to_string(std::countr_zero(unsigned{Core::data_width}))}}));
  module.comments.insert({
      {"rg_Surface", "A distance and a material. Coverage is the share of the point that has its material so far."},
      {"rg_Ray", "Shapes matter to a ray where they come within margin + spread * t of it."},
      {"rg_Hit", "Where a ray met the surface. Its t is far beyond the ray's end if it did not."},
      {"rg_Taps", "The distance over the offset, at each of the five occlusion taps."},
      {"rg_List", "The texels of the rows that matter at a point, and a limit on the size of the answer."},
      {"rg_fetch", "One texel of the scene's data, counted row by row."},
      {"rg_hash",
       "Three numbers from 0 to 1 for a cell. They are made of integers, so they are the same on every device."},
      {"rg_sample", "Filters and repeats an image here, so that no sampler setting changes the picture."},
      {"rg_lowest_bit", "The exponent of a float finds a bit, since WebGL 2 has no findLSB."},
      {"rg_Queue", "A bit for each part still to visit, and the one to visit now."},
      {"rg_bit", "One of 128 bits."},
      {"rg_first_bit", "The lowest of 128 bits that is set; negative if none is."},
      {"rg_box_span", "The part of a ray that comes near a box; empty if x > y. It never divides by zero."},
      {"rg_ball_span", "The part of a ray that comes near a ball; empty if x > y."},
      {"rg_cone", "What rg_approach needs of a ray, in lengths: start, end, spread, and the secant of the spread."},
      {"rg_approach",
       "How far along a ray it passes a ball that lies ahead of its origin; negative if it stays clear."},
      {"rg_overlap", "What two spans have in common."},
      {"rg_tap", "A corner of the tetrahedron that measures a gradient."},
      {"rg_tap_size", "Small beside a pixel, and large beside a float's rounding."},
      {"rg_settle",
       "Moves a hit onto the surface, so that shadows start there. Taps holds the summed gradient and distance."},
      {"rg_shadow_step", "Short steps where the penumbra may darken, so that its least value is not missed."},
      {"rg_coarse_step", "Long steps past a surface, which still land on one that lies ahead."},
      {"rg_dequeue_word", "For 32 parts or fewer."},
      {"rg_plane_trace", "Planes are solved, not marched."},
      {"rg_plane_shadow", "A plane's shadow term is least at one end of the ray."},
      {"rg_plane_occlusion", "All five taps against a plane."},
      {"rg_to_srgb", "Clamps a linear colour and encodes it for display."},
  });
}

}  // namespace raygraph
