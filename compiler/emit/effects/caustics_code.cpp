#include "compiler/emit/effects/caustics_code.hpp"

#include <fmt/format.h>

namespace raygraph {
namespace {

// A pattern with an unknown mean is divided by the mean of eight samples of its slice, itself among them. Unrelated
// scales make them independent, so the quotient's mean is 1 whatever the pattern.
constexpr std::string_view node_functions = R"(
vec3 ${name}_pattern(${parameters}const vec3 place) {
  ${pattern_statements}
  return vec3(${pattern});
}

vec3 ${name}_web(${parameters}const vec3 place) {
!measures return ${name}_pattern(${arguments}place);
?measures vec3 total = vec3(0.0);
?measures vec3 own = vec3(0.0);
?measures [[dont_unroll]] for (int tap = 7; tap >= 0; --tap) {
?measures   own = ${name}_pattern(${arguments}vec3(place.xy * inversesqrt(1.0 + 0.37 * float(tap)) + float(tap) * vec2(3.82, 5.67), place.z)) + 1e-4;
?measures   total += own;
?measures }
?measures return 8.0 * own / total;
}

rg_Caustic ${name}(${parameters}const vec3 p, const vec3 normal, const vec3 way, const float sun_shadow) {
  ${level_statements}
  if (p.y >= ${level}) return rg_Caustic(vec3(1.0), vec3(0.0));
  float facing = dot(normal, way);
  float round_back = max((facing + ${bleed}) / (1.0 + ${bleed}), 0.0) - max(facing, 0.0);
?optimize if (facing * sun_shadow <= 0.0 && round_back <= 0.0) return rg_Caustic(vec3(1.0), vec3(0.0));
  ${strength_statements}
  float gathered = ${strength};
?optimize if (gathered <= 0.0) return rg_Caustic(vec3(1.0), vec3(0.0));
  ${place_statements}
!fringes vec3 light = ${name}_web(${arguments}${place});
?fringes vec3 light = vec3(0.0);
?fringes [[dont_unroll]] for (int index = 0; index < 3; ++index) {
?fringes   light += vec3(equal(ivec3(index), ivec3(0, 1, 2))) * ${name}_web(${arguments}${place} + float(index - 1) * ${spread});
?fringes }
!bleeds return rg_Caustic(1.0 + gathered * (light - 1.0), vec3(0.0));
?bleeds vec3 origin = p + way * ((${level} - p.y) / max(way.y, 0.01));
?bleeds rg_Source the_sun = rg_sun(${only_arguments});
?bleeds float unhidden = round_back > 0.0 ? rg_source_shadow(${arguments}0, the_sun, rg_arrival(the_sun, origin), origin) : 0.0;
?bleeds round_back *= mix(unhidden, sun_shadow, smoothstep(0.0, 0.3, facing));
?bleeds return rg_Caustic(1.0 + gathered * (light - 1.0), round_back * gathered * max(light - 1.0, 0.0));
}
)";

constexpr std::string_view add_node = R"(
  part = ${name}(${arguments}p, normal, toward, shadow);
  total = rg_Caustic(total.factor * part.factor, total.bleed + part.bleed);
)";

constexpr std::string_view all_function = R"(
rg_Caustic rg_caustics(${parameters}const vec3 p, const vec3 normal, const vec3 toward, const float shadow) {
  rg_Caustic total = rg_Caustic(vec3(1.0), vec3(0.0));
  rg_Caustic part = total;
  ${nodes}
  return total;
}
)";

/// `pattern` at a moving point, with whole periods dropped wherever it repeats, as if it had been written with `time`.
Value panned(Value pattern, Value point) {
  Values& values = *point->owner;
  const Value moved = substitute(pattern, {{values.point(), point}, {values.object_point(), point}});
  const auto is_open = [](Value value) { return value.varies_with(uses::time) && value->op != Op::loop; };
  ValueMap<Value> wrapped;
  for (const Value part : schedule({&moved, 1}, is_open)) {
    const Value period = period_of(values, part->op, part->operands);
    if (!period || !is_open(part)) continue;
    std::vector<Value> operands = substitute(part->operands, wrapped);
    operands[0] = Clock(values).wrap(operands[0], period);
    wrapped[part] = values.rebuild(part, operands);
  }
  return substitute(moved, wrapped);
}

Value inside_box(const Node& node, Value p) {
  const Value size = node.value("size");
  return size ? less(greatest(abs(placement_of(node).local(p)) - size * 0.5), 0) : p->owner->constant(1);
}

std::string node_code(Module& module, const Node& node, std::size_t index, Fill with) {
  Values& values = *node.value("enabled")->owner;
  const Value place = values.symbol("place", 3, uses::point);
  Bindings inputs = node.bindings();
  // Two nodes with one pattern would brighten each other's lines, and so raise the mean.
  inputs.insert({{"way", values.symbol("way", 3, uses::point)},
                 {"place", place},
                 {"seed", values.constant(17.37 * static_cast<double>(index))}});
  const Bindings body = run_body(values, *node.type, std::move(inputs), "caustic_");

  const Value given = node.value("pattern");
  const Value mean = node.value("pattern_mean");
  Value pattern = given ? panned(given, place + body.at("travel")) : body.at("web");
  if (given && mean) pattern = pattern / max(mean, 1e-6);
  Block pattern_block(module);
  spell(with, pattern_block, {{"pattern", pattern}});
  with["pattern_statements"] = pattern_block.take();

  Block block(module);
  spell(with, block, {{"level", node.value("water_level")}, {"bleed", node.value("bleed")}});
  with["level_statements"] = block.take();
  const Value still = body.at("still");
  with["strength"] = block(std::array{body.at("strength") * inside_box(node, values.point()), still, still})[0];
  with["strength_statements"] = block.take();
  spell(with, block, {{"place", given ? still : body.at("wrapped")}, {"spread", body.at("spread")}});
  with["place_statements"] = block.take();
  with["measures"] = flag(given && !mean);
  with["fringes"] = flag(!node.value("fringes").is(0));
  with["bleeds"] = flag(!node.value("bleed").is(0));
  return fill(node_functions, with);
}

}  // namespace

void add_caustics(Module& module, const Scene& scene, const Fill& context) {
  module.add("struct rg_Caustic { vec3 factor; vec3 bleed; };\n");
  Fill with = context;
  const std::vector<const Node*> nodes = scene.effects_of("caustics");
  std::string calls;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    with["name"] = fmt::format("rg_caustics_{}", i);
    module.add(node_code(module, *nodes[i], i, with));
    calls += fill(add_node, with);
  }
  with["nodes"] = calls;
  module.add(fill(all_function, with));
  module.comments.insert({{"rg_Caustic", "The factor on the sun's light, and the share of it that bleeds round."},
                          {"rg_caustics", "What all caustics do to the sun's light at a point."}});
}

}  // namespace raygraph
