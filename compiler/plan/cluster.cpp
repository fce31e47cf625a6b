#include "compiler/plan/cluster.hpp"

#include <fmt/format.h>

#include <numeric>

namespace raygraph {
namespace {

/// So few still leaves are cheaper in the mask than in a grid of their own.
constexpr std::size_t fewest_in_grid = 16;

bool moves(const Tree::Operand& operand) {
  const Bound& bound = operand.bound;
  if (!operand.is_leaf || bound.is_constant() || bound.is_always_endless()) return false;
  // It can be in places far apart, compared with its size.
  return !bound.swept().is_bounded() || bound.swept().diagonal() > 6 * bound.radius.range().high;
}

// A ball about a moving leaf's own origin, if that is not much larger, is cheaper to find and alike for more leaves.
Masked::Ball ball_of(const Tree::Operand& leaf) {
  const Placement& placement = leaf.placed.placement;
  const Value offset = length(leaf.placed.shape->bound.centre) * placement.least_scale * placement.stretch;
  const bool is_near = !placement.position.is_constant() && offset.range().high <= 0.75 * leaf.bound.radius.range().low;
  if (is_near) return {placement.position, affordable_limit(leaf.bound.radius + offset)};
  return {leaf.bound.centre, affordable_limit(leaf.bound.radius)};
}

class ClusterPlanner {
 public:
  ClusterPlanner(const Tree& tree, const ClusterRequest& request, Fields& fields, std::vector<float>& data)
      : tree_(tree), request_(request), fields_(fields), values_(*fields.query().p->owner), data_(data) {
    cluster_ = {.name = request.name, .leaves = tree.leaves, .slack = values_.constant(0)};
    for (const Tree::Root& root : tree.roots) cluster_.shapes.push_back(root.shape);
  }

  Cluster run() {
    sample_leaves();
    divide();
    lists_.slack = cluster_.slack.range().high;
    lists_.baking = request_.baking;
    if (!lists_.masked.empty()) plan_mask();
    if (!lists_.listed.empty()) cluster_.listed = plan_lists(tree_, lists_, fields_, data_);
    declare_functions();
    return std::move(cluster_);
  }

 private:
  void sample_leaves() {
    const Query query = fields_.query(std::ranges::any_of(cluster_.shapes, &Shape::has_material));
    for (const Tree::Operand& operand : tree_.operands) {
      cluster_.slack = affordable_limit(max(cluster_.slack, operand.slack));
      Sample& sample = lists_.samples.emplace_back();
      if (!operand.is_leaf) continue;
      const Query own = {query.p, query.reach + operand.slack, query.wants_material};
      sample = fields_.sample(operand.placed, own, Fields::absent_in(*operand.joiner));
      if (cluster_.only_material.empty()) cluster_.only_material = sample;
      lists_.with_material =
          lists_.with_material || !std::equal(sample.begin() + 1, sample.end(), cluster_.only_material.begin() + 1);
      // The leaf's own distance, without the work of finding its material.
      if (operand.placed.shape->has_material)
        sample[0] = fields_.sample(operand.placed, {own.p, own.reach}, Fields::absent_in(*operand.joiner))[0];
    }
    for (Sample& sample : lists_.samples) {
      if (!lists_.with_material && !sample.empty()) sample.resize(1);
    }
  }

  void divide() {
    Selection& listed = lists_.listed;
    // Only a leaf whose distance is known can hide others, so many unknown ones would be in every cell.
    const auto is_unknown = [&](const Tree::Operand& operand) {
      return operand.is_leaf && (operand.placed.shape->is_opaque || !is_measured(tree_, operand));
    };
    const bool masks_unknown = 2 * std::ranges::count_if(tree_.operands, is_unknown) > tree_.leaves;
    for (std::uint32_t index = 0; index < tree_.operands.size(); ++index) {
      const Tree::Operand& operand = tree_.operands[index];
      const bool can_mask = request_.has_ray && operand.is_outermost && operand.mode() == Mode::unite;
      const bool is_masked = can_mask && (moves(operand) || (masks_unknown && is_unknown(operand)));
      (is_masked ? lists_.masked : listed).push_back(index);
    }
    const auto listed_movers =
        std::ranges::count_if(listed, [&](std::uint32_t index) { return moves(tree_.operands[index]); });
    const bool has_slack = cluster_.slack.range().is_bounded();
    const bool grid_pays =
        request_.has_texture && has_slack && listed.size() >= fewest_in_grid && 4 * listed_movers < std::ssize(listed);
    if (!has_slack) cluster_.remarks.emplace_back("a blend has no upper limit, so nothing can be pruned ahead");
    if (request_.has_ray && !grid_pays) {
      listed.clear();
      lists_.masked.resize(tree_.operands.size());
      std::iota(lists_.masked.begin(), lists_.masked.end(), 0);
    } else if (listed_movers > 0) {
      cluster_.remarks.push_back(fmt::format(
          "{} moving shapes are in every cell that they can reach; only operands of an outermost union are masked",
          listed_movers));
    }
  }

  void plan_mask() {
    const std::vector<Instruction> instructions = to_instructions(tree_, lists_.masked, !lists_.listed.empty());
    std::vector<Entries::Row> rows;
    std::vector<Masked::Ball> balls;
    Value growth = values_.constant(1);
    for (const Instruction& instruction : instructions) {
      const Tree::Operand& operand = tree_.operands[instruction.operand];
      rows.push_back({instruction, lists_.samples[instruction.operand]});
      Masked::Ball& ball = balls.emplace_back();
      if (is_optional(tree_, instruction) && !operand.bound.is_always_endless()) {
        ball = ball_of(operand);
        growth = min(growth, operand.bound.growth);
      }
    }
    const Slots slots = request_.has_texture ? Slots::constants : Slots::uniform;
    Masked masked = {Entries(tree_, std::move(rows), slots, lists_.with_material, fields_), std::move(balls), growth};
    masked.entries.stack = stack_depth(tree_, instructions);
    if (request_.has_texture) {
      masked.entries.table.store(data_);
      plan_ball_table(masked);
    }
    cluster_.masked = std::move(masked);
  }

  void plan_ball_table(Masked& masked) {
    const auto has_ball = [](const Masked::Ball& ball) { return static_cast<bool>(ball.centre); };
    const auto any = std::ranges::find_if(masked.balls, has_ball);
    if (any == masked.balls.end()) return;
    // A row that is always visited may borrow any ball, which keeps the rows alike.
    std::vector<std::vector<Value>> rows;
    for (const Masked::Ball& own : masked.balls) {
      const Masked::Ball& ball = has_ball(own) ? own : *any;
      rows.push_back({ball.centre, ball.radius});
    }
    const Kinds kinds(std::move(rows), Slots::constants);
    std::vector<std::vector<Value>> headers(masked.balls.size());
    for (std::size_t row = 0; row < headers.size(); ++row)
      headers[row] = {values_.constant(static_cast<double>(kinds.kind_of(row)))};
    masked.ball_kind = store_slots(std::move(headers), masked.ball_table)[0];
    masked.ball_kinds = kinds.store(masked.ball_table);
    masked.ball_table.store(data_);
  }

  void declare_functions() {
    Uses all = uses::point | (cluster_.listed || cluster_.masked->entries.table.address ? uses::data : 0);
    for (std::size_t index = 0; index < tree_.operands.size(); ++index) {
      for (const Value value : lists_.samples[index]) all |= value->uses;
      for (const auto& [name, input] : tree_.operands[index].joiner->node->bindings()) all |= input->uses;
    }
    const Query query = fields_.query();
    Function function = {
        .name = cluster_.name + "_distance", .parameters = {query.p, query.reach}, .is_external = true};
    if (cluster_.masked) function.parameters.push_back(values_.symbol("mask", 1, uses::point));
    for (int i = 0; cluster_.listed && i < cluster_.listed->roots.texels(); ++i)
      function.parameters.push_back(cluster_.listed->roots.texel(values_, i));
    std::vector<Value> all_samples;
    for (const Sample& sample : lists_.samples) all_samples.insert(all_samples.end(), sample.begin(), sample.end());
    const auto add_free_symbols = [&](Uses what) {
      std::ranges::copy(symbols_in(all_samples, what), std::back_inserter(function.parameters));
    };
    add_free_symbols(uses::cell);
    for (const SurfaceField& field : values_.surface_fields) {
      function.results.push_back(values_.symbol(field.name, field.width, all));
      if (function.results.size() == 1) cluster_.distance = &values_.add_function(function);
    }
    function.name = cluster_.name + "_surface";
    add_free_symbols(uses::hit);
    if (lists_.with_material) cluster_.surface = &values_.add_function(function);
  }

  const Tree& tree_;
  const ClusterRequest& request_;
  Fields& fields_;
  Values& values_;
  std::vector<float>& data_;
  ListRequest lists_;
  Cluster cluster_;
};

}  // namespace

Sample Cluster::call(const Shape& root, const Query& query) const {
  std::vector<Value> arguments = {query.p, query.reach};
  if (masked) arguments.push_back(distance->parameters[2]);
  if (listed) {
    const std::vector<Value>& row = listed->roots.rows[std::ranges::find(shapes, &root) - shapes.begin()];
    std::ranges::copy(pack_texels(row, listed->roots.texels(), values()), std::back_inserter(arguments));
  }
  const Function& called = query.wants_material && surface != nullptr ? *surface : *distance;
  arguments.insert(arguments.end(), called.parameters.begin() + std::ssize(arguments), called.parameters.end());
  if (&called == surface) return values().call(*surface, std::move(arguments));
  Sample sample = query.wants_material ? substitute(only_material, {{values().point(), query.p}}) : Sample(1);
  sample[0] = values().call(*distance, std::move(arguments))[0];
  return sample;
}

bool mostly_moves(const Tree& tree) { return 4 * std::ranges::count_if(tree.operands, moves) >= tree.leaves; }

bool any_moves(const Tree& tree) { return std::ranges::any_of(tree.operands, moves); }

Cluster plan_cluster(const Tree& tree, const ClusterRequest& request, Fields& fields, std::vector<float>& data) {
  return ClusterPlanner(tree, request, fields, data).run();
}

}  // namespace raygraph
