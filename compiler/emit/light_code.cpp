#include "compiler/emit/light_code.hpp"

#include <fmt/format.h>

#include "compiler/emit/effects/water_code.hpp"
#include "compiler/emit/material_code.hpp"

namespace raygraph {
namespace {

// Under a flat surface the taps give the wrapped cosine, and behind a thin one they come out into the open.
// They reach further than the hit's rounding.
constexpr std::string_view through_function = R"(
float rg_through(${parameters}const rg_Hit hit, const vec3 toward, const float depth) {
  vec3 p = hit.position;
  float reach = max(depth, 1e-4 * (hit.t + length(p)) + 1e-18);
  float open = 0.0;
  [[dont_unroll]] for (int i = 1; i <= 4; ++i) {
    float t = 0.25 * float(i) * reach;
    open += 0.125 + 0.125 * clamp(rg_nearest(${arguments}p + t * toward, t) / t, -1.0, 1.0);
  }
  return open * open;
}
)";

constexpr std::string_view direct_light = R"({
  float facing = max(dot(look.normal, ${toward}), 0.0);
  float direct = facing;
?shadow if (facing > 0.0${is_cast}) {
?shadow   rg_Ray ray = rg_Ray(hit.position, ${toward}, max(${bias}, 2e-5 * hit.t + 1e-18), ${max_distance}, 0.0, ${softness});
?shadow   direct *= rg_shadow(${arguments}ray, max_steps);
?shadow }
?filtered vec3 passed = ${unfiltered};
?filtered ?volumes ?shadow if (direct > 0.0${is_cast}) passed *= rg_volume_shadow(${arguments}hit.position, ${toward}, ${max_distance});
?is_sun if (${is_sun}) {
?is_sun   rg_Caustic caustic = rg_caustics(${arguments}hit.position, look.normal, ${toward}, direct / max(facing, 1e-18));
?is_sun   light += passed * caustic.bleed;
?is_sun ?toon banded += passed * caustic.bleed;
?is_sun   passed *= caustic.factor;
?is_sun }
  light += ${light} * direct;
?toon banded += ${light} * rg_bands(direct, ${bands}, ${edge});
?shines vec3 halfway = look.view + ${toward};
?shines halfway /= max(length(halfway), 1e-9);
?peaks float peak = pow(clamp(dot(look.normal, halfway), 1e-9, 1.0), max(${shininess}, 1.0));
?phong shine += ${light} * ${phong} * (peak * direct);
?glint shine += ${light} * ${glint} * (smoothstep(0.47, 0.53, peak) * smoothstep(0.0, 0.1, direct));
?gloss vec3 fresnel = mix(${specular}, vec3(${gloss}), pow(clamp(1.0 - dot(look.view, halfway), 1e-6, 1.0), 5.0));
?gloss shine += ${light} * fresnel * (rg_ggx(look.normal, halfway, look.cosine, facing, look.roughness) * direct / look.albedo);
?subsurface if (${subsurface} != vec3(0.0)) {
?subsurface   scattered += ${light} * max(rg_through(${arguments}hit, ${toward}, ${scatter}) - facing, 0.0);
?subsurface }
}
)";

constexpr std::string_view light_loop = R"(
[[dont_unroll]] for (int turn = 0; turn < ${count}; ++turn) {
  ${choice}
  ${direct_light}
}
)";

constexpr std::string_view ambient_light = R"({
  vec3 around = ${around};
?radius float open = rg_occlusion(${arguments}hit.position, hit.normal, ${radius});
!radius float open = 1.0;
  light += around * open;
?toon banded += around * open;
?gloss shine += ${reflected} * look.reflectance * open;
}
)";

constexpr std::string_view shade_function = R"(
vec3 rg_shade(${parameters}const rg_Hit hit, const rg_Look look, const int max_steps) {
  vec3 light = vec3(0.0);
?water rg_Water water = rg_water_at(${arguments}hit.position);
?toon vec3 banded = vec3(0.0);
?shines vec3 shine = vec3(0.0);
?subsurface vec3 scattered = vec3(0.0);
  ${lights}
  vec3 color = look.color * light;
?toon color += ${toon} * banded;
?shines color += shine;
?subsurface color += ${subsurface} * scattered;
?emission color += ${emission};
?rim color += ${rim} * pow(max(1.0 - look.cosine, 1e-9), max(${rim_power}, 0.0));
  return color;
}
)";

constexpr auto lamp_fields = std::to_array<std::string_view>({"light", "toward", "bias", "max_distance", "softness"});

/// The values of `lamp_fields`. A softness of 0 stands for no shadow.
std::array<Value, lamp_fields.size()> lamp(const Light& light) {
  const Value zero = light.light->owner->constant(0);
  if (!light.shadow) return {light.light, light.toward, zero, zero, zero};
  return {light.light, light.toward, light.shadow->bias, light.shadow->max_distance,
          max(light.shadow->softness, Shadow::least_softness)};
}

/// The lights, less what water absorbs on their way to the hit.
std::vector<Light> under_water(std::vector<Light> lights) {
  for (Light& light : lights) {
    const Value p = light.body.at("p");
    const Value reach = light.body.contains("position") ? length(light.body.at("position") - p) : Value{};
    if (light.toward) light.light = light.light * water_filter(p, light.toward, reach);
    if (light.around) light.around = light.around * water_filter(p);
  }
  return lights;
}

class LightWriter {
 public:
  LightWriter(Module& module, const Fill& context) : module_(module), block_(module), with_(material_terms(module)) {
    with_.insert(context.begin(), context.end());
    with_["peaks"] = with_.at("phong") + with_.at("glint");
  }

  void write(const Scene& scene) {
    const bool scatters = !with_.at("subsurface").empty();
    const std::vector<Light> lights = with_.at("water").empty() ? scene.lights : under_water(scene.lights);
    if (!with_.at("caustics").empty() && scene.sun() != nullptr)
      patterned_ = &lights[scene.sun() - scene.lights.data()];
    // Drivers inline every call, so the lights that ask the scene anything share one.
    std::vector<const Light*> asking;
    for (const Light& light : lights) {
      if (light.toward && (light.shadow || scatters)) {
        asking.push_back(&light);
      } else if (light.toward) {
        add_direct(light);
      }
    }
    if (asking.size() == 1) add_direct(*asking[0]);
    if (asking.size() > 1) add_loop(asking);
    for (const Light& light : lights) {
      if (light.around) add_ambient(light);
    }
    with_["lights"] = block_.take();
    if (scatters) module_.add(fill(through_function, with_));
    module_.add(fill(shade_function, with_));
    module_.comments.insert({{"rg_through", "How much of a light gets to a point through the solid about it."},
                             {"rg_shade", "The linear colour at a hit."}});
  }

 private:
  /// Clouds and caustics change a light on its way to the hit. `is_sun` is the test for caustics, if they can apply.
  std::string direct_code(const std::string& is_sun) {
    with_["is_sun"] = is_sun;
    with_["filtered"] = with_.at("volumes") + is_sun;
    if (!with_.at("filtered").empty()) with_["unfiltered"] = std::exchange(with_["light"], "passed");
    return fill(direct_light, with_);
  }

  void add_direct(const Light& light) {
    const std::vector<std::string> parts = block_(lamp(light));
    for (std::size_t i = 0; i < parts.size(); ++i) with_[std::string(lamp_fields[i])] = "(" + parts[i] + ")";
    with_["shadow"] = flag(light.shadow.has_value());
    with_["is_cast"] = "";
    block_.add(direct_code(&light == patterned_ ? "true" : ""));
  }

  void add_loop(const std::vector<const Light*>& lights) {
    const auto is_shadowed = [](const Light* light) { return light->shadow.has_value(); };
    std::string members;
    for (std::size_t i = 0; i < lamp_fields.size(); ++i) {
      members += fmt::format("{} {}; ", type_name(lamp(*lights[0])[i].width()), lamp_fields[i]);
      with_[std::string(lamp_fields[i])] = fmt::format("lamp.{}", lamp_fields[i]);
    }
    module_.add(fmt::format("struct rg_Lamp {{ {}}};\n", members));
    module_.comments["rg_Lamp"] = "A light as it arrives at a hit. A softness of 0 stands for no shadow.";

    const std::string before = block_.take();
    for (std::size_t i = 0; i < lights.size(); ++i) {
      if (i > 0) block_.add(fmt::format("if (turn == {}) {{\n", i));
      block_.scope([&] {
        const std::vector<std::string> parts = block_(lamp(*lights[i]));
        block_.add(fmt::format("{}lamp = rg_Lamp({});\n", i == 0 ? "rg_Lamp " : "", fmt::join(parts, ", ")));
      });
      if (i > 0) block_.add("}\n");
    }
    with_["choice"] = block_.take();
    with_["count"] = std::to_string(lights.size());
    with_["shadow"] = flag(std::ranges::any_of(lights, is_shadowed));
    // Most points are outside the cone or range of most lamps.
    with_["is_cast"] = " && lamp.softness > 0.0 && lamp.light != vec3(0.0)";
    const auto sun = std::ranges::find(lights, patterned_);
    with_["direct_light"] = direct_code(sun != lights.end() ? fmt::format("turn == {}", sun - lights.begin()) : "");
    block_.add(before + fill(light_loop, with_));
  }

  void add_ambient(const Light& light) {
    Values& values = *light.around->owner;
    const auto seen = [&](const char* way, Value blur) {
      const Value direction = values.symbol(way, 3, uses::point);
      return "(" + block_(substitute(light.around, {{sky_way(values), direction}, {sky_blur(values), blur}})) + ")";
    };
    with_["around"] = seen("look.normal", values.constant(1));
    if (!with_.at("gloss").empty())
      with_["reflected"] = seen("look.mirrored", values.symbol("look.roughness", 1, uses::point));
    with_["radius"] = light.occlusion_radius ? block_(light.occlusion_radius) : "";
    block_.add(fill(ambient_light, with_));
  }

  Module& module_;
  Block block_;
  Fill with_;
  const Light* patterned_ = nullptr;
};

}  // namespace

void add_lights(Module& module, const Scene& scene, const Fill& context) { LightWriter(module, context).write(scene); }

}  // namespace raygraph
