#include "compiler/plan/detail.hpp"

#include "compiler/values/enclose.hpp"
#include "compiler/values/limits.hpp"

namespace raygraph {
namespace {

// Coarsest first.
std::vector<Value> layers_of(Value distance) {
  std::vector<Value> layers = layers_in({&distance, 1});
  ValueMap<double> slopes;
  for (const Value layer : layers) slopes[layer] = enclose_everywhere(layer).slope.range().high;
  std::ranges::stable_sort(layers, {}, [&](Value layer) { return slopes.at(layer); });
  return layers;
}

}  // namespace

std::vector<Value> layers_in(std::span<const Value> values) {
  std::vector<Value> layers = schedule(values);
  std::erase_if(layers, [](Value part) {
    return part->op != Op::call || !(part->function->slope > 0) || !part.varies_with(uses::point);
  });
  return layers;
}

bool may_have_detail(const Shape& shape) {
  const NodeType& type = shape.type();
  if (type.has_loop() || !shape.slope.object.is(0)) return false;
  if (shape.is(Role::primitive)) return shape.slope.local.range().high > 2;
  return shape.is(Role::modifier) && varies_with(shape.node->values, uses::place) && type.assigns("bound_sink") &&
         !type.assigns("point") && !type.assigns("bound_max") && shape.reach.range().is_bounded();
}

std::vector<EarlyExit> coarse_exits(const Shape& shape, Value distance, Value base, Value reach) {
  Values& values = *distance->owner;
  const Value child_slope = shape.children.empty() ? values.constant(0) : shape.children.front().shape->slope.local;
  std::vector<EarlyExit> exits;
  // The margin keeps rays from creeping up to a limit as if it were the surface.
  const auto add_exit = [&](Value least, Value margin, Value slope) {
    const Value spare = values.name(least - reach, "spare");
    exits.push_back({less(margin, spare), reach + spare * (shape.slope.local / slope)});
  };
  if (!shape.children.empty())
    add_exit(base - affordable_limit(shape.reach), affordable_limit(shape.reach) * 0.25, child_slope);

  const std::vector<Value> layers = layers_of(distance);
  constexpr std::size_t most_exits = 8;
  const std::size_t stride = layers.size() / most_exits + 1;
  for (std::size_t kept = shape.children.empty() ? 0 : stride; kept < layers.size(); kept += stride) {
    const Limits limits = limits_without(distance, std::span(layers).subspan(kept));
    const Value least = limits.low;
    const Enclosure enclosure = enclose_everywhere(substitute(least, {{base, values.constant(0)}}));
    const Value slope = max(enclosure.slope + child_slope, 1);
    if (enclosure.jumps || !(slope.range().high < shape.slope.local.range().high)) continue;
    add_exit(least, (limits.high - least) * 0.1, slope);
  }
  return exits;
}

}  // namespace raygraph
