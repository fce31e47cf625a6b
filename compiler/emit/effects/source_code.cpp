// The lights as effects see them: one form for all kinds, which an engine can fill in as well as the graph.
#include <fmt/format.h>

#include "compiler/emit/effects/effects.hpp"

namespace raygraph {
namespace {

// The phase function is Henyey and Greenstein's, with a mean of 1: a thick medium shows what a matt surface would.
constexpr std::string_view sources = R"(
struct rg_Source {
  vec3 power; bool is_local; vec3 position; vec3 direction; float radius; float range; float outer; float inner;
  float softness; float shadow_distance;
};
struct rg_Arrival { vec3 light; vec3 toward; float reach; };

float rg_phase(const float cosine, const float anisotropy) {
  float per_length = inversesqrt(max(1.0 + anisotropy * (anisotropy - 2.0 * cosine), 1e-6));
  return (1.0 - anisotropy * anisotropy) * per_length * per_length * per_length;
}

float rg_opacity(const float depth) {
  return depth < 0.01 ? depth * (1.0 - 0.5 * depth) : 1.0 - exp(-depth);
}

rg_Arrival rg_arrival(const rg_Source source, const vec3 p) {
?distant_sources ?local_sources if (!source.is_local) return rg_Arrival(source.power, -source.direction, ${far});
!local_sources return rg_Arrival(source.power, -source.direction, ${far});
?local_sources float apart = max(distance(source.position, p), 1e-18);
?local_sources vec3 toward = (source.position - p) / apart;
?local_sources ${falloff_statements}
?local_sources float cone = smoothstep(source.outer, source.inner, -dot(toward, source.direction));
?local_sources return rg_Arrival(source.power * (${falloff} * cone), toward, apart - source.radius);
}

int rg_source_count(${only_parameters}) { return ${count}; }

rg_Source rg_source(${parameters}const int index) {
  ${choice}
}

rg_Source rg_sun(${only_parameters}) {
  ${sun}
}

vec3 rg_sky(${parameters}const vec3 sky_way) {
  ${sky_statements}
  return ${sky};
}

float rg_source_shadow(${parameters}const int index, const rg_Source source, const rg_Arrival arrival, const vec3 p) {
!casts return 1.0;
?casts if (source.softness <= 0.0) return 1.0;
?casts ${shadow_statements}
?casts rg_Ray ray = rg_Ray(p, arrival.toward, ${bias}, min(source.shadow_distance, arrival.reach), 1e-18, source.softness);
?casts return rg_shadow(${arguments}ray, int(${max_steps}));
}
)";

std::string return_source(Block& block, const Light* light, Values& values) {
  const Bindings body = light != nullptr ? light->body : Bindings();
  const Value zero = values.constant(0);
  const Value down = values.vec3(0, -1, 0);
  const Value direction = bound_or(body, "direction", down);
  const bool is_local = body.contains("position");
  const bool casts = light != nullptr && light->shadow;
  const Value given_distance = casts ? light->node->link("shadow")->value("max_distance") : Value{};
  const std::vector<std::string> parts = block(std::array{
      bound_or(body, is_local ? "power" : "light", widen(zero, 3)), bound_or(body, "position", widen(zero, 3)),
      direction / max(length(direction), 1e-18), bound_or(body, "radius", zero), bound_or(body, "range", zero),
      bound_or(body, "outer", values.constant(-3)), bound_or(body, "inner", values.constant(-2)),
      casts ? max(light->shadow->softness, Shadow::least_softness) : zero,
      !casts           ? zero
      : !is_local      ? light->shadow->max_distance
      : given_distance ? given_distance
                       : values.constant(far_away)});
  return fmt::format("return rg_Source({}, {}, {});\n", parts[0], is_local,
                     fmt::join(parts.begin() + 1, parts.end(), ", "));
}

}  // namespace

void add_sources(Module& module, const Scene& scene, const Fill& context) {
  Values& values = *scene.background->owner;
  std::vector<const Light*> lights;
  if (scene.sun() != nullptr) lights.push_back(scene.sun());
  Value sky = values.vec3(0, 0, 0);
  Value bias;
  for (const Light& light : scene.lights) {
    if (light.toward && &light != scene.sun()) lights.push_back(&light);
    if (light.around) sky = sky + substitute(light.around, {{sky_blur(values), values.constant(1)}});
    if (light.shadow) bias = bias ? min(bias, light.shadow->bias) : light.shadow->bias;
  }

  Fill with = context;
  with["count"] = std::to_string(lights.size());
  with["casts"] = flag(bias && scene.surface);
  const auto write = [&](const char* name, const std::function<void(Block&)>& statements) {
    Block block(module);
    statements(block);
    with[name] = block.take();
  };
  write("choice", [&](Block& block) {
    for (std::size_t i = 1; i < lights.size(); ++i) {
      block.add(fmt::format("if (index == {}) {{\n", i));
      block.scope([&] { block.add(return_source(block, lights[i], values)); });
      block.add("}\n");
    }
    block.add(return_source(block, lights.empty() ? nullptr : lights.front(), values));
  });
  write("sun", [&](Block& block) { block.add(return_source(block, scene.sun(), values)); });
  write("sky_statements", [&](Block& block) { spell(with, block, {{"sky", sky}}); });
  write("falloff_statements", [&](Block& block) {
    const auto symbol = [&](const char* code) { return values.symbol(code, 1, uses::point); };
    const Bindings inputs = {
        {"apart", symbol("apart")}, {"radius", symbol("source.radius")}, {"range", symbol("source.range")}};
    spell(with, block, {{"falloff", run_body(values, node_types().at("lamp_falloff"), inputs).at("result")}});
  });
  write("shadow_statements", [&](Block& block) {
    if (bias) spell(with, block, {{"bias", max(bias, 1e-4)}, {"max_steps", scene.march.max_steps + 0.5}});
  });
  module.add(fill(sources, with));
  module.comments.insert({
      {"rg_Source", "A light. Outer and inner are its cone's cosines. A range or a softness of 0 stands for none."},
      {"rg_Arrival", "A light as it arrives at a point, and how far off something can stand in its way."},
      {"rg_opacity", "1 - exp(-depth), also where that would round to nothing."},
      {"rg_phase", "How much light turns by an angle, over the mean for all angles."},
      {"rg_arrival", "What arrives from a light with nothing in the way. An engine may supply this."},
      {"rg_source_count", "How many lights shine on effects. An engine may supply this."},
      {"rg_source", "One of the lights; the sun comes first. An engine may supply this."},
      {"rg_sun", "The first directional light, with no power if there is none. An engine may supply this."},
      {"rg_sky", "The light from all sides, on what faces one way. An engine may supply this."},
      {"rg_source_shadow", "1 where no surface hides a light from a point. An engine may supply this."},
  });
}

}  // namespace raygraph
