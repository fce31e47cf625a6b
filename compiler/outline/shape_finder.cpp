#include "compiler/outline/shape_finder.hpp"

#include "compiler/analyse/shape.hpp"
#include "compiler/analyse/to_bounds.hpp"
#include "compiler/check/library.hpp"
#include "compiler/outline/calculator.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

/// Shapes that are shared many levels deep have more uses than any picture can show.
constexpr std::size_t most_box_steps = 50000;
/// Where such shapes overlap, the best of so many tries must do.
constexpr std::size_t most_probes = 200000;

struct Hit {
  double distance = far_away;
  const Node* node = nullptr;
  bool is_guess = false;  ///< Whether the distance stands in for a user's GLSL.
};

double gap_between(const Numbers& a, const Numbers& b) { return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

class Finder final : public ShapeFinder {
 public:
  explicit Finder(LabelledGraph read) : read_(std::move(read)), values_(read_.graph->values) {}

  std::vector<ShapeBox> boxes(const Moment& moment) override {
    if (!prepare(moment)) return {};
    if (uses_.empty()) list_uses(*surface_, nullptr);
    Intervals domain;
    Evaluator evaluate(domain, [&](Value part, Components<Interval>& result) {
      if (part->op != Op::symbol) return false;
      result = part->range;
      if (const auto found = global_.find(part); found != global_.end())
        std::ranges::transform(found->second, result.begin(), Intervals::constant);
      return true;
    });
    std::vector<ShapeBox> found;
    for (const Use& use : uses_) {
      const Components<Interval> low = evaluate(use.bound.min);
      const Components<Interval> high = evaluate(use.bound.max);
      Box box;
      for (int i = 0; i < 3; ++i) box.axes[i] = {low[i].low, high[i].high};
      const std::optional<Bounds> bounds = to_bounds(box);
      if (bounds && evaluate(use.enabled)[0].high > 0) found.push_back({use.place, *bounds});
    }
    return found;
  }

  std::optional<std::size_t> node_at(const std::array<float, 3>& point, const Moment& moment) override {
    if (!prepare(moment)) return std::nullopt;
    const Numbers p = global_[values_.object_point()] = {point[0], point[1], point[2]};
    probes_ = 0;
    const Hit hit = probe(*surface_, p);
    return hit.node != nullptr ? std::optional(read_.places.at(hit.node)) : std::nullopt;
  }

 private:
  struct Use {
    std::size_t place = 0;
    Bound bound;
    Value enabled;
  };

  /// A modifier that moves what is inside it, as it lies in the next such one.
  struct Mover {
    Placed placed;
    const Mover* outer = nullptr;
  };

  bool prepare(const Moment& moment) {
    if (!shapes_) {
      shapes_.emplace(*read_.graph);
      const Node* surface = read_.graph->scene->link("surface");
      if (surface != nullptr && shapes_->unshared_size(*surface) <= most_expanded_nodes)
        surface_ = shapes_->analyse(*surface, Placement::identity(values_));
      child_ = &values_.add_function({.results = {values_.symbol("child", 1, uses::input)}, .is_external = true});
    }
    const Clock clock(values_);
    const double laps = std::floor(moment.time / Clock::lap_seconds);
    global_ = {
        {clock.time, {moment.time}}, {clock.laps, {laps}}, {clock.seconds, {moment.time - laps * Clock::lap_seconds}}};
    for (std::size_t index = 0; index < read_.graph->parameters.size(); ++index) {
      const Parameter& parameter = read_.graph->parameters[index];
      const Value value = read_.graph->parameter_values[index];
      const auto given = moment.parameters.find(parameter.name);
      const bool fits = given != moment.parameters.end() && std::ssize(given->second) >= parameter.components;
      const std::vector<float>& numbers = fits ? given->second : parameter.default_value;
      for (int i = 0; i < parameter.components; ++i)
        global_[value][i] = std::clamp<double>(numbers[i], value.range(i).low, value.range(i).high);
    }
    return surface_.has_value();
  }

  void list_uses(const Placed& placed, const Mover* mover) {
    const StackLevel level;
    if (level.is_last()) return on_fresh_stack([&] { return list_uses(placed, mover); });
    if (++box_steps_ > most_box_steps) return;
    const Node& node = *placed.shape->node;
    if (const auto place = read_.places.find(&node); place != read_.places.end()) {
      Placed in_scene = placed;
      for (const Mover* above = mover; above != nullptr; above = above->outer, ++box_steps_)
        in_scene = above->placed * shapes_->make(*above->placed.shape->node, {in_scene});
      uses_.push_back({place->second, in_scene.bound(), in_scene.enabled});
    }
    const bool moves = placed.shape->is(Role::modifier) && node.type->assigns("point");
    const Mover inner = {placed, mover};
    for (const Placed& child : placed.shape->children)
      list_uses(moves ? child : placed * child, moves ? &inner : mover);
  }

  std::vector<Numbers> at(const Numbers& p, std::initializer_list<Value> roots, const OpaqueCall& opaque = {}) {
    return calculate(roots, {{values_.point(), p}}, global_, opaque);
  }

  /// All that a shape's body assigns, in terms of `p`, `a` and `b`, and of calls to `child_`.
  const Bindings& body_of(const Shape& shape) {
    const auto [entry, is_new] = bodies_.try_emplace(&shape);
    if (!is_new) return entry->second;
    Bindings inputs = shape.is(Role::modifier) ? shapes_->modifier_bindings(shape) : shape.node->bindings();
    inputs["p"] = values_.point();
    if (shape.is(Role::combiner)) {
      for (const std::string name : {"a", "b"}) inputs[name] = values_.symbol(name, 1, uses::point);
    }
    return entry->second = run_body(values_, shape.type(), inputs, {}, [&](Value point, const Bindings& so_far) {
             return values_.call(*child_, {point, widen(bound_or(so_far, "cell", values_.constant(0)), 3)})[0];
           });
  }

  /// No node if the shape is disabled.
  Hit probe(const Placed& placed, const Numbers& p) {
    const StackLevel level;
    if (level.is_last()) return on_fresh_stack([&] { return probe(placed, p); });
    if (++probes_ > most_probes) return {};
    const Shape& shape = *placed.shape;
    const Placement& placement = placed.placement;
    const auto own = at(p, {placed.enabled, placement.least_scale, placement.local(values_.point())});
    const double scale = own[1][0];
    const Numbers& local = own[2];
    if (own[0][0] == 0) return {};
    Hit hit = shape.is(Role::combiner)         ? combine(shape, local)
              : shape.is(Role::modifier)       ? modify(shape, local)
              : shape.type().custom != nullptr ? guess(shape, local)
                                               : Hit{at(local, {body_of(shape).at("distance")})[0][0], shape.node};
    hit.distance *= scale;
    return hit;
  }

  // A user's GLSL cannot be run here. Inside its bound it counts as very near, so it gets what nothing else explains.
  Hit guess(const Shape& shape, const Numbers& p) {
    const double near = 0.005 * (shape.framed.usual.is_empty() ? 1 : shape.framed.usual.diagonal());
    const double gap = gap_to(shape.bound, p);
    return {std::max(gap, near), shape.node, gap < near};
  }

  double gap_to(const Bound& bound, const Numbers& p) { return at(p, {bound.least_distance(values_.point())})[0][0]; }

  Hit combine(const Shape& shape, const Numbers& p) {
    const Bindings& body = body_of(shape);
    const Mode mode = shape.type().mode;
    const double blend = at(p, {shape.reach})[0][0];
    std::vector<std::pair<double, const Placed*>> operands;
    operands.reserve(shape.children.size());
    for (const Placed& child : shape.children) operands.emplace_back(gap_to(child.bound(), p), &child);
    // The nearest goes first, so that most others need no look. Only a blend's order can matter.
    if (mode == Mode::unite && blend == 0)
      std::ranges::stable_sort(operands, {}, [](const auto& operand) { return operand.first; });
    Hit total;
    for (const auto& [gap, child] : operands) {
      if (mode == Mode::unite && gap > std::max(total.distance + blend, 0.0)) continue;
      Hit next = probe(*child, p);
      if (next.is_guess && mode == Mode::intersect) next.distance = -next.distance;
      if (next.node == nullptr) continue;
      if (total.node == nullptr) {
        total = next;
        continue;
      }
      const Assignment pair = {{values_.point(), p}, {body.at("a"), {total.distance}}, {body.at("b"), {next.distance}}};
      const auto joined = calculate(std::array{body.at("distance"), body.at("weight")}, pair, global_);
      if (joined[1][0] > 0.5) total = next;
      if (shape.type().custom == nullptr) total.distance = joined[0][0];
    }
    return total;
  }

  // A repeat tries several copies. The body's `point` says which one counted.
  Hit modify(const Shape& shape, const Numbers& p) {
    std::vector<std::pair<Numbers, Hit>> tries;
    const auto answer = [&](const Function& function, std::span<const Numbers> arguments) -> std::optional<Numbers> {
      if (&function == shape.type().custom) {
        // A user's warp counts as leaving the point alone, and a user's modifier the distance.
        return arguments[function.results[0].width() == 3 || function.parameters[0].width() == 1 ? 0 : 1];
      }
      if (&function != child_) return std::nullopt;
      if (shape.node->cell) global_[shape.node->cell] = arguments[1];
      tries.emplace_back(arguments[0], probe(shape.children.front(), arguments[0]));
      return Numbers{tries.back().second.distance};
    };
    const Bindings& body = body_of(shape);
    const auto result = at(p, {body.at("distance"), bound_or(body, "point", values_.point())}, answer);
    if (tries.empty()) return {};
    Hit hit = std::ranges::min(tries, {}, [&](const auto& one) { return gap_between(one.first, result[1]); }).second;
    hit.distance = result[0][0];
    return hit;
  }

  LabelledGraph read_;
  Values& values_;
  std::optional<Shapes> shapes_;
  std::optional<Placed> surface_;
  const Function* child_ = nullptr;  ///< A modifier's shape, of a point and a cell.
  Assignment global_;
  std::unordered_map<const Shape*, Bindings> bodies_;
  std::vector<Use> uses_;
  std::size_t box_steps_ = 0;
  std::size_t probes_ = 0;
};

}  // namespace

std::shared_ptr<ShapeFinder> make_shape_finder(LabelledGraph read) { return std::make_shared<Finder>(std::move(read)); }

}  // namespace raygraph
