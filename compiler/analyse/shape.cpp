#include "compiler/analyse/shape.hpp"

#include <numbers>

#include "compiler/values/enclose.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

constexpr Components<Interval> everywhere{};
constexpr std::string_view surface_prefix = "surface_";
/// Steeper shapes take longer than any frame may.
constexpr double steepest_slope = 256;

bool has_more_terms_than(std::span<const Value> roots, int limit) {
  int count = 0;
  schedule(roots, [&](Value part) { return (count += part.is_constant() ? 0 : 1) <= limit; });
  return count > limit;
}

bool is_in_world(const Node& node) { return node.type->is_shape() && node.value("space").is(1); }

Value highest(Value value) { return enclose(value, value->owner->point(), everywhere).high; }
Value lowest(Value value) { return enclose(value, value->owner->point(), everywhere).low; }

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

// How far a fold can sink below the cores of its operands, each of which sinks by `depths` already.
Value deepest_blend(const Shape& shape, const std::vector<Value>& depths) {
  constexpr std::size_t longest_worked_out = 6;
  const Bindings inputs = shape.node->bindings();
  const bool is_fixed = std::ranges::all_of(inputs, [](const auto& input) { return input.second.is_constant(); }) &&
                        std::ranges::all_of(depths, &Value::is_constant);
  Value deepest = depths.front();
  for (const Value depth : std::span(depths).subspan(1)) {
    if (is_fixed && depths.size() <= longest_worked_out) {
      Bindings bindings = inputs;
      bindings.insert({{"a", -deepest}, {"b", -depth}});
      deepest = -run_body(*depth->owner, shape.type(), bindings).at("distance");
    } else {
      // A blend never sinks more than its reach below either operand.
      const Value below_first = max(depth, deepest + shape.reach);
      deepest = max(deepest, depth + shape.reach);
      deepest = affordable_limit(depths.size() == 2 ? min(deepest, below_first) : deepest);
    }
  }
  return deepest;
}

// An upper limit that holds for every copy of a repeated shape.
Value for_all_cells(Value value) {
  return value.varies_with(uses::cell) ? value->owner->constant(std::min(value.range().high, far_away)) : value;
}

void add_declared_slope(const Bindings& body, Slope& slope, bool is_local_by_default) {
  const Value factor = bound_or(body, "bound_slope", {});
  const Value is_local = bound_or(body, "bound_local", {});
  if (factor) slope.local = affordable_limit(min(slope.local * max(highest(factor), 1), steepest_slope));
  if (is_local ? !is_local.is(0) : factor && is_local_by_default) slope.is_global = false;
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
    if (node.cell) defaults_[node.cell].fill({0, 0});
  }
  const Clock clock(values_);
  for (const Value symbol : {clock.time, clock.laps, clock.seconds}) {
    defaults_[symbol][0] = {0, 0};
    nonzero_[symbol][0] = {1, 1};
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
}

void Shapes::add_surface_fields(const Node& material) {
  std::vector<SurfaceField>& fields = values_.surface_fields;
  for (const auto& [name, value] : body_of(material)) {
    if (!name.starts_with(surface_prefix) || value.is(0)) continue;
    const auto known = std::ranges::find(fields, name.substr(surface_prefix.size()), &SurfaceField::name);
    SurfaceField& field =
        known != fields.end() ? *known : fields.emplace_back(SurfaceField{name.substr(surface_prefix.size()), 1});
    field.width = std::max(field.width, value.width());
  }
}

const Bindings& Shapes::body_of(const Node& material) const {
  const auto [entry, is_new] = materials_.try_emplace(&material);
  if (is_new) entry->second = run_body(values_, *material.type, material.bindings(), material.identifier() + "_");
  return entry->second;
}

Value Shapes::surface_field(const Node& material, const SurfaceField& field) const {
  const Value value = bound_or(body_of(material), std::string(surface_prefix) + field.name, values_.constant(0));
  return widen(value.is(0) ? values_.constant(0) : value, field.width);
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
  if (node.cell) enabled = for_all_cells(enabled);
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
  add_varying_inputs(shape);

  shape.framed = shape.bound.swept().is_bounded() ? shape.bound.swept() : at_defaults(shape.bound);
  if (!shape.framed.is_bounded()) {
    shape.framed = {};
    for (const Placed& child : shape.children) shape.framed.include(framed(child));
  }
  if (shape.loops_over_copies()) {
    shape.copies *= copies_tried(shape);
    ++shape.loops;
  }
  return {&shape, Placement::identity(values_), enabled};
}

// In the middle of the shape, at the parameters' defaults.
double Shapes::copies_tried(const Shape& shape) const {
  const Box& box = shape.framed;
  Bindings bindings = modifier_bindings(shape);
  bindings["p"] = box.is_empty() ? values_.vec3(0, 0, 0) : values_.vec3(box.middle(0), box.middle(1), box.middle(2));
  const Value distance = run_body(values_, shape.type(), std::move(bindings), {}, [&](Value, const Bindings&) {
                           return values_.symbol("child", 1, uses::loop);
                         }).at("distance");
  double copies = 1;
  for (const Value part : schedule({&distance, 1}, [](Value value) { return value->op != Op::loop; })) {
    if (part->op == Op::loop) copies = std::max(copies, at_defaults(part->operands[0])[0].low);
  }
  return copies;
}

void Shapes::analyse_primitive(Shape& shape) {
  const Bindings body = run_body(values_, shape.type(), shape.node->bindings());
  const Value corner = body.at("bound_max");
  shape.bound =
      Bound::around(bound_or(body, "bound_min", -corner), corner,
                    lowest(bound_or(body, "bound_growth", values_.constant(1))), bound_or(body, "bound_radius", {}));
  add_declared_slope(body, shape.slope, false);
  shape.normal = bound_or(body, "bound_normal", {});
}

void Shapes::analyse_combiner(Shape& shape) {
  const Bindings body = run_body(values_, shape.type(), shape.node->bindings());
  if (shape.type().mode == Mode::other) return analyse_other_combiner(shape, body);
  shape.reach = highest(bound_or(body, "reach", values_.constant(0)));
  std::vector<Bound> all;
  std::vector<Bound> certain;
  std::vector<Bound> cores;
  std::vector<Value> depths;
  for (const Placed& child : shape.children) {
    all.push_back(child.bound());
    if (child.enabled.is(1)) certain.push_back(all.back());
    const bool is_blended = child.shape->depth && !child.shape->depth.is(0);
    cores.push_back(is_blended ? child.shape->core.placed(child.placement) : all.back());
    depths.push_back(is_blended ? child.shape->depth * child.placement.least_scale : values_.constant(0));
    if (shape.type().mode == Mode::subtract) break;
  }
  if (shape.type().mode == Mode::intersect) {
    shape.bound = certain.empty() || all.size() == 1 ? Bound::hull(all) : overlap(certain);
    return;
  }
  shape.core = Bound::hull(cores);
  shape.depth = deepest_blend(shape, depths);
  shape.bound = shape.core.sunk(shape.depth);
  if (std::ranges::all_of(depths, [](Value depth) { return depth.is(0); })) return;
  // Where the blends inside are wider than this one, the operands' own bounds may be tighter.
  const Bound apart = Bound::hull(all).sunk(deepest_blend(shape, std::vector(all.size(), values_.constant(0))));
  if (apart.swept().volume() <= shape.bound.swept().volume()) shape.bound = apart;
}

void Shapes::analyse_other_combiner(Shape& shape, const Bindings& body) {
  const Value zero = values_.constant(0);
  std::vector<Bound> bounds;
  for (const Placed& child : shape.children) {
    if (!bounds.empty()) add_declared_slope(body, shape.slope, false);
    bounds.push_back(child.bound());
  }
  if (bound_or(body, "bound_first", zero).is(1)) bounds.resize(1);
  shape.reach = values_.constant(far_away);
  shape.bound = Bound::hull(bounds).sunk(bound_or(body, "bound_sink", zero) * (shape.children.size() - 1));
  if (body.contains("bound_max")) {
    shape.bound =
        Bound::around(bound_or(body, "bound_min", -body.at("bound_max")), body.at("bound_max"), shape.bound.growth);
  }
}

Bound Shapes::child_bound(const Shape& shape) const {
  const Bound bound = shape.children.front().bound();
  const bool differs =
      shape.node->cell && varies_with(std::array{bound.min, bound.max, bound.radius, bound.growth}, uses::cell);
  return differs ? Bound::fixed(values_, bound.swept(), bound.growth.range().low) : bound;
}

Bound Shapes::overlap(const std::vector<Bound>& certain) const {
  const auto volume = [&](const Bound& bound) { return at_defaults(bound).volume(); };
  const Bound smallest = std::ranges::min(certain, {}, volume);
  Bound common = smallest;
  for (const Bound& bound : certain) {
    common = {max(common.min, bound.min), min(common.max, bound.max), {}, {}, min(common.growth, bound.growth)};
  }
  // The way to the common box has a leg along each axis, and each leg may be owed to another operand.
  const Value middle = (common.min + common.max) / 2;
  const double legs = std::sqrt(std::min(static_cast<double>(certain.size()), 3.0));
  common = Bound::around(min(common.min, middle), max(common.max, middle), common.growth / legs);
  const Bound chosen = 2 * volume(common) < volume(smallest) ? common : smallest;
  // A cage must hold the shape for all parameter values, however small it is at the defaults.
  const auto is_bounded = [](const Bound& bound) { return bound.swept().is_bounded(); };
  const auto bounded = std::ranges::find_if(certain, is_bounded);
  return is_bounded(chosen) || bounded == certain.end() ? chosen : *bounded;
}

Bindings Shapes::modifier_bindings(const Shape& shape) const {
  const Bound child = affordable(child_bound(shape));
  Bindings bindings = shape.node->bindings();
  bindings.insert({{"shape_min", child.min},
                   {"shape_max", child.max},
                   {"shape_centre", child.centre},
                   {"shape_radius", child.radius},
                   {"shape_growth", child.growth},
                   {"shape_flat", values_.constant(shape.children.front().shape->node->is_flat ? 1 : 0)},
                   {"shape_varies", values_.constant(shape.node->cell ? 1 : 0)}});
  return bindings;
}

void Shapes::analyse_modifier(Shape& shape) {
  const Bindings body = run_body(values_, shape.type(), modifier_bindings(shape));
  const Bound child = child_bound(shape);
  const Value one = values_.constant(1);
  const Value sink = bound_or(body, "bound_sink", values_.constant(0));
  shape.reach = max(highest(sink), 0);
  shape.reach_factor = highest(bound_or(body, "bound_reach", one));
  const Value corner = bound_or(body, "bound_max", {});
  shape.bound = corner ? Bound::around(bound_or(body, "bound_min", -corner), corner, child.growth,
                                       bound_or(body, "bound_radius", {}))
                       : child.sunk(sink);
  shape.bound.growth = shape.bound.growth * lowest(bound_or(body, "bound_growth", one));
  if (body.contains("clip_max"))
    shape.bound = overlap({shape.bound, Bound::around(body.at("clip_min"), body.at("clip_max"), one)});
  if (shape.node->cell) {
    Slope& slope = shape.slope;
    slope = {min(for_all_cells(slope.local), steepest_slope), for_all_cells(slope.object), for_all_cells(slope.stretch),
             false, slope.is_rough};
  }
  add_declared_slope(body, shape.slope, true);
}

// An input that varies with the sample point has left `p` in the bound, and adds its own slope to the shape's.
void Shapes::add_varying_inputs(Shape& shape) {
  std::vector<Value> varying;
  for (const auto& [name, input] : shape.node->bindings()) {
    if (input.varies_with(uses::place)) varying.push_back(input);
  }
  if (varying.empty()) return;

  const Bound at_point = shape.bound;
  const bool is_centred = !at_point.centre.varies_with(uses::place);
  shape.bound = Bound::around(lowest(at_point.min), highest(at_point.max), at_point.growth);
  if (is_centred)
    shape.bound = {shape.bound.min, shape.bound.max, at_point.centre, highest(at_point.radius), at_point.growth};

  // An input that rises without end, but more slowly than the distance does, still leaves the shape bounded.
  double rise = 0;
  for (const Value input : varying) {
    const Enclosure enclosure = enclose(input, values_.point(), everywhere);
    rise += enclosure.jumps || input.varies_with(uses::object_point) ? infinity : enclosure.slope.range().high;
  }
  if (!shape.is(Role::combiner) && !shape.bound.swept().is_bounded() && rise < 0.9 * at_point.growth.range().low) {
    const auto at_origin = [&](Value value) { return substitute(value, {{values_.point(), values_.vec3(0, 0, 0)}}); };
    const Bound near = Bound::around(at_origin(at_point.min), at_origin(at_point.max), at_point.growth - rise);
    if (near.swept().is_bounded()) shape.bound = near.sunk(length(max(-near.min, near.max)) * rise);
  }
  // An input that moves the child's point acts through the child's own slope.
  const bool moves_point = shape.is(Role::modifier) && shape.type().assigns("point");
  const Value gain = moves_point ? shape.slope.local : values_.constant(1);
  for (const Value input : varying) add_slope_of(input, gain, shape);
}

void Shapes::add_slope_of(Value input, Value gain, Shape& shape) {
  constexpr double usual_extent = 16;
  const auto is_finite = [&](Value slope) { return range_with(slope, nonzero_)[0].is_bounded(); };
  const Box box = shape.bound.swept().is_bounded() ? shape.bound.swept() : at_defaults(shape.bound);
  for (const Value variable : {values_.point(), values_.object_point()}) {
    if (!input.varies_with(variable->uses)) continue;
    Enclosure enclosure = enclose(input, variable, everywhere);
    if (!is_finite(enclosure.slope)) {
      Components<Interval> region{};
      for (int i = 0; i < 3; ++i) {
        const bool is_known = variable == values_.point() && box.axes[i].is_bounded();
        region[i] = is_known ? box.axes[i] : Interval{-usual_extent, usual_extent};
      }
      enclosure = enclose(input, variable, region);
      if (!is_finite(enclosure.slope))
        enclosure.slope = values_.constant(1.5 * sample_slope(input, variable, region, nonzero_));
      shape.slope.is_global = false;
      shape.slope.is_rough = true;
    }
    Value& slope = variable == values_.point() ? shape.slope.local : shape.slope.object;
    slope = affordable_limit(min(slope + gain * (enclosure.slope + (enclosure.jumps ? 1 : 0)), steepest_slope));
    shape.slope.is_global = shape.slope.is_global && !enclosure.jumps && variable == values_.point();
    shape.slope.is_rough = shape.slope.is_rough || enclosure.jumps;
  }
}

Box Shapes::at_defaults(const Bound& bound) const {
  if (bound.is_constant()) return bound.swept();
  const Components<Interval> low = at_defaults(bound.min);
  const Components<Interval> high = at_defaults(bound.max);
  return {{{{low[0].low, high[0].high}, {low[1].low, high[1].high}, {low[2].low, high[2].high}}}};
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

Box Shapes::framed(const Placed& placed) const {
  if (placed.shape->framed.is_empty()) return {};
  const Bound whole = placed.bound();
  if (whole.swept().is_bounded()) return whole.swept();
  const Bound part = Bound::fixed(values_, placed.shape->framed, 1).placed(placed.placement);
  if (part.swept().is_bounded()) return part.swept();
  return at_defaults(part).is_bounded() ? at_defaults(part) : Box{};
}

}  // namespace raygraph
