// The light that fog sends along a ray. What is smooth is solved or integrated closely, and only shadows are dithered,
// so that brightness does not depend on the step count and there is no grain outside a shaft's edges.
#include <fmt/format.h>

#include "compiler/emit/effects/effects.hpp"
#include "compiler/emit/effects/fog_layer.hpp"

namespace raygraph {
namespace {

// Seen from the apex, a line is half a great circle, and the cone covers an arc of that circle. `enter` and `leave`
// point at the arc's ends, across the line and along it. A cone of over 180 degrees can leave a gap in the middle.
constexpr std::string_view source_span_function = R"(
vec2 rg_source_span(const rg_Source source, const rg_Ray ray, const vec2 whole) {
  float along = dot(source.position - ray.origin, ray.direction);
  vec3 aside = ray.origin + along * ray.direction - source.position;
  float apart = max(length(aside), 1e-12);
  vec2 span = whole;
  if (source.range > 0.0) {
    float half_chord = sqrt(max(source.range * source.range - apart * apart, 0.0));
    span = rg_overlap(span, along + vec2(-half_chord, half_chord));
  }
  vec2 axis = vec2(dot(aside, source.direction) / apart, dot(ray.direction, source.direction));
  float square = dot(axis, axis) - source.outer * source.outer;
  if (square <= 0.0) return source.outer < 0.0 ? span : span.xx;
  vec2 turned = sqrt(square) * vec2(axis.y, -axis.x);
  vec2 enter = source.outer * axis + turned;
  vec2 leave = source.outer * axis - turned;
  float first = enter.x > 0.0 ? along + apart * enter.y / max(enter.x, 1e-18) : -${far};
  float last = leave.x > 0.0 ? along + apart * leave.y / max(leave.x, 1e-18) : ${far};
  if (source.outer > 0.0) return max(enter.x, leave.x) > 0.0 ? rg_overlap(span, vec2(first, last)) : span.xx;
  if (first < last) return rg_overlap(span, vec2(first, last));
  return rg_overlap(span, vec2(span.x > last ? first : span.x, span.y < first ? last : span.y));
}
)";

constexpr std::string_view mist_functions = R"(
struct rg_Mist { float density; vec3 glow; vec3 scatter; };
struct rg_Slab { vec3 light; float t; };

rg_Mist rg_mist(${parameters}const rg_Haze haze, const rg_Ray ray, const float t, const float cosine) {
  vec3 object_p = ray.origin + t * ray.direction;
  vec3 sky = 0.5 * (rg_sky(${arguments}vec3(0.0, 1.0, 0.0)) + rg_sky(${arguments}vec3(0.0, -1.0, 0.0)));
  rg_Mist mist = rg_Mist(0.0, vec3(0.0), vec3(0.0));
  ${layers}
  return mist;
}

float rg_fog_place(${parameters}const rg_Haze haze, const rg_Ray ray, const float whole_depth, const float opacity) {
  float depth = opacity < 0.01 ? opacity * (1.0 + 0.5 * opacity) : -log(max(1.0 - opacity, 1e-7));
?is_even return mix(haze.span.x, haze.span.y, min(depth / whole_depth, 1.0));
!is_even vec2 low = vec2(haze.span.x, 0.0);
!is_even vec2 high = vec2(haze.span.y, whole_depth);
!is_even [[dont_unroll]] for (int i = 0; i < 10; ++i) {
!is_even   float t = mix(low.x, high.x, low.x > haze.span.x ? 0.5 : 0.25);
!is_even   vec2 middle = vec2(t, rg_fog_depth(${arguments}haze, ray, t));
!is_even   low = middle.y < depth ? middle : low;
!is_even   high = middle.y < depth ? high : middle;
!is_even }
!is_even return mix(low.x, high.x, clamp((depth - low.y) / max(high.y - low.y, 1e-18), 0.0, 1.0));
}
)";

// Where layers differ, each counts by its share of the density so far. The floor keeps a colour where there is none.
constexpr std::string_view layer_mist = R"({
  ${statements}
  float density = ${density};
?several density = t >= haze.span_${index}.x && t < haze.span_${index}.y ? density : 0.0;
  mist.density += density;
?is_mixed float share = max(density, 1e-30) / max(mist.density, 1e-30);
!is_mixed float share = 1.0;
?has_look mist.glow = mix(mist.glow, ${emission} + ${color} * ${ambient} * sky, share);
?has_look mist.scatter = mix(mist.scatter, ${color} * rg_phase(cosine, ${anisotropy}), share);
}
)";

// Steps are even in the tangent of half the angle at the lamp, which is nearly equiangular and needs no trigonometry.
// Two Gauss points integrate a step, and the shadow's sample leans toward the brighter one.
constexpr std::string_view lamp_functions = R"(
struct rg_Fan { float along; float apart; vec2 turns; };

rg_Fan rg_fan(const rg_Source source, const rg_Ray ray, const vec2 span) {
  float along = dot(source.position - ray.origin, ray.direction);
  float nearest = distance(ray.origin + clamp(along, span.x, span.y) * ray.direction, source.position);
  float apart = max(max(nearest, source.radius), 1e-4 * abs(along) + 1e-9);
  vec2 ends = span - along;
  return rg_Fan(along, apart, ends / (apart + sqrt(apart * apart + ends * ends)));
}

int rg_cone_steps(const rg_Source source, const rg_Ray ray, const vec2 span, const int steps) {
  if (source.outer <= 0.0) return steps;
  vec3 first = ray.origin + span.x * ray.direction - source.position;
  vec3 last = ray.origin + span.y * ray.direction - source.position;
  float chord = distance(first * inversesqrt(max(dot(first, first), 1e-30)), last * inversesqrt(max(dot(last, last), 1e-30)));
  float share = 0.5 * chord * inversesqrt(max(1.0 - source.outer * source.outer, 1e-12));
  return int(ceil(float(steps) * clamp(share, 0.5, 1.0)));
}

vec2 rg_fan_place(const rg_Fan fan, const float share) {
  float turn = mix(fan.turns.x, fan.turns.y, share);
  float stretch = 1.0 / max(1.0 - turn * turn, 1e-6);
  float scale = 2.0 * fan.apart * stretch;
  return vec2(fan.along + scale * turn, scale * stretch * (1.0 + turn * turn) * (fan.turns.y - fan.turns.x));
}

rg_Slab rg_lamp_slab(${parameters}const rg_Haze haze, const rg_Ray ray, const rg_Source source, const rg_Fan fan,
                     const vec2 shares${veil_parameter}) {
  vec3 light = vec3(0.0);
  float lean = 0.0;
?is_rough [[dont_unroll]]
  for (int side = -1; side <= 1; side += 2) {
?is_rough float offset = 0.5 - 0.5 * haze.jitter;
!is_rough float offset = 0.288675;
    vec2 place = rg_fan_place(fan, mix(shares.x, shares.y, 0.5 + float(side) * offset));
    rg_Arrival arrival = rg_arrival(source, ray.origin + place.x * ray.direction);
    rg_Mist mist = rg_mist(${arguments}haze, ray, place.x, dot(arrival.toward, ray.direction));
    float seen = exp(-rg_fog_depth(${arguments}haze, ray, place.x));
?volumes seen *= rg_veil_at(veil, place.x);
    vec3 part = arrival.light * mist.scatter * (mist.density * seen * place.y * 0.5 * (shares.y - shares.x));
    light += part;
    lean += float(side) * dot(abs(part), vec3(1.0));
  }
  lean = clamp(1.732 * lean / max(dot(abs(light), vec3(1.0)), 1e-30), -0.99, 0.99);
  float flat_part = 1.0 - lean;
  float within = 2.0 * haze.jitter / (flat_part + sqrt(flat_part * flat_part + 4.0 * lean * haze.jitter));
  return rg_Slab(light, rg_fan_place(fan, mix(shares.x, shares.y, within)).x);
}
)";

// A distant light's steps each take a known share of the fog's opacity, bent so that half lie within the focus.
// Volumes only move weight between those steps, since the fog's share of the pixel is known.
constexpr std::string_view light_function = R"(
vec3 rg_fog_light(${parameters}const rg_Haze haze, const rg_Ray ray, const vec3 grain${veil_parameter}) {
  float depth = rg_fog_depth(${arguments}haze, ray, ray.end);
  if (depth < 1e-12) return vec3(0.0);
  ${statements}
  float opacity = rg_opacity(depth);
!volumes float share = opacity;
?volumes float share = max(1.0 - (1.0 - opacity) * veil.transmittance - veil.share, 0.0);
?is_mixed float per_step = 1.0 / float(haze.steps);
!is_mixed vec3 total = share * rg_mist(${arguments}haze, ray, haze.span.x, 0.0).glow;
?is_mixed vec4 glow = vec4(0.0);
?is_mixed [[dont_unroll]] for (int i = 0; i < haze.steps; ++i) {
?is_mixed   float t = rg_fog_place(${arguments}haze, ray, depth, opacity * (float(i) + haze.jitter) * per_step);
?is_mixed   glow += vec4(rg_mist(${arguments}haze, ray, t, 0.0).glow, 1.0) * ${unveiled};
?is_mixed }
?is_mixed vec3 total = share * glow.rgb / max(glow.a, 1e-30);
?distant_sources float near_share = clamp(rg_opacity(rg_fog_depth(${arguments}haze, ray, haze.span.x + ${focus})) / opacity, 0.02, 0.5);
?distant_sources float bend = near_share / (1.0 - near_share);
?local_sources vec2 visible = haze.span;
?local_sources if (depth > 12.0) visible.y = rg_fog_place(${arguments}haze, ray, depth, 1.0 - 6e-6);
?has_sources ${sources}
  return total;
}
)";

constexpr std::string_view source_loop = R"(
[[dont_unroll]] for (int index = 0; index < rg_source_count(${only_arguments}); ++index) {
  rg_Source source = rg_source(${arguments}index);
  bool is_local = ${is_local};
  int steps = haze.steps;
!is_mixed ?distant_sources if (!is_local && source.softness <= 0.0) steps = 1;
?local_sources vec2 span = rg_source_span(source, ray, visible);
?local_sources if (is_local && span.x >= span.y) continue;
?local_sources if (is_local) steps = rg_cone_steps(source, ray, span, steps);
?local_sources rg_Fan fan = rg_fan(source, ray, span);
  vec3 light = vec3(0.0);
  float weights = 0.0;
  [[dont_unroll]] for (int i = 0; i < steps; ++i) {
    vec2 shares = vec2(float(i), float(i + 1)) / float(steps);
    rg_Slab slab = rg_Slab(vec3(0.0), 0.0);
?local_sources if (is_local) slab = rg_lamp_slab(${arguments}haze, ray, source, fan, shares${veil_argument});
?distant_sources if (!is_local) {
?distant_sources   shares = bend * shares / (1.0 - shares + bend * shares);
?distant_sources   float t = rg_fog_place(${arguments}haze, ray, depth, opacity * mix(shares.x, shares.y, haze.jitter));
?distant_sources   float weight = (shares.y - shares.x) * ${unveiled};
?distant_sources   rg_Arrival arrival = rg_arrival(source, ray.origin + t * ray.direction);
?distant_sources   rg_Mist mist = rg_mist(${arguments}haze, ray, t, dot(arrival.toward, ray.direction));
?distant_sources   slab = rg_Slab(weight * arrival.light * mist.scatter, t);
?distant_sources   weights += weight;
?distant_sources }
?shadowed_sources if (source.softness > 0.0${is_lit}) {
?shadowed_sources   vec3 p = ray.origin + slab.t * ray.direction;
?shadowed_sources   rg_Arrival arrival = rg_arrival(source, p);
?shadowed_sources   slab.light *= rg_source_shadow(${arguments}index, source, arrival, p);
?shadowed_sources ?volumes if (slab.light != vec3(0.0)) slab.light *= rg_volume_shadow(${arguments}p, arrival.toward, min(arrival.reach, source.shadow_distance));
?shadowed_sources }
    light += slab.light;
  }
  total += is_local ? light : light * (share / max(weights, 1e-30));
}
)";

/// Whether the fog's look changes from place to place, and not only its density.
bool is_mixed(const std::vector<FogLayer>& layers) {
  const auto look_of = [](const FogLayer& layer) {
    return std::array{layer.color, layer.emission, layer.node->value("ambient"), layer.node->value("anisotropy")};
  };
  return std::ranges::any_of(layers, [&](const FogLayer& layer) {
    return look_of(layer) != look_of(layers.front()) || varies_with(look_of(layer), uses::place);
  });
}

std::string mist_of(Module& module, const FogLayer& layer, std::size_t index, Fill with) {
  const Value height = layer.density->owner->object_point()[1];
  Block block(module);
  spell(with, block,
        {{"density", layer.density * build(Op::exp, -max(layer.altitude(height), 0))},
         {"color", layer.color},
         {"emission", layer.emission},
         {"ambient", layer.node->value("ambient")},
         {"anisotropy", layer.node->value("anisotropy")}});
  with["statements"] = block.take();
  with["index"] = std::to_string(index);
  with["has_look"] = flag(index == 0 || !with["is_mixed"].empty());
  return fill(layer_mist, with);
}

}  // namespace

void add_fog_light(Module& module, const Scene& scene, const Fill& context) {
  const std::vector<FogLayer> layers = fog_layers(scene);
  const auto has = [&](const char* name) { return !context.at(name).empty(); };
  const auto any = [&](auto is_such) { return std::ranges::any_of(layers, is_such); };
  const bool has_edges = layers.size() > 1 && any(&FogLayer::has_box);
  const bool is_rough = has_edges || any(&FogLayer::varies);
  Fill with = context;
  with["several"] = flag(layers.size() > 1);
  with["is_mixed"] = flag(is_mixed(layers));
  with["is_rough"] = flag(is_rough);
  with["is_even"] = flag(!is_rough && !any(&FogLayer::falls_off));
  with["has_sources"] = flag(has("local_sources") || has("distant_sources"));
  with["is_local"] = !has("local_sources") ? "false" : has("distant_sources") ? "source.is_local" : "true";
  with["is_lit"] = has("optimize") ? " && slab.light != vec3(0.0)" : "";
  with["veil_parameter"] = has("volumes") ? ", const rg_Veil veil" : "";
  with["veil_argument"] = has("volumes") ? ", veil" : "";
  with["unveiled"] = has("volumes") ? "max(rg_veil_at(veil, t), 1e-6)" : "1.0";

  std::string mists;
  for (std::size_t i = 0; i < layers.size(); ++i) mists += mist_of(module, layers[i], i, with);
  with["layers"] = mists;
  with["sources"] = fill(source_loop, with);
  Block block(module);
  const Value focus = greatest_input(layers, "focus");
  spell(with, block, {{"focus", focus ? focus : scene.camera.target_distance * 1.5}});
  with["statements"] = block.take();

  module.add(fill(mist_functions, with));
  if (has("local_sources")) module.add(fill(source_span_function, with) + fill(lamp_functions, with));
  module.add(fill(light_function, with));
  module.comments.insert({
      {"rg_Mist", "Fog at a point: what it shows under the sky alone, and the share of a light that it turns."},
      {"rg_mist", "All layers at one place on a ray."},
      {"rg_fog_place", "How far along a ray the fog has come to hide this share of what lies behind."},
      {"rg_Slab", "One step's light with nothing in the way, and the place whose shadow stands for the step."},
      {"rg_source_span", "The part of a span inside a lamp's range and cone; empty unless x < y."},
      {"rg_Fan", "Spreads samples along a ray about evenly by their angle at a lamp."},
      {"rg_fan", "A fan over a span."},
      {"rg_cone_steps", "A ray that crosses only part of a cone takes that share of the steps, and at least half."},
      {"rg_fan_place", "The distance along the ray at a share of a fan, and how fast it grows there."},
      {"rg_lamp_slab", "Integrates one step of a lamp's light from two points."},
      {"rg_fog_light", "All the light that fog sends along a ray."},
  });
}

}  // namespace raygraph
