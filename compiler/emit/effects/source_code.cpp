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
?engine_lights float decay;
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
?engine_lights cone *= pow(max(apart, source.radius), 2.0 - source.decay);
?local_sources return rg_Arrival(source.power * (${falloff} * cone), toward, apart - source.radius);
}
)";

constexpr std::string_view graph_sources = R"(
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
?casts return rg_world_shadow(${arguments}rg_Ray(p, arrival.toward, 0.0, min(source.shadow_distance, arrival.reach), 1e-18, source.softness));
}
)";

// With no distance field, the first step ends the march.
constexpr std::string_view engine_sources = R"(
int rg_source_count(${only_parameters}) { return rg_host_light_count(); }

rg_Source rg_source(${parameters}const int index) {
  rg_Light light = rg_host_light(index);
  vec3 direction = rg_from_engine(light.direction);
  return rg_Source(light.color, light.is_local, rg_from_engine(light.position), direction / max(length(direction), 1e-18),
                   0.05, light.range / ${unit}, light.outer, max(light.inner, light.outer + 1e-5),
                   light.casts_shadow ? 0.05 : 0.0, ${far}, light.decay);
}

rg_Source rg_sun(${only_parameters}) {
  rg_Source first = rg_source(${arguments}0);
  if (rg_host_light_count() > 0 && !first.is_local) return first;
  return rg_Source(vec3(0.0), false, vec3(0.0), vec3(0.0, -1.0, 0.0), 0.05, 0.0, -3.0, -2.0, 0.0, 0.0, 2.0);
}

vec3 rg_sky(${parameters}const vec3 sky_way) { return rg_host_sky(normalize(rg_to_engine(sky_way))); }

float rg_source_shadow(${parameters}const int index, const rg_Source source, const rg_Arrival arrival, const vec3 p) {
  if (source.softness <= 0.0) return 1.0;
  float lit = rg_host_shadow(index, rg_to_engine(p));
  float t = 0.2;
  [[dont_unroll]] for (int steps = 0; steps < 48 && lit > 0.0 && t < min(arrival.reach, 200.0); ++steps) {
    float d = rg_host_distance(rg_to_engine(p + t * arrival.toward)) / ${unit};
    lit = min(lit, max(d, 0.0) / (source.softness * t));
    t += max(d, source.softness * t);
  }
  return lit;
}
)";

constexpr std::string_view world_shadow = R"(
float rg_world_shadow(${parameters}const rg_Ray ray) {
  ${statements}
!engine return rg_shadow(${arguments}rg_Ray(ray.origin, ray.direction, ${bias}, ray.end, ray.margin, ray.spread), int(${max_steps}));
?engine mat3 to_object = mat3(frame.object_x, frame.object_y, frame.object_z);
?engine vec3 way = to_object * ray.direction;
?engine float speed = max(length(way), 1e-18);
?engine rg_Ray own = rg_Ray(to_object * (ray.origin - frame.world_origin), way / speed, ${bias}, min(ray.end * speed, ${far}), ray.margin, ray.spread);
?engine return rg_shadow(${arguments}own, int(${max_steps}));
}
)";

std::string return_source(Block& block, const Light* light, Values& values) {
  const Bindings body = light != nullptr ? light->body : Bindings();
  const Value zero = values.constant(0);
  const Value down = values.vec3(0, -1, 0);
  const Placement instance = Placement::instance(values);
  const Value direction = instance.to_parent * bound_or(body, "direction", down);
  const bool is_local = body.contains("position");
  const bool casts = light != nullptr && light->shadow;
  const Value given_distance = casts ? light->node->link("shadow")->value("max_distance") : Value{};
  const std::vector<std::string> parts = block(std::array{
      bound_or(body, is_local ? "power" : "light", widen(zero, 3)),
      instance.position + instance.to_parent * bound_or(body, "position", widen(zero, 3)),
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

void add_world_shadow(Module& module, const Scene& scene, Fill with) {
  Value bias;
  for (const Light& light : scene.lights) {
    if (light.shadow) bias = bias ? min(bias, light.shadow->bias) : light.shadow->bias;
  }
  Block block(module);
  spell(with, block,
        {{"bias", bias ? max(bias, 1e-4) : scene.background->owner->constant(0.02)},
         {"max_steps", scene.march.max_steps + 0.5}});
  with["statements"] = block.take();
  module.add(fill(world_shadow, with));
  module.comments["rg_world_shadow"] = "The surface's shadow along a ray of the world.";
}

void add_sources(Module& module, const Scene& scene, const Fill& context) {
  Values& values = *scene.background->owner;
  std::vector<const Light*> lights;
  if (scene.sun() != nullptr) lights.push_back(scene.sun());
  Value sky = values.vec3(0, 0, 0);
  for (const Light& light : scene.lights) {
    if (light.toward && &light != scene.sun()) lights.push_back(&light);
    if (light.around) sky = sky + substitute(light.around, {{sky_blur(values), values.constant(1)}});
  }

  Fill with = context;
  with["count"] = std::to_string(lights.size());
  with["casts"] = scene.surface ? context.at("shadowed_sources") : "";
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
  module.add(fill(sources, with) + fill(context.at("engine_lights").empty() ? graph_sources : engine_sources, with));
  module.comments.insert({
      {"rg_Source", "A light. Outer and inner are its cone's cosines. A range or a softness of 0 stands for none."},
      {"rg_Arrival", "A light as it arrives at a point, and how far off something can stand in its way."},
      {"rg_opacity", "1 - exp(-depth), also where that would round to nothing."},
      {"rg_phase", "How much light turns by an angle, over the mean for all angles."},
      {"rg_arrival", "What arrives from a light with nothing in the way."},
      {"rg_source_count", "How many lights shine on effects."},
      {"rg_source", "One of the lights; the sun comes first."},
      {"rg_sun", "The first directional light, with no power if there is none."},
      {"rg_sky", "The light from all sides, on what faces one way."},
      {"rg_source_shadow", "1 where no surface hides a light from a point."},
  });
}

}  // namespace raygraph
