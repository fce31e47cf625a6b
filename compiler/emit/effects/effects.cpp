#include "compiler/emit/effects/effects.hpp"

#include "compiler/emit/effects/underwater_code.hpp"

namespace raygraph {
namespace {

constexpr std::string_view media_function = R"(
struct rg_Medium { vec3 light; vec3 transmittance; };

rg_Medium rg_media(${parameters}const rg_Ray ray, const vec3 grain) {
?fog rg_Haze haze = rg_haze(${arguments}ray, grain);
?fog float clear = exp(-rg_fog_depth(${arguments}haze, ray, ray.end));
?volumes ?fog rg_Veil veil = rg_volumes(${arguments}ray, grain, haze);
?volumes ?fog return rg_Medium(veil.light + rg_fog_light(${arguments}haze, ray, grain, veil), vec3(veil.transmittance * clear));
?volumes !fog rg_Veil veil = rg_volumes(${arguments}ray, grain);
?volumes !fog return rg_Medium(veil.light, vec3(veil.transmittance));
!volumes return rg_Medium(rg_fog_light(${arguments}haze, ray, grain), vec3(clear));
}
)";

}  // namespace

Fill effect_flags(const Scene& scene, const GraphOptions& options) {
  const auto has = [&](std::string_view type) { return !scene.effects_of(type).empty(); };
  const bool engine_lights = options.engine && options.lighting == Lighting::engine;
  const auto may_have = [&](auto is_such) { return flag(engine_lights || std::ranges::any_of(scene.lights, is_such)); };
  return {{"effects", flag(!scene.effects.empty())},
          {"volumes", flag(has("volume"))},
          {"fog", flag(has("fog"))},
          {"media", flag(has("volume") || has("fog"))},
          {"caustics", flag(has("caustics"))},
          {"water", flag(has("water"))},
          {"distant_sources", may_have(&Light::is_distant)},
          {"local_sources", may_have([](const Light& light) { return light.toward && !light.is_distant(); })},
          {"shadowed_sources", may_have([](const Light& light) { return light.shadow.has_value(); })},
          {"sharp_light", may_have([&](const Light& light) {
             return light.body.contains("outer") || (light.shadow && scene.surface);
           })},
          {"engine", flag(options.engine.has_value())},
          {"engine_lights", flag(engine_lights)},
          {"optimize", flag(options.optimize)}};
}

void add_effects(Module& module, const Scene& scene, const Plan& plan, const Fill& context) {
  const auto has = [&](const char* name) { return !context.at(name).empty(); };
  if (!has("effects")) return;
  add_sources(module, scene, context);
  if (has("fog")) add_fog_depth(module, scene, context);
  if (has("volumes")) add_volumes(module, plan, context);
  if (has("fog")) add_fog_light(module, scene, context);
  if (has("media")) module.add(fill(media_function, context));
  add_underwater(module, scene, context);
  module.comments.insert(
      {{"rg_Medium", "What lies behind is multiplied by the transmittance; then the light is added."},
       {"rg_media", "All volumes and fog along a ray, up to its end."}});
}

}  // namespace raygraph
