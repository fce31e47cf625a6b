// How much fog lies along a ray: in closed form, or from a profile that is marched once where the density varies.
#include <fmt/format.h>

#include "compiler/emit/effects/effects.hpp"
#include "compiler/emit/effects/fog_layer.hpp"

namespace raygraph {
namespace {

// A profile has the depth in each of 16 bins. Bins and steps widen with distance, as what a pixel covers does.
// Each step has two samples, mirrored about its middle, which is exact for a density that changes evenly.
constexpr std::string_view depth_functions = R"(
?varies struct rg_Profile { vec2 span; vec4 a; vec4 b; vec4 c; vec4 d; };
struct rg_Haze { vec2 span; float jitter; int steps; ${fields}};

?falls_off float rg_mean_falloff(const float from, const float to) {
?falls_off   float low = min(from, to);
?falls_off   float rise = max(abs(to - from), 1e-18);
?falls_off   float below = clamp(-low, 0.0, rise);
?falls_off   float above = rise - below;
?falls_off   float thinned = above < 0.05 ? above * (1.0 - above * (0.5 - above / 6.0)) : 1.0 - exp(-above);
?falls_off   return (below + thinned * exp(-max(low, 0.0))) / rise;
?falls_off }

?varies rg_Profile rg_bins_before(const vec2 span, const float share) {
?varies   vec4 past = 16.0 * share - vec4(0.0, 1.0, 2.0, 3.0);
?varies   return rg_Profile(span, clamp(past, 0.0, 1.0), clamp(past - 4.0, 0.0, 1.0), clamp(past - 8.0, 0.0, 1.0),
?varies                     clamp(past - 12.0, 0.0, 1.0));
?varies }

?varies float rg_profile_depth(const rg_Profile profile, const float t) {
?varies   float width = max(profile.span.y - profile.span.x, 1e-18);
?varies   float along = clamp(t - profile.span.x, 0.0, width) / width;
?varies   float bin = floor(16.0 * sqrt(along));
?varies   rg_Profile before = rg_bins_before(profile.span, (bin + (256.0 * along - bin * bin) / (2.0 * bin + 1.0)) / 16.0);
?varies   return dot(profile.a, before.a) + dot(profile.b, before.b) + dot(profile.c, before.c) + dot(profile.d, before.d);
?varies }

rg_Haze rg_haze(${parameters}const rg_Ray ray, const vec3 grain) {
  ${statements}
  int steps = int(${steps});
  float jitter = ${dither}(${arguments}grain);
  vec2 hull = vec2(ray.end, ray.start);
  ${spans}
  return rg_Haze(hull, jitter, steps${members});
}

float rg_fog_depth(${parameters}const rg_Haze haze, const rg_Ray ray, const float t) {
  float depth = 0.0;
  ${depths}
  return depth;
}
)";

constexpr std::string_view layer_span = R"(
vec2 span_${index} = vec2(ray.start, ray.end);
?layer_varies rg_Profile profile_${index};
{
  ${statements}
?box span_${index} = rg_box_span(rg_Ray(${origin}, ${direction}, ray.start, ray.end, 0.0, 0.0), -${corner}, ${corner});
  if (span_${index}.x < span_${index}.y && ${presence} > 0.0) {
    hull = vec2(min(hull.x, span_${index}.x), max(hull.y, span_${index}.y));
  } else {
    span_${index} = vec2(ray.start);
  }
?layer_varies ${march}
}
)";

constexpr std::string_view layer_march = R"(
rg_Profile profile = rg_bins_before(span_${index}, 0.0);
float width = profile.span.y - profile.span.x;
[[dont_unroll]] for (int i = 0; i < 2 * steps && width > 0.0; ++i) {
  vec2 shares = vec2(float(i >> 1), float((i >> 1) + 1)) / float(steps);
  vec2 part = profile.span.x + width * shares * shares;
  vec3 object_p = ray.origin + mix(part.x, part.y, (i & 1) == 0 ? 0.5 * jitter : 1.0 - 0.5 * jitter) * ray.direction;
  ${statements}
  float depth = ${density} * (part.y - part.x) * float(steps) / 32.0;
?layer_falls depth *= rg_mean_falloff(${from}, ${to});
  rg_Profile first = rg_bins_before(part, shares.x);
  rg_Profile last = rg_bins_before(part, shares.y);
  profile = rg_Profile(profile.span, profile.a + depth * (last.a - first.a), profile.b + depth * (last.b - first.b),
                       profile.c + depth * (last.c - first.c), profile.d + depth * (last.d - first.d));
}
profile_${index} = profile;
)";

constexpr std::string_view layer_depth = R"(
?layer_varies depth += rg_profile_depth(haze.profile_${index}, t);
!layer_varies {
!layer_varies   vec2 part = vec2(haze.span_${index}.x, clamp(t, haze.span_${index}.x, haze.span_${index}.y));
!layer_varies   ${statements}
!layer_varies ?layer_falls depth += ${density} * (part.y - part.x) * rg_mean_falloff(${from}, ${to});
!layer_varies !layer_falls depth += ${density} * (part.y - part.x);
!layer_varies }
)";

void add_layer(Module& module, const FogLayer& layer, std::size_t index, Fill& whole) {
  Values& values = *layer.density->owner;
  const Value origin = values.symbol("ray.origin", 3, uses::point);
  const Value direction = values.symbol("ray.direction", 3, uses::point);
  const Value part = values.symbol("part", 2, uses::point);
  Fill with = {{"index", std::to_string(index)},
               {"layer_varies", flag(layer.varies())},
               {"layer_falls", flag(layer.falls_off())},
               {"box", flag(layer.has_box())}};

  Block over_part(module);
  spell(with, over_part,
        {{"density", layer.density},
         {"from", layer.altitude(origin[1] + direction[1] * part[0])},
         {"to", layer.altitude(origin[1] + direction[1] * part[1])}});
  with["statements"] = over_part.take();
  with["march"] = fill(layer_march, with);
  whole["depths"] += fill(layer_depth, with);

  Block block(module);
  spell(with, block, {{"presence", layer.varies() ? layer.is_enabled : layer.is_enabled * layer.density}});
  if (layer.has_box()) {
    spell(with, block,
          {{"origin", layer.placement.local(origin)},
           {"direction", layer.placement.to_local * direction},
           {"corner", layer.node->value("size") * 0.5}});
  }
  with["statements"] = block.take();
  whole["spans"] += fill(layer_span, with);
  whole["fields"] += fmt::format("vec2 span_{}; ", index);
  whole["members"] += fmt::format(", span_{}", index);
  if (!layer.varies()) return;
  whole["fields"] += fmt::format("rg_Profile profile_{}; ", index);
  whole["members"] += fmt::format(", profile_{}", index);
}

}  // namespace

void add_fog_depth(Module& module, const Scene& scene, const Fill& context) {
  const std::vector<FogLayer> layers = fog_layers(scene);
  Fill with = context;
  for (const char* text : {"fields", "members", "spans", "depths"}) with[text] = "";
  for (std::size_t i = 0; i < layers.size(); ++i) add_layer(module, layers[i], i, with);
  with["varies"] = flag(std::ranges::any_of(layers, &FogLayer::varies));
  with["falls_off"] = flag(std::ranges::any_of(layers, &FogLayer::falls_off));
  with["dither"] = require_dither(module, greatest_input(layers, "dither"), context);
  Block block(module);
  spell(with, block, {{"steps", max(greatest_input(layers, "steps"), 1) + 0.5}});
  with["statements"] = block.take();
  module.add(fill(depth_functions, with));
  module.comments.insert({
      {"rg_Profile", "The optical depth in 16 bins along a ray, for fog whose density varies."},
      {"rg_Haze", "Where along one ray there is fog: all of it, and each layer."},
      {"rg_mean_falloff", "The mean of exp(-max(x, 0)) between two values. It neither overflows nor divides by zero."},
      {"rg_bins_before", "How much of each bin lies before a share of them all."},
      {"rg_profile_depth", "The sum of the bins so far. Their edges lie at the square numbers."},
      {"rg_haze", "Finds the fog along a ray."},
      {"rg_fog_depth", "The integral of the fog's density from the ray's start."},
  });
}

}  // namespace raygraph
