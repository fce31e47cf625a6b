#include "compiler/emit/effects/water_code.hpp"

#include <fmt/format.h>

namespace raygraph {
namespace {

// A box whose top lies at the level must not hide the surface, hence the tolerance. A ray that starts exactly at the
// level is in the water only if it points down, so a ray that has just been bent or reflected needs no offset.
constexpr std::string_view span_helpers = R"(
struct rg_Water { int index; float level; float refraction; vec3 absorption; vec3 color; float glint; float roughness; };
struct rg_WaterSpan { rg_Water water; float enter; float leave; bool enters_surface; bool leaves_surface; };
struct rg_WaterSplit { vec3 reflected; vec3 refracted; float fresnel; };
struct rg_WaterPath { vec3 light; vec3 transmittance; };

rg_WaterSpan rg_water_nearer(const rg_WaterSpan other, const rg_Water water, const rg_Ray ray, const vec2 box) {
  float rise = abs(ray.direction.y) < 1e-12 ? 1e-12 : ray.direction.y;
  float surface = (water.level - ray.origin.y) / rise;
  bool enters = rise < 0.0 && (surface - box.x) * rise < 1e-4;
  bool leaves = rise > 0.0 && (surface - box.y) * rise < 1e-4;
  float enter = enters ? surface : box.x;
  float leave = leaves ? min(surface, ${far}) : box.y;
  if (box.x >= box.y || leave <= max(enter, ray.start) || enter >= other.enter) return other;
  return rg_WaterSpan(water, enter, leave, enters, leaves);
}
)";

constexpr std::string_view span_of_node = R"(
  if (${enabled} != 0.0) {
?box vec2 sides = rg_box_span(rg_Ray(${origin}, ${direction}, -${far}, ${far}, 0.0, 0.0), -${half_size}, ${half_size});
!box vec2 sides = vec2(-${far}, ${far});
    span = rg_water_nearer(span, rg_Water(${index}, ${fields}), ray, sides);
  }
)";

// The waves tilt the normal but leave the surface flat, so a split keeps each ray to its own side of the level.
// Scattered light has come down through the water above it, which gives the path's integral a closed form.
constexpr std::string_view water_functions = R"(
rg_WaterSpan rg_water_span(${parameters}const rg_Ray ray) {
  rg_WaterSpan span = rg_WaterSpan(rg_Water(-1, 0.0, 1.0, vec3(0.0), vec3(0.0), 0.0, 1.0), ${far}, ${far}, false, false);
  ${spans}
  return span;
}

rg_Water rg_water_at(${parameters}const vec3 p) {
  rg_WaterSpan span = rg_water_span(${arguments}rg_Ray(p, vec3(0.0, 1.0, 0.0), 0.0, ${far}, 0.0, 0.0));
  rg_Water water = span.water;
  if (span.enter > 0.0) water.absorption = vec3(0.0);
  return water;
}

vec3 rg_water_normal(${parameters}const rg_Water water, const vec3 p, const float reach) {
  vec2 total = vec2(0.0);
  ${tilts}
  return normalize(vec3(total.x, 1.0, total.y));
}

float rg_water_fresnel(const float cosine, const float ratio) {
  float onward = sqrt(max(1.0 - ratio * ratio * (1.0 - cosine * cosine), 0.0));
  vec2 waves = vec2(ratio * cosine - onward, cosine - ratio * onward) / vec2(ratio * cosine + onward, cosine + ratio * onward);
  return onward > 0.0 ? 0.5 * dot(waves, waves) : 1.0;
}

rg_WaterSplit rg_water_split(const rg_Water water, const vec3 direction, const vec3 normal) {
  float side = direction.y < 0.0 ? 1.0 : -1.0;
  float ratio = direction.y < 0.0 ? 1.0 / water.refraction : water.refraction;
  float cosine = clamp(-side * dot(direction, normal), 1e-4, 1.0);
  float onward = sqrt(max(1.0 - ratio * ratio * (1.0 - cosine * cosine), 0.0));
  vec3 reflected = direction + 2.0 * cosine * side * normal;
  vec3 refracted = ratio * direction + (ratio * cosine - onward) * side * normal;
  reflected.y = side * max(abs(reflected.y), 1e-4);
  refracted.y = -side * max(-side * refracted.y, 1e-4);
  return rg_WaterSplit(normalize(reflected), normalize(refracted), rg_water_fresnel(cosine, ratio));
}

vec3 rg_water_glint(${parameters}const rg_Water water, const vec3 p, const vec3 direction, const vec3 normal) {
  rg_Source sun = rg_sun(${only_arguments});
  rg_Arrival arrival = rg_arrival(sun, p);
  vec3 halfway = arrival.toward - direction;
  halfway /= max(length(halfway), 1e-9);
  vec3 aside = (halfway - normal) / water.roughness;
  float lobe = max(exp(-dot(aside, aside)) - 1e-6, 0.0) * water.glint * smoothstep(0.0, 0.02, arrival.toward.y);
?optimize if (lobe <= 0.0) return vec3(0.0);
  lobe *= rg_water_fresnel(clamp(dot(halfway, arrival.toward), 1e-4, 1.0), 1.0 / water.refraction);
  lobe /= 4.0 * water.roughness * water.roughness * max(-dot(direction, normal), 0.1);
?volumes ?shadowed_sources if (sun.softness > 0.0) arrival.light *= rg_volume_shadow(${arguments}p, arrival.toward, sun.shadow_distance);
  return arrival.light * (lobe * rg_source_shadow(${arguments}0, sun, arrival, p));
}

rg_WaterPath rg_water_path(${parameters}const rg_Water water, const vec3 p, const vec3 direction, const float thickness) {
  rg_Source sun = rg_sun(${only_arguments});
  vec3 above = rg_sky(${arguments}vec3(0.0, 1.0, 0.0)) + sun.power * max(-sun.direction.y, 0.0);
  float slant = max(1.0 - direction.y, 1e-3);
  vec3 share = exp(-water.absorption * max(water.level - p.y, 0.0)) * (1.0 - exp(-water.absorption * (slant * thickness))) / slant;
  return rg_WaterPath(water.color * above * share, exp(-water.absorption * thickness));
}

vec3 rg_water_color(${parameters}const rg_Water water, const vec3 p, const vec3 direction, const vec3 normal,
                    const vec3 mirrored, const vec3 behind, const float thickness) {
  rg_WaterSplit split = rg_water_split(water, direction, normal);
  rg_WaterPath path = rg_water_path(${arguments}water, p, split.refracted, thickness);
  return mix(path.light + path.transmittance * behind, mirrored, split.fresnel) + rg_water_glint(${arguments}water, p, direction, normal);
}
)";

void add_span(Block& block, const Node& node, std::size_t index, Fill with) {
  Values& values = *node.value("enabled")->owner;
  std::vector<Value> fields;
  for (const char* input : {"water_level", "refraction", "absorption", "color", "glint", "roughness"})
    fields.push_back(node.value(input));
  with["fields"] = fmt::format("{}", fmt::join(block(fields), ", "));
  with["index"] = std::to_string(index);
  spell(with, block, {{"enabled", node.value("enabled")}});
  const Value size = node.value("size");
  with["box"] = flag(static_cast<bool>(size));
  if (size) {
    const Placement placement = placement_of(node);
    spell(with, block,
          {{"origin", placement.local(values.symbol("ray.origin", 3, uses::point))},
           {"direction", placement.to_local * values.symbol("ray.direction", 3, uses::point)},
           {"half_size", size * 0.5}});
  }
  block.add(fill(span_of_node, with));
}

/// The normal's X and Z over its Y.
Value tilt_of(const Node& node) {
  Values& values = *node.value("enabled")->owner;
  Bindings inputs = node.bindings();
  inputs.insert({{"reach", values.symbol("reach", 1, uses::point)}, {"wave_map", {}}, {"ripple_map", {}}});
  const Bindings body = run_body(values, *node.type, std::move(inputs), "water_");
  const auto layer = [&](const std::string& name) {
    return body.at(name + (node.value(name + "_map") ? "_mapped" : "_tilt")) * body.at(name + "_share");
  };
  return layer("wave") + layer("ripple");
}

}  // namespace

void add_water(Module& module, const Scene& scene, const Fill& context) {
  const std::vector<const Node*> nodes = scene.effects_of("water");
  Fill with = context;
  Block spans(module);
  Block tilts(module);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    add_span(spans, *nodes[i], i, context);
    tilts.add(fmt::format("if (water.index == {}) {{\n", i));
    tilts.scope([&] { tilts.add(fmt::format("total = {};\n", tilts(tilt_of(*nodes[i])))); });
    tilts.add("}\n");
  }
  with["spans"] = spans.take();
  with["tilts"] = tilts.take();
  module.add(fill(span_helpers, with) + fill(water_functions, with));
  module.comments.insert({
      {"rg_WaterSplit", "Where a ray goes from the surface, and the share of it that is reflected."},
      {"rg_WaterPath", "What lies behind is multiplied by the transmittance; then the light is added."},
      {"rg_water_span", "The first water that ends after the ray's start."},
      {"rg_water_at", "The water round a point. In the air it absorbs nothing."},
      {"rg_water_normal", "The waves' normal, which points up. Reach is the distance from the eye."},
      {"rg_water_fresnel", "The share reflected. The ratio is the index on the ray's side over that on the other."},
      {"rg_water_glint", "The sun's reflection, seen from above."},
      {"rg_water_path", "What water does to the light along a ray that starts at p."},
      {"rg_water_color", "The surface from above, given what its reflected and its refracted ray see."},
  });
}

Value water_filter(Value p, Value toward, Value reach) {
  Values& values = *p->owner;
  const auto field = [&](const std::string& name, int width) {
    return values.symbol("water." + name, width, uses::point);
  };
  Value path = max(field("level", 1) - p[1], 0);
  if (toward && reach) {
    path = min(path / max(toward[1], 1e-6), max(reach, 0));
  } else if (toward) {
    const Value index = field("refraction", 1);
    path = path / build(Op::sqrt, max(1.0 - (1.0 - toward[1] * toward[1]) / (index * index), 1e-6));
  }
  return build(Op::exp, -field("absorption", 3) * path);
}

}  // namespace raygraph
