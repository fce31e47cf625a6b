// Volumes are marched together, each on a grid of its own, so that their densities add where they overlap.
#include <fmt/format.h>

#include "compiler/emit/effects/effects.hpp"

namespace raygraph {
namespace {

constexpr std::string_view structs = R"(
struct rg_Passage { vec3 origin; vec3 direction; float start; float end; float across; float speed; };
struct rg_Run { float end; float density; float index; float pace; float ahead; };
struct rg_Veil {
  vec3 light; float transmittance; float share;
?fog float first; vec4 near; vec4 far;
};

float rg_along(const rg_Passage passage, const float stride, const float place) {
  float near = passage.start + floor(place) * stride;
  return clamp(near + fract(place) * min(stride, passage.end - near), passage.start, passage.end);
}
)";

// A skip leaves out whole samples and moves none, so it cannot change the picture. Samples are taken one ahead, and
// steps are halved across a jump in density: on the grid alone, a dense front would be lit in rings.
constexpr std::string_view volume_functions = R"(
rg_Passage ${name}_passage(${parameters}const rg_Ray ray) {
  ${passage_statements}
  rg_Ray local = rg_Ray(${origin}, ${direction}, ray.start, ray.end, 0.0, 0.0);
  vec2 span = rg_box_span(local, -${corner}, ${corner});
  float across = 2.0 / max(length(local.direction / max(${corner}, 1e-9)), 1e-18);
  span.y = ${is_there} > 0.0 ? min(span.y, span.x + 2.0 * across) : span.x;
  return rg_Passage(local.origin, local.direction, span.x, span.y, across, length(local.direction));
}

rg_Run ${name}_slab(${parameters}const rg_Ray ray, const rg_Passage passage, const rg_Run before, const float shift,
                    const float transmittance) {
  ${slab_statements}
  float stride = passage.across / floor(${steps} + 0.5);
  float inset = 1e-3 * min(stride, passage.end - passage.start);
  rg_Run run = before;
  [[dont_unroll]] while (before.end < passage.end && run.index <= 2.0 * ${steps} + 1.0) {
?skips if (run.pace == 1.0) run.index += floor(clamp(-run.ahead / (passage.speed * stride), 0.0, 1e4));
?skips if (run.ahead < 0.0 && passage.start + run.index * stride >= passage.end) break;
    float index = run.index + run.pace;
    float t = clamp(rg_along(passage, stride, index + shift), passage.start + inset, passage.end - inset);
?object_point vec3 object_p = ray.origin + t * ray.direction;
    float ahead = ${density}passage.origin + t * passage.direction, 0.0);
    vec2 pair = max(vec2(run.ahead, ahead), 0.0);
    float jump = abs(pair.x - pair.y);
    bool shows = jump * run.pace * passage.across * transmittance > ${most_jump};
    if (shows && jump > 0.5 * max(pair.x, pair.y) && run.pace > 1e-3 && index > -1.0) {
      run.pace *= 0.5;
      continue;
    }
    bool is_even = abs(fract(0.5 * index / run.pace) - 0.5) > 0.25;
    run = rg_Run(rg_along(passage, stride, index + shift * (1.0 - run.pace)), pair.x, index,
                 is_even ? min(2.0 * run.pace, 1.0) : run.pace, ahead);
    if (run.end > before.end) return run;
  }
  return rg_Run(${far}, 0.0, 0.0, 1.0, 0.0);
}

float ${name}_depth(${parameters}const rg_Ray ray, const float steps, const float thickness, const float limit) {
  rg_Passage passage = ${name}_passage(${arguments}ray);
  float per_step = 1.0 / floor(steps + 0.5);
  float power = thickness > 0.0 ? clamp(log(4.0 * thickness * passage.across + 1.0) / log(max(steps, 2.0)), 2.0, 6.0) : 1.0;
  float depth = 0.0;
  [[dont_unroll]] for (float index = 0.0; index < 2.0 * steps + 1.0; index += 1.0) {
    vec2 ends = passage.across * pow(vec2(max(index, 1e-6), index + 1.0) * per_step, vec2(power));
    float stride = min(ends.y, passage.end - passage.start) - ends.x;
    if (stride <= 0.0) break;
    float t = passage.start + ends.x + 0.5 * stride;
?object_point vec3 object_p = ray.origin + t * ray.direction;
    float density = ${density}passage.origin + t * passage.direction, (ends.y - ends.x) * passage.speed);
    depth += max(density, 0.0) * stride;
?optimize if (depth > limit) break;
?skips float clear = (t - passage.start - min(density, 0.0) / passage.speed) / passage.across;
?skips index = max(index, floor(pow(max(clear, 1e-18), 1.0 / power) / per_step) - 1.0);
  }
  return depth;
}
)";

// From inside, the first steps toward a light are the shortest, since what is near casts the sharpest shadow. The
// denser it is there, the more they crowd.
constexpr std::string_view shadow_function = R"(
vec3 rg_volume_filter(${parameters}const rg_Ray ray, const float density) {
  vec3 depth = vec3(0.0);
  ${shadow_depths}
  return exp(-depth);
}

vec3 rg_volume_shadow(${parameters}const vec3 p, const vec3 toward, const float reach) {
  return rg_volume_filter(${arguments}rg_Ray(p, toward, 0.0, reach, 0.0, 0.0), 0.0);
}

vec3 rg_volume_light(${parameters}const vec3 p, const vec3 way, const float anisotropy, const float density) {
  rg_Ray ray = rg_Ray(p, vec3(0.0, 1.0, 0.0), 0.0, ${far}, 0.0, 0.0);
  vec3 light = rg_sky(${arguments}ray.direction);
  if (light != vec3(0.0)) {
    float depth = 0.0;
    ${sky_depths}
    light *= exp(-depth);
  }
  int count = rg_source_count(${only_arguments});
  [[dont_unroll]] for (int index = 0; index < count; ++index) {
    rg_Source source = rg_source(${arguments}index);
    rg_Arrival arrival = rg_arrival(source, p);
    if (arrival.light == vec3(0.0)) continue;
    float lit = rg_source_shadow(${arguments}index, source, arrival, p);
?optimize if (lit <= 0.0) continue;
    vec3 left = rg_volume_filter(${arguments}rg_Ray(p, arrival.toward, 0.0, arrival.reach, 0.0, 0.0), density);
    light += arrival.light * left * (lit * rg_phase(dot(way, arrival.toward), anisotropy));
  }
  return light;
}
)";

constexpr std::string_view shadow_depth = R"({
  ${statements}
  if (${tint} != vec3(0.0)) depth += ${tint} * ${name}_depth(${arguments}ray, (density > 0.0 ? 1.0 : 2.0) * ${steps}, density * ${strongest}, ${limit});
}
)";

constexpr std::string_view sky_depth = R"({
  ${statements}
  if (${tint} > 0.0) depth += ${tint} * ${name}_depth(${arguments}ray, ${steps}, density * ${strongest}, ${limit});
}
)";

constexpr std::string_view volume_start = R"(
rg_Passage passage${number} = ${name}_passage(${arguments}ray);
rg_Run slab${number} = rg_Run(passage${number}.start < passage${number}.end ? passage${number}.start : ${far}, 0.0, -2.0, 1.0, 0.0);
float shift${number} = ${dither};
)";

constexpr std::string_view volume_step = R"(
?several if (slab${number}.end <= t)
slab${number} = ${name}_slab(${arguments}ray, passage${number}, slab${number}, shift${number}, veil.transmittance);
)";

// Light changes more slowly than density, so a bunch of steps shares one sample of it, at its centre of weight. Steps
// that show more make shorter bunches. A step may end one bunch and start the next, so that no seam shows between
// pixels; a gap ends one too. All pixels leave the inner loop before any marches to a light.
constexpr std::string_view march_function = R"(
rg_Veil rg_volumes(${parameters}const rg_Ray ray, const vec3 grain${haze}) {
  ${starts}
  rg_Veil veil = rg_Veil(vec3(0.0), 1.0, 0.0${no_profile});
  float t = ${next_end};
  float progress = 0.0;
  vec4 carried = vec4(0.0);
  vec3 carried_moments = vec3(0.0);
  [[dont_unroll]] while (t < ray.end || carried.w > 0.0) {
    vec4 bunch = carried;
    vec3 moments = carried_moments;
    carried = vec4(0.0);
    carried_moments = vec3(0.0);
    [[dont_unroll]] while (t < ray.end) {
      ${advances}
      float stride = ${next_end} - t;
      float density = ${total};
      if (density <= 0.0) {
        t = ${next_end};
        if (bunch.w > 0.02) { progress = 0.0; break; }
        continue;
      }
      float depth = density * stride;
      float opacity = rg_opacity(depth);
      float weight = veil.transmittance * opacity;
      float middle = t + stride * (depth < 0.1 ? 0.5 - depth / 12.0 : 1.0 / depth - (1.0 - opacity) / opacity);
?fog   veil.first = min(veil.first, t);
?fog   veil.near = mix(veil.near, vec4(t + stride), greaterThan(vec4(veil.transmittance), vec4(0.875, 0.75, 0.625, 0.5)));
?fog   veil.far = mix(veil.far, vec4(t + stride), greaterThan(vec4(veil.transmittance), vec4(0.375, 0.25, 0.125, 0.0)));
      veil.transmittance -= weight;
?fog   weight *= exp(-rg_fog_depth(${arguments}haze, ray, middle));
      veil.share += weight;
      vec3 object_p = ray.origin + middle * ray.direction;
      ${look_statements}
?glows veil.light += ${emission} * weight;
      vec4 seen = vec4(${color}, 1.0) * weight;
      vec3 seen_moments = vec3(middle, ${anisotropy}, density) * weight;
      float gain = min(${bunching} * sqrt(weight) + ${least_gain} * veil.transmittance, 1.0);
      progress += gain;
      float beyond = max(progress - 1.0, 0.0) / max(gain, 1e-18);
      bunch += seen * (1.0 - beyond);
      moments += seen_moments * (1.0 - beyond);
?optimize t = veil.transmittance < ${least_transmittance} ? ${far} : ${next_end};
!optimize t = ${next_end};
      if (progress >= 1.0) {
        progress -= 1.0;
        carried = seen * beyond;
        carried_moments = seen_moments * beyond;
        break;
      }
    }
    if (bunch.w > 1e-9) {
      moments /= bunch.w;
      veil.light += bunch.rgb * rg_volume_light(${arguments}ray.origin + moments.x * ray.direction, ray.direction, moments.y, moments.z);
    }
  }
?optimize if (veil.transmittance < ${least_transmittance}) veil.transmittance = 0.0;
  return veil;
}
)";

// The ray's transmittance fell by an eighth between each of the marks and the next.
constexpr std::string_view profile_function = R"(
float rg_veil_at(const rg_Veil veil, const float t) {
  vec4 near_start = vec4(veil.first, veil.near.xyz);
  vec4 far_start = vec4(veil.near.w, veil.far.xyz);
  vec4 near_done = clamp((t - near_start) / max(veil.near - near_start, 1e-9), 0.0, 1.0);
  vec4 far_done = clamp((t - far_start) / max(veil.far - far_start, 1e-9), 0.0, 1.0);
  return 1.0 - dot(near_done, clamp(vec4(1.0, 0.875, 0.75, 0.625) - veil.transmittance, 0.0, 0.125))
             - dot(far_done, clamp(vec4(0.5, 0.375, 0.25, 0.125) - veil.transmittance, 0.0, 0.125));
}
)";

/// Under half a step of an 8-bit picture, even over black.
constexpr double least_transmittance = 1e-4;

class VolumeWriter {
 public:
  VolumeWriter(Module& module, const std::vector<Volume>& volumes, Fill context)
      : module_(module), volumes_(volumes), values_(*volumes[0].placement.position->owner), with_(std::move(context)) {
    const bool has_fog = !with_.at("fog").empty();
    with_.insert({{"several", flag(volumes.size() > 1)},
                  {"haze", has_fog ? ", const rg_Haze haze" : ""},
                  {"no_profile", has_fog ? fill(", ${far}, vec4(${far}), vec4(${far})", with_) : ""},
                  {"least_transmittance", literal(least_transmittance)}});
  }

  void write() {
    module_.add(fill(structs, with_));
    for (std::size_t number = 0; number < volumes_.size(); ++number) add_volume(volumes_[number], number);
    module_.add(fill(shadow_function, with_));
    add_march();
    if (!with_.at("fog").empty()) module_.add(std::string(profile_function));
    module_.comments.insert({
        {"rg_Passage", "A ray in a box's space, with the same t. Across is the t that it takes to cross the box."},
        {"rg_Run",
         "A stretch of a ray with one density; then the next one's place and length in steps, and its sample."},
        {"rg_along", "The t of a place that is counted in steps. The last step ends at the ray's end."},
        {"rg_Veil", "What volumes add to a ray, what they let through, and how much of the pixel they hide."},
        {"rg_volume_filter",
         "The share of a light that gets through all volumes, along a ray that starts in this density."},
        {"rg_volume_shadow", "The volumes' shadow on something else."},
        {"rg_volume_light", "The light that a point of a volume scatters back along the way that it is seen."},
        {"rg_volumes", "Marches all volumes together. A bunch of steps shares one sample of the light."},
        {"rg_veil_at", "The volumes' transmittance from the ray's start to t."},
    });
  }

 private:
  static void spell_with(Fill& with, Module& module, const char* statements,
                         const std::vector<std::pair<std::string, Value>>& named) {
    Block block(module);
    spell(with, block, named);
    with[statements] = block.take();
  }

  void add_volume(const Volume& volume, std::size_t number) {
    const Node& node = *volume.node;
    std::vector<std::string> context = module_.context(*volume.density, false);
    context.emplace_back();
    Fill with = with_;
    with.insert(
        {{"name", volume.name},
         {"number", std::to_string(number)},
         {"skips", flag(volume.skips)},
         {"object_point", flag(varies_with(volume.density->roots(), uses::object_point))},
         {"density", fmt::format("{}({}", module_.require(*volume.density), fmt::join(context, ", "))},
         {"dither", require_dither(module_, node.value("dither"), with_) + fill("(${arguments}grain)", with_)}});
    const auto ray = [&](const char* field) { return values_.symbol(field, 3, uses::point); };
    spell_with(with, module_, "passage_statements",
               {{"origin", volume.placement.local(ray("ray.origin"))},
                {"direction", volume.placement.to_local * ray("ray.direction")},
                {"corner", node.value("size") * 0.5},
                {"is_there", abs(node.value("enabled")) * least(node.value("size") * abs(node.value("scale")))}});
    // The optical depth by which a step may misplace a front, times the count of steps. Few steps ask for speed.
    const Value most_jump = max(192.0 / node.value("steps"), 3);
    spell_with(with, module_, "slab_statements", {{"steps", node.value("steps")}, {"most_jump", most_jump}});
    module_.add(fill(volume_functions, with));
    with_["starts"] += fill(volume_start, with);
    with_["advances"] += fill(volume_step, with);

    const Value limit = -build(Op::log, max(node.value("shadow_threshold"), 1e-30));
    const auto depth_code = [&](std::string_view text, Value tint, const char* steps) {
      const Value weakest = tint.width() == 1 ? tint : least(tint);
      spell_with(with, module_, "statements",
                 {{"tint", tint},
                  {"strongest", tint.width() == 1 ? tint : greatest(tint)},
                  {"steps", node.value(steps)},
                  {"limit", limit / max(weakest, 1e-9)}});
      return tint.is(0) ? std::string() : fill(text, with);
    };
    with_["shadow_depths"] += depth_code(shadow_depth, node.value("shadow_density"), "shadow_steps");
    with_["sky_depths"] += depth_code(sky_depth, node.value("ambient_density"), "ambient_steps");
    module_.comments.insert({{volume.name + "_passage", "Where a ray is inside the box."},
                             {volume.name + "_slab", "One step, a part of one, or a run of empty ones."},
                             {volume.name + "_depth", "The optical depth along a ray, up to a limit."}});
  }

  /// An input's mean over the volumes at a step, by their densities.
  Value mixed(std::string_view input) {
    Value sum;
    bool is_same = true;
    const auto in_scene = [&](const Volume& volume) {
      return substitute(volume.node->value(input), {{values_.point(), volume.placement.local(values_.object_point())}});
    };
    for (std::size_t i = 0; i < volumes_.size(); ++i) {
      const Value part = in_scene(volumes_[i]) * values_.symbol(fmt::format("slab{}.density", i), 1, uses::point);
      sum = sum ? sum + part : part;
      is_same = is_same && in_scene(volumes_[i]) == in_scene(volumes_[0]);
    }
    return is_same ? in_scene(volumes_[0]) : sum / values_.symbol("density", 1, uses::point);
  }

  void add_march() {
    std::string next_end = "slab0.end";
    std::string total = "slab0.density";
    Value steps = volumes_[0].node->value("steps");
    for (std::size_t i = 1; i < volumes_.size(); ++i) {
      next_end = fmt::format("min({}, slab{}.end)", next_end, i);
      total += fmt::format(" + slab{}.density", i);
      steps = max(steps, volumes_[i].node->value("steps"));
    }
    with_.insert({{"next_end", next_end}, {"total", total}});
    // Cones and the shadows of solids have sharp edges, even where the medium is too thin to shadow itself.
    with_["least_gain"] = with_.at("sharp_light").empty() ? "0.1" : "0.5";
    // Bunches get shorter as steps do, and a few long steps each have a light sample of their own.
    const Value emission = mixed("emission");
    spell_with(with_, module_, "look_statements",
               {{"color", mixed("color")},
                {"emission", emission},
                {"anisotropy", mixed("anisotropy")},
                {"bunching", max(build(Op::sqrt, steps) * 0.125, 32.0 / steps)}});
    with_["glows"] = flag(!emission.is(0));
    module_.add(fill(march_function, with_));
  }

  Module& module_;
  const std::vector<Volume>& volumes_;
  Values& values_;
  Fill with_;
};

}  // namespace

void add_volumes(Module& module, const Plan& plan, const Fill& context) {
  VolumeWriter(module, plan.volumes, context).write();
}

}  // namespace raygraph
