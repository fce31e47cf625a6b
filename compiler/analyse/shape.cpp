#include "compiler/analyse/shape.hpp"

#include "compiler/values/clock.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

bool is_in_world(const Node& node) { return node.type->is_shape() && node.value("space").is(1); }

Slope flat_slope(Values& values) { return {values.constant(1), values.constant(0), values.constant(1)}; }

Slope steepest_of(const std::vector<Placed>& children, Values& values) {
  Slope all = flat_slope(values);
  for (const Placed& child : children) {
    const Slope& slope = child.shape->slope;
    all.local = affordable_limit(max(all.local, slope.local));
    all.object = affordable_limit(max(all.object, slope.object * child.placement.least_scale));
    all.stretch = affordable_limit(max(all.stretch, slope.stretch * child.placement.stretch));
    all.is_global = all.is_global && slope.is_global;
    all.is_rough = all.is_rough || slope.is_rough;
  }
  return all;
}

// Whether any of a combiner's operands that matter is there.
Value any_enabled(const Node& node, const std::vector<Placed>& children) {
  Value any = children.front().enabled;
  if (node.type->mode >= Mode::subtract) return any;
  for (const Placed& child : children) any = max(any, child.enabled);
  return any;
}

}  // namespace

bool is_prunable(const Shape& shape) {
  return shape.is(Role::combiner) && shape.type().mode != Mode::other &&
         !varies_with(shape.node->values, uses::place | uses::cell);
}

bool has_more_terms_than(std::span<const Value> roots, int limit) {
  int count = 0;
  schedule(roots, [&](Value part) { return (count += part.is_constant() ? 0 : 1) <= limit; });
  return count > limit;
}

Value for_all_cells(Value value, double most) {
  return value.varies_with(uses::cell) ? value->owner->constant(std::min(value.range().high, most)) : value;
}

Value affordable_limit(Value value) {
  if (value.is_constant()) return value;
  constexpr int most_terms = 40;
  const bool is_replaced = value.range().high < endless && has_more_terms_than({&value, 1}, most_terms);
  return is_replaced ? value->owner->constant(value.range().high) : value;
}

Placed Placed::operator*(const Placed& child) const {
  const auto lifted = [&](const Paint& inner) { return Paint{inner.material, placement * inner.placement}; };
  return {child.shape, placement * child.placement, min(enabled, child.enabled),
          child.paint.material != nullptr ? lifted(child.paint) : paint,
          forced_paint.material != nullptr || child.forced_paint.material == nullptr ? forced_paint
                                                                                     : lifted(child.forced_paint)};
}

Bound Placed::bound() const { return shape->bound.placed(placement); }

Shapes::Shapes(Graph& graph) : values_(graph.values) {
  for (const Node& node : graph.nodes) {
    if (node.type != nullptr && node.type->role == Role::material) add_surface_fields(node);
  }
  const Placement instance = Placement::instance(values_);
  const Placement identity = Placement::identity(values_);
  const auto assume = [&](Value symbol, Value usual) {
    if (!symbol.is_constant()) defaults_[symbol] = nonzero_[symbol] = usual->range;
  };
  for (std::size_t i = 0; i < 3; ++i) {
    assume(instance.to_local[i], identity.to_local[i]);
    assume(instance.to_parent[i], identity.to_parent[i]);
  }
  assume(instance.position, identity.position);
  assume(instance.least_scale, identity.least_scale);
  assume(instance.stretch, identity.stretch);
  for (std::size_t index = 0; index < graph.parameters.size(); ++index) {
    const Value symbol = graph.parameter_values[index];
    for (int i = 0; i < graph.parameters[index].components; ++i) {
      const double number =
          std::clamp<double>(graph.parameters[index].default_value[i], symbol.range(i).low, symbol.range(i).high);
      defaults_[symbol][i] = Intervals::constant(number);
      nonzero_[symbol][i] = Intervals::constant(number != 0 ? number : 1);
    }
  }
  // The default camera stays put, so that a value that is set looks as it does when a host sets it.
  default_parameters_ = defaults_;
  for (std::size_t index = 0; index < graph.parameters.size(); ++index) {
    const Value symbol = graph.parameter_values[index];
    for (int i = 0; i < graph.parameters[index].components; ++i) {
      if (symbol.range(i).is_bounded())
        default_parameters_[symbol][i] = Intervals::constant(graph.written_defaults[index][i]);
    }
  }
  const Clock clock(values_);
  for (const Value symbol : {clock.time, clock.laps, clock.seconds}) {
    defaults_[symbol][0] = {0, 0};
    nonzero_[symbol][0] = {1, 1};
  }
  for (const Node& node : graph.nodes) {
    if (node.cell) defaults_[node.cell].fill({0, 0});
  }
}

double Shapes::unshared_size(const Node& node) {
  const StackLevel level;
  if (level.is_last()) return on_fresh_stack([&] { return unshared_size(node); });
  if (const auto known = unshared_sizes_.find(&node); known != unshared_sizes_.end()) return known->second;
  double size = 0;
  for (const std::vector<const Node*>& linked : node.links) {
    for (const Node* child : linked) size += unshared_size(*child);
  }
  return unshared_sizes_[&node] = size > 0 || is_in_world(node) ? size + 1 : 0;
}

std::optional<Placed> Shapes::analyse(const Node& node, const Placement& to_world) {
  const StackLevel level;
  if (level.is_last()) return on_fresh_stack([&] { return analyse(node, to_world); });
  const bool holds_world = unshared_size(node) > 0;
  if (const auto known = analysed_.find(&node); known != analysed_.end() && !holds_world) return known->second;
  std::optional<Placed>& result = analysed_[&node] = std::nullopt;
  const Value scale = node.value("scale");
  const Value enabled = min(less(0, abs(node.value("enabled"))), less(0, least(abs(scale))));
  if (enabled.is(0)) return result;

  const Placement own = Placement::from(scale, node.value("rotation"), node.value("position"));
  const Placement own_to_world = is_in_world(node) || !holds_world ? own : to_world * own;
  std::vector<Placed> children;
  if (node.type->role != Role::primitive) {
    for (const Node* child : node.list(node.type->role == Role::combiner ? "shapes" : "shape")) {
      const std::optional<Placed> placed = analyse(*child, own_to_world);
      if (!placed && children.empty() && node.type->mode >= Mode::subtract) break;
      if (placed) children.push_back(*placed);
    }
    if (children.empty()) return result;
  }
  for (const Placed& child : children) ++uses_[child.shape];
  result = make(node, std::move(children));
  result->placement = is_in_world(node) ? to_world.inverse() * own : own;
  result->enabled = min(result->enabled, enabled);
  result->paint = {node.link("material"), result->placement};
  result->forced_paint = {node.link("material_override"), result->placement};
  return result;
}

Placed Shapes::make(const Node& node, std::vector<Placed> children) {
  Value enabled = children.empty() ? values_.constant(1) : any_enabled(node, children);
  if (node.cell) enabled = for_all_cells(enabled, 1);
  Shape& shape = shapes_.emplace_back(Shape{.node = &node, .children = std::move(children)});
  shape.primitives = shape.children.empty() ? 1 : 0;
  shape.is_opaque = node.type->custom != nullptr;
  for (const Placed& child : shape.children) {
    shape.primitives += child.shape->primitives;
    shape.copies = std::max(shape.copies, child.shape->copies);
    shape.loops = std::max(shape.loops, child.shape->loops);
    shape.height = std::max(shape.height, child.shape->height + 1);
    shape.is_opaque = shape.is_opaque || child.shape->is_opaque;
    shape.has_material = shape.has_material || child.shape->has_material || child.paint.material != nullptr ||
                         child.forced_paint.material != nullptr;
  }
  shape.slope = steepest_of(shape.children, values_);
  switch (node.type->role) {
    case Role::primitive: analyse_primitive(shape); break;
    case Role::combiner: analyse_combiner(shape); break;
    default: analyse_modifier(shape);
  }
  const Bound at_point = shape.bound;
  add_varying_inputs(shape);
  frame(shape, at_point);
  if (shape.loops_over_copies()) {
    shape.copies *= copies_tried(shape);
    ++shape.loops;
  }
  return {&shape, Placement::identity(values_), enabled};
}

Bound Shapes::affordable(const Bound& bound) const {
  constexpr int most_terms = 160;
  const Box swept = bound.swept();
  const bool is_dear = has_more_terms_than(std::array{bound.min, bound.max, bound.radius}, most_terms);
  if (bound.is_constant() && bound.centre.is_constant()) return bound;
  if (!swept.is_bounded() ? at_defaults(bound).is_bounded()
                          : !is_dear && swept.volume() > 2 * at_defaults(bound).volume()) {
    return bound;
  }
  Bound fixed = Bound::fixed(values_, swept, 1);
  fixed.growth = bound.growth;
  return fixed;
}

}  // namespace raygraph
