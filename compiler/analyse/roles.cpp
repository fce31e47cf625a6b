// A shape's bound and slope, from what its node's body declares.
#include <ranges>

#include "compiler/analyse/shape.hpp"
#include "compiler/values/enclose.hpp"

namespace raygraph {
namespace {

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

void add_declared_slope(const Bindings& body, Slope& slope, bool is_local_by_default) {
  const Value factor = bound_or(body, "bound_slope", {});
  const Value is_local = bound_or(body, "bound_local", {});
  if (factor) slope.local = affordable_limit(min(slope.local * max(highest(factor), 1), Slope::steepest));
  if (is_local ? !is_local.is(0) : factor && is_local_by_default) slope.is_global = false;
}

}  // namespace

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
                   {"outer_reach", shape.outer_reach ? shape.outer_reach : values_.constant(0)},
                   {"shape_varies", values_.constant(shape.node->cell ? 1 : 0)}});
  return bindings;
}

// Modifiers' reaches add up, but a chain of blends reads no further than its widest.
void Shapes::pass_reach_down() {
  if (std::ranges::none_of(shapes_, [](const Shape& shape) { return shape.node->cell != Value{}; })) return;
  struct Reach {
    Value sink;
    Value blend;
  };
  const Reach none = {values_.constant(0), values_.constant(0)};
  const auto widen_to = [](Value& known, Value more) {
    known = affordable_limit(max(known, for_all_cells(min(more, far_away), far_away)));
  };
  std::unordered_map<const Shape*, Reach> reaches;
  for (Shape& shape : std::views::reverse(shapes_)) {
    Reach own = reaches.try_emplace(&shape, none).first->second;
    shape.outer_reach = own.sink + own.blend;
    if (shape.is(Role::combiner)) own.blend = max(own.blend, shape.reach * 2);
    if (shape.is(Role::modifier)) own = {(own.sink + shape.reach) * shape.reach_factor, own.blend * shape.reach_factor};
    for (const Placed& child : shape.children) {
      Reach& inner = reaches.try_emplace(child.shape, none).first->second;
      widen_to(inner.sink, own.sink / child.placement.least_scale);
      widen_to(inner.blend, own.blend / child.placement.least_scale);
    }
  }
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
    // One copy that is scaled flat should not make every ray creep.
    constexpr double most_stretch = 64;
    Slope& slope = shape.slope;
    slope = {for_all_cells(slope.local, Slope::steepest), for_all_cells(slope.object, Slope::steepest),
             for_all_cells(slope.stretch, most_stretch), false, slope.is_rough};
  }
  add_declared_slope(body, shape.slope, true);
}

// In the middle of the shape, at the parameters' defaults.
double Shapes::copies_tried(const Shape& shape) const {
  const Box& box = shape.framed.usual;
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

}  // namespace raygraph
