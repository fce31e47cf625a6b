#include "compiler/emit/frame_code.hpp"

#include <fmt/format.h>

#include "compiler/emit/axes.hpp"
#include "compiler/values/clock.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

// The scales are exact without shear, and with it no smaller than they are.
constexpr std::string_view frame_function = R"(
struct rg_Inputs {
  float time; float time_residual;
?effects float frame_number;
  ${fields}
?engine mat4 object_to_world; mat4 world_to_object;
};
struct rg_Frame {
  float time; float laps; float seconds; ${fields}
?engine vec3 world_x; vec3 world_y; vec3 world_z; vec3 world_origin; vec3 object_x; vec3 object_y; vec3 object_z;
?engine float least_scale; float stretch;
};
?engine vec3 rg_column(const mat4 matrix, const vec3 axis) { return rg_from_engine((matrix * vec4(rg_to_engine(axis), 0.0)).xyz); }
?engine float rg_greatest_scale(const vec3 a, const vec3 b, const vec3 c) {
?engine   vec3 across = abs(vec3(dot(b, c), dot(c, a), dot(a, b)));
?engine   vec3 sums = vec3(dot(a, a), dot(b, b), dot(c, c)) + across.yzx + across.zxy;
?engine   return sqrt(max(max(sums.x, sums.y), max(sums.z, 1e-30)));
?engine }
rg_Frame rg_frame(const rg_Inputs inputs) {
  float laps = floor(inputs.time / ${lap});
  ${statements}
?engine vec3 world_x = rg_column(inputs.object_to_world, vec3(1.0, 0.0, 0.0));
?engine vec3 world_y = rg_column(inputs.object_to_world, vec3(0.0, 1.0, 0.0));
?engine vec3 world_z = rg_column(inputs.object_to_world, vec3(0.0, 0.0, 1.0));
?engine vec3 object_x = rg_column(inputs.world_to_object, vec3(1.0, 0.0, 0.0));
?engine vec3 object_y = rg_column(inputs.world_to_object, vec3(0.0, 1.0, 0.0));
?engine vec3 object_z = rg_column(inputs.world_to_object, vec3(0.0, 0.0, 1.0));
?engine mat3 object_rows = transpose(mat3(object_x, object_y, object_z));
?engine float shrinking = rg_greatest_scale(object_rows[0], object_rows[1], object_rows[2]);
  return rg_Frame(inputs.time, laps, (inputs.time - ${lap} * laps) + inputs.time_residual${values}
?engine , world_x, world_y, world_z, rg_from_engine(inputs.object_to_world[3].xyz), object_x, object_y, object_z,
?engine 1.0 / shrinking, shrinking * rg_greatest_scale(world_x, world_y, world_z)
  );
}
)";

/// A parameter in the graph's axes and units, within its limits.
Value kept_value(const Parameter& parameter, Axes axes, Values& values) {
  const auto count = static_cast<std::size_t>(parameter.components);
  const auto limit = [&](const std::vector<float>& numbers) {
    return values.constant(std::vector<double>(numbers.begin(), numbers.end()));
  };
  const Conversion conversion = conversion_of(axes, parameter.kind, parameter.components);
  Value value = values.symbol("inputs." + parameter.identifier, parameter.components, uses::input);
  if (axes != Axes::graph) {
    value = values.swizzle(value / values.constant(std::span(conversion.factors).first(count)),
                           std::span(conversion.order).first(count));
  }
  if (parameter.kind == "integer") value = build(Op::floor, value + 0.5);
  if (!parameter.min.empty()) value = max(value, limit(parameter.min));
  if (!parameter.max.empty()) value = min(value, limit(parameter.max));
  return parameter.kind == "boolean" ? less(0, abs(value)) : value;
}

}  // namespace

void add_frame(Module& module, Graph& graph, const std::optional<Axes>& engine, const Fill& context) {
  Fill with = context;
  with.insert({{"fields", ""}, {"values", ""}, {"lap", literal(Clock::lap_seconds)}});
  std::vector<Value> kept;
  for (const Parameter& parameter : graph.parameters) {
    if (parameter.components == 0) continue;
    with["fields"] += fmt::format("{} {}; ", type_name(parameter.components), parameter.identifier);
    kept.push_back(kept_value(parameter, engine.value_or(Axes::graph), graph.values));
  }
  Block block(module);
  for (const std::string& expression : block(kept)) with["values"] += ", " + expression;
  with["statements"] = block.take();
  module.add(fill(frame_function, with));
  module.comments.insert({
      {"rg_Inputs", "What the host supplies."},
      {"rg_Frame",
       "The inputs, kept to their ranges. Time is also split into laps and seconds, which keeps waves smooth for "
       "days."},
      {"rg_column", "Where an engine's matrix takes one of the graph's axes."},
      {"rg_greatest_scale", "The most that a matrix with these columns lengthens a vector; with shear, a little more."},
  });
}

}  // namespace raygraph
