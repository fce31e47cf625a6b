#include "compiler/plan/fields.hpp"

#include <numeric>

#include "compiler/plan/detail.hpp"
#include "compiler/plan/split.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

/// The time that glslang and SPIRV-Cross take grows faster than a function's length, so long folds and chains are cut.
constexpr std::size_t longest_fold = 64;
/// A bound test costs about as much as a primitive, so a run must hold several to gain from one.
constexpr double fewest_skipped = 4;
/// Each bound test nests a branch, and Mesa 22.3's software driver drew a chain of 300 wrongly.
constexpr int deepest_nesting = 16;

// The gap to a bound from which it may stand in for its shape. Nearer, stepping by the gap would only creep up to it.
Value worth_skipping(const Bound& bound, Value reach) { return max(reach, bound.radius * bound.growth * 0.25); }

bool can_skip(const Shape& shape) { return shape.type().mode == Mode::unite || shape.type().mode == Mode::subtract; }

bool reads_child_at_point_alone(const Shape& modifier, const Bindings& bindings) {
  if (modifier.type().has_loop() || modifier.node->cell) return false;
  const Value p = bindings.at("p");
  std::vector<Value> points;
  const Bindings outputs = run_body(*p->owner, modifier.type(), bindings, modifier.node->identifier() + "_",
                                    [&](Value point, const Bindings&) {
                                      points.push_back(point);
                                      return Value{};
                                    });
  return points == std::vector{bound_or(outputs, "point", p)};
}

}  // namespace

Fields::Fields(Values& values, const Shapes& shapes, bool skips_far_shapes, Shortcut shortcut)
    : values_(values),
      shapes_(shapes),
      skips_far_shapes_(skips_far_shapes),
      shortcut_(std::move(shortcut)),
      calls_(values) {}

Query Fields::query(bool wants_material) {
  return {values_.point(), values_.symbol("reach", 1, uses::point), wants_material};
}

Sample Fields::unpainted(Value distance) {
  Sample sample = {distance};
  for (const SurfaceField& field : std::span(distance->owner->surface_fields).subspan(1)) {
    sample.push_back(widen(distance->owner->constant(0), field.width));
  }
  return sample;
}

// A material's `normal`, `view` and tilt are in its shape's space.
void Fields::turn_to_parent(Sample& sample, const Placement& placement) {
  if (placement.to_local == Placement::identity(values_).to_local) return;
  const auto unit = [](Value v) { return v / max(length(v), 1e-18); };
  if (varies_with(sample, uses::hit)) {
    sample = substitute(std::move(sample), {{values_.normal(), unit(transpose(placement.to_parent) * values_.normal())},
                                            {values_.view(), unit(placement.to_local * values_.view())}});
  }
  for (std::size_t i = 2; i < sample.size(); ++i) {
    if (values_.surface_fields[i].name == "tilt")
      sample[i] = transpose(placement.to_local) * sample[i] * placement.least_scale;
  }
}

void Fields::paint(Sample& sample, const Paint& coat, Value p) {
  Sample own = unpainted(values_.constant(0));
  for (std::size_t i = 2; i < own.size(); ++i)
    own[i] = shapes_.surface_field(*coat.material, values_.surface_fields[i]);
  own = substitute(std::move(own), {{values_.point(), coat.placement.local(p)}});
  if (!std::ranges::all_of(own, &Value::is_constant) || own.size() > 3) turn_to_parent(own, coat.placement);
  const Value bare = 1 - sample[1];
  for (std::size_t i = 2; i < sample.size(); ++i) sample[i] = sample[i] + own[i] * bare;
  sample[1] = values_.constant(1);
}

Sample Fields::sample(const Placed& placed, const Query& query, double absent, const Shortcut& shortcut) {
  const Shape& shape = *placed.shape;
  const std::string name = shape.node->identifier();
  const Query local = {values_.name(placed.placement.local(query.p), name + "_p"),
                       query.reach / placed.placement.least_scale,
                       query.wants_material && shape.has_material && placed.forced_paint.material == nullptr};
  std::optional<Sample> found = shortcut ? shortcut(shape, local) : std::nullopt;
  Sample result = found ? std::move(*found) : inside(shape, local);
  result[0] = values_.name(select(placed.enabled, result[0] * placed.placement.least_scale, absent), name + "_d");
  if (!query.wants_material) return result;

  if (local.wants_material) {
    turn_to_parent(result, placed.placement);
  } else {
    result = unpainted(result[0]);
  }
  for (const Paint& coat : {placed.forced_paint, placed.paint}) {
    if (coat.material != nullptr) paint(result, coat, query.p);
  }
  return result;
}

Sample Fields::inside(const Shape& shape, const Query& query) {
  // A function for each shared shape keeps the code as long as the graph, and one for each loop keeps loops apart.
  const bool is_function = shapes_.is_shared(shape) || shape.loops_over_copies() || shape.height % longest_fold == 0;
  if (!is_function || shape.children.empty()) return body(shape, query);
  const Function*& function = functions_[{&shape, query.wants_material}];
  if (function == nullptr) {
    const Query own = this->query(query.wants_material);
    Function made = {.name = "rg_" + shape.node->identifier() + (query.wants_material ? "_surface" : "_shape"),
                     .results = body(shape, own)};
    if (skips_far_shapes_ && !query.wants_material && shape.primitives >= fewest_skipped &&
        shape.bound.swept().is_bounded()) {
      const Bound bound = shapes_.affordable(shape.bound);
      const Value gap = values_.name(bound.least_distance(own.p), "gap");
      made.exits = {{less(worth_skipping(bound, own.reach), gap), gap}};
    }
    function = &add_function(std::move(made), {own.p, own.reach});
  }
  return call(*function, query);
}

const Function& Fields::add_function(Function function, const std::vector<Value>& possible_parameters) {
  const std::vector<Value> roots = function.roots();
  const std::vector<Value> used = schedule(roots);
  for (const Value parameter : possible_parameters) {
    if (std::ranges::find(used, parameter) != used.end()) function.parameters.push_back(parameter);
  }
  function.height = 1;
  for (const Value part : used) {
    if (part->op == Op::call) function.height = std::max(function.height, part->function->height + 1);
  }
  std::ranges::copy(symbols_in(roots, uses::hit | uses::cell), std::back_inserter(function.parameters));
  return values_.add_function(std::move(function));
}

Sample Fields::call(const Function& function, const Query& query, ValueMap<Value> arguments) {
  const Query own = this->query();
  arguments.insert({{own.p, query.p}, {own.reach, query.reach}});
  std::vector<Value> ordered;
  ordered.reserve(function.parameters.size());
  for (const Value parameter : function.parameters)
    ordered.push_back(arguments.try_emplace(parameter, parameter).first->second);
  return values_.call(function, std::move(ordered));
}

Sample Fields::body(const Shape& shape, const Query& query) {
  const StackLevel level;
  if (level.is_last()) return on_fresh_stack([&] { return body(shape, query); });
  if (std::optional<Sample> found = coarse_first(shape, query)) return std::move(*found);
  if (shape.is(Role::modifier)) return modify(shape, query);
  if (shape.is(Role::combiner)) return combine(shape, query);
  Bindings bindings = shape.node->bindings();
  for (auto& [name, input] : bindings) input = substitute(input, {{values_.point(), query.p}});
  bindings["p"] = query.p;
  return {calls_.call(shape.type(), "distance", bindings)};
}

Sample Fields::modify(const Shape& shape, const Query& query) {
  Bindings bindings = shapes_.modifier_bindings(shape);
  for (auto& [name, input] : bindings) input = substitute(input, {{values_.point(), query.p}});
  bindings["p"] = query.p;
  const Placed& child = shape.children.front();
  const Value reach = (query.reach + affordable_limit(shape.reach)) * affordable_limit(shape.reach_factor);
  const std::string prefix = shape.type().has_loop() ? "" : shape.node->identifier() + "_";
  const auto child_at = [&](Value point, Value cell, bool wants_material) {
    Sample found = sample(child, {point, reach, wants_material});
    return shape.node->cell ? substitute(std::move(found), {{shape.node->cell, widen(cell, 3)}}) : found;
  };
  // Asking the child for its distance apart from its material would take quadratic time in a long chain.
  const bool asks_once = query.wants_material && reads_child_at_point_alone(shape, bindings);
  Sample result(1);
  const Bindings outputs =
      run_body(values_, shape.type(), std::move(bindings), prefix, [&](Value point, const Bindings& so_far) {
        return (result = child_at(point, bound_or(so_far, "cell", {}), asks_once))[0];
      });
  if (query.wants_material && !asks_once) {
    const Value cell = bound_or(outputs, "point_cell", bound_or(outputs, "cell", {}));
    result = child_at(bound_or(outputs, "point", query.p), cell, true);
  }
  result[0] = outputs.at("distance");
  return result;
}

// A shape as a function that leaves early, with a longer step, while its finer detail cannot matter.
std::optional<Sample> Fields::coarse_first(const Shape& shape, const Query& query) {
  if (!skips_far_shapes_ || query.wants_material || !may_have_detail(shape)) return std::nullopt;
  const Query own = this->query();
  const Value base = values_.symbol("base", 1, uses::point);
  const auto [entry, is_new] = detailed_.try_emplace(&shape);
  if (is_new) {
    Bindings bindings = shape.children.empty() ? shape.node->bindings() : shapes_.modifier_bindings(shape);
    bindings["p"] = own.p;
    const Value distance = run_body(values_, shape.type(), std::move(bindings), {}, [&](Value, const Bindings&) {
                             return base;
                           }).at("distance");
    Function made = {.name = "rg_" + shape.node->identifier() + "_detailed",
                     .results = {distance},
                     .exits = coarse_exits(shape, distance, base, own.reach)};
    if (!made.exits.empty()) entry->second = &add_function(std::move(made), {own.p, own.reach, base});
  }
  if (entry->second == nullptr) return std::nullopt;
  if (shape.children.empty()) return call(*entry->second, query);
  const Value reach = query.reach + affordable_limit(shape.reach) * 2;
  return call(*entry->second, query, {{base, sample(shape.children.front(), {query.p, reach})[0]}});
}

Sample Fields::join(const Shape& combiner, const Sample& a, const Sample& b, Value p, Value scale) {
  const NodeType& type = combiner.type();
  Bindings bindings = combiner.node->bindings();
  for (auto& [name, input] : bindings) {
    input = substitute(input, {{values_.point(), p}});
    if (!scale.is(1) && type.inputs[combiner.node->index(name)].kind == "length") input = input * scale;
  }
  bindings.insert({{"a", a[0]}, {"b", b[0]}});
  Sample result = {calls_.call(type, "distance", bindings)};
  if (a.size() == 1) return result;

  const Value weight = values_.name(calls_.call(type, "weight", bindings), "weight");
  for (std::size_t i = 1; i < a.size(); ++i) {
    // A cut shows the cutter's material, and the solid's where the cutter has none.
    const Value other = type.mode >= Mode::subtract ? b[i] + a[i] * (1 - b[1]) : b[i];
    result.push_back(values_.name(mix(a[i], other, weight), values_.surface_fields[i].name + "_mixed"));
  }
  return result;
}

Sample Fields::combine(const Shape& shape, const Query& query) {
  if (std::optional<Sample> found = shortcut_ ? shortcut_(shape, query) : std::nullopt) return std::move(*found);
  std::vector<Operand> operands;
  for (const Placed& child : shape.children) {
    const Bound bound = skips_far_shapes_ ? child.bound() : Bound{};
    operands.push_back({&child, bound, skips_far_shapes_ ? bound.swept() : Box{}});
  }
  const Query wider = {query.p, query.reach + affordable_limit(shape.reach) * 2, query.wants_material};
  const bool starts_far =
      skips_far_shapes_ && shape.type().mode == Mode::unite && shape.primitives > 2 * fewest_skipped;
  if (starts_far) {
    const Value far = values_.constant(far_away);
    return fold(shape, query.wants_material ? unpainted(far) : Sample{far}, operands, wider);
  }
  return fold(shape, sample(shape.children.front(), wider, absent_in(shape)), std::span(operands).subspan(1), wider);
}

Sample Fields::fold(const Shape& shape, Sample total, std::span<Operand> operands, const Query& query) {
  const auto primitives = [](std::span<const Operand> run) {
    return std::accumulate(run.begin(), run.end(), 0.0,
                           [](double sum, const Operand& o) { return sum + o.placed->shape->primitives; });
  };
  const auto is_bounded = [](const Operand& operand) { return operand.box.is_bounded(); };
  // Shapes shared many levels deep test their own bounds, and their calls must stay in one function to share a loop.
  const bool is_nest = primitives(operands) > 256.0 * static_cast<double>(operands.size());
  const bool may_skip = skips_far_shapes_ && !query.wants_material && can_skip(shape) &&
                        primitives(operands) > 2 * fewest_skipped && !is_nest && nesting_ < deepest_nesting;
  if (operands.size() <= 1 || (!may_skip && operands.size() <= longest_fold)) {
    for (const Operand& operand : operands) {
      const Sample next = sample(*operand.placed, query, absent_in(shape));
      const bool is_first = total[0].is(far_away) && shape.type().mode == Mode::unite;
      const Sample joined = is_first ? next : join(shape, total, next, query.p, values_.constant(1));
      // No distance is neutral to the other modes, so a disabled operand is passed over.
      const Value counts = shape.type().mode == Mode::other ? operand.placed->enabled : values_.constant(1);
      for (std::size_t i = 0; i < total.size(); ++i) total[i] = select(counts, joined[i], total[i]);
      values_.name(total[0], shape.node->identifier() + "_d");
    }
    return total;
  }

  // Only the operands of a hard operator may change places.
  std::size_t count = operands.size() / 2;
  if (may_skip && shape.reach.is(0)) {
    const std::span<Operand> bounded(std::stable_partition(operands.begin(), operands.end(), std::not_fn(is_bounded)),
                                     operands.end());
    if (bounded.size() == operands.size())
      count = split_apart(operands, [](const Operand& operand) { return operand.box; });
    if (bounded.size() != operands.size() && !bounded.empty()) count = operands.size() - bounded.size();
  }
  for (const std::span<Operand> run : {operands.first(count), operands.subspan(count)}) {
    const bool is_skippable = may_skip && primitives(run) >= fewest_skipped && std::ranges::all_of(run, is_bounded);
    total = is_skippable || !may_skip ? fold_in_function(shape, total, run, query)
                                      : fold(shape, std::move(total), run, query);
  }
  return total;
}

Sample Fields::fold_in_function(const Shape& shape, const Sample& total, std::span<Operand> operands,
                                const Query& query) {
  const Query own = this->query(query.wants_material);
  std::vector<Value> parameters = {own.p, own.reach};
  ValueMap<Value> arguments;
  Sample so_far;
  for (std::size_t i = 0; i < total.size(); ++i) {
    so_far.push_back(values_.symbol(values_.surface_fields[i].name + "_so_far", total[i].width(), uses::point));
    parameters.push_back(so_far.back());
    arguments[so_far.back()] = total[i];
  }
  ++nesting_;
  Function function = {.name = "rg_" + shape.node->identifier() + "_run",
                       .results = fold(shape, so_far, operands, own)};
  --nesting_;

  if (skips_far_shapes_ && !query.wants_material && can_skip(shape) && nesting_ < deepest_nesting) {
    std::vector<Bound> bounds;
    for (const Operand& operand : operands) bounds.push_back(operand.bound);
    const Bound bound = shapes_.affordable(Bound::hull(bounds));
    const Value gap = values_.name(bound.least_distance(own.p), "gap");
    const Value blend = affordable_limit(shape.reach);
    if (shape.type().mode == Mode::subtract) {
      function.exits = {{less(max(blend - so_far[0], 0), gap), so_far[0]}};
    } else {
      function.exits = {
          {less(max(min(so_far[0], worth_skipping(bound, own.reach)) + blend, 0), gap), min(so_far[0], gap - blend)}};
    }
  }
  return call(add_function(std::move(function), parameters), query, std::move(arguments));
}

}  // namespace raygraph
