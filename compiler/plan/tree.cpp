#include "compiler/plan/tree.hpp"

#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

class Flattener {
 public:
  Flattener(Tree& tree, const Shapes& shapes, bool expands_shared)
      : tree_(tree), shapes_(shapes), expands_shared_(expands_shared) {}

  /// Adds the operands of `group`. The first joins as `first` says, if that has a joiner.
  void add_operands(const Placed& group, const Tree::Operand& first, bool starts_fold, int stack) {
    const StackLevel level;
    if (level.is_last()) return on_fresh_stack([&] { return add_operands(group, first, starts_fold, stack); });
    const Shape& shape = *group.shape;
    const Value scale = group.placement.least_scale;
    const Tree::Operand own = {.is_outermost = first.is_outermost,
                               .joiner = &shape,
                               .joiner_scale = scale,
                               .blend = affordable_limit(shape.reach) * scale};
    const std::vector<Placed>& children = shape.children;
    // The larger operand goes first, where it needs no stack.
    const bool swaps = children.size() == 2 && shape.type().is_symmetric &&
                       children[1].shape->primitives > children[0].shape->primitives;
    for (std::size_t i = 0; i < children.size(); ++i) {
      Placed parent = group;
      if (i > 0 && own.mode() == Mode::subtract) {
        parent.paint = {};
        const bool is_painted = children[i].paint.material != nullptr || children[i].forced_paint.material != nullptr;
        has_painted_cutter = has_painted_cutter || is_painted || children[i].shape->has_material;
        has_bare_cutter = has_bare_cutter || !is_painted;
      }
      add(parent * children[swaps ? 1 - i : i], i == 0 && first.joiner != nullptr ? first : own, starts_fold && i == 0,
          stack);
    }
  }

  bool has_painted_cutter = false;
  bool has_bare_cutter = false;

 private:
  [[nodiscard]] bool can_open(const Placed& placed) const {
    const Shape& shape = *placed.shape;
    if (!is_prunable(shape) || !placed.placement.is_constant() || !placed.enabled.is(1)) return false;
    return expands_shared_ || !shapes_.is_shared(shape);
  }

  void add(const Placed& placed, const Tree::Operand& how, bool starts_fold, int stack) {
    const bool is_open = can_open(placed);
    const bool is_alike = is_open && placed.shape->type().mode == how.mode();
    const bool is_associative =
        is_alike && how.mode() != Mode::subtract && how.blend.is(0) && placed.shape->reach.is(0);
    if (is_associative || (is_alike && starts_fold)) return add_operands(placed, how, starts_fold, stack);

    const std::size_t index = tree_.operands.size();
    tree_.operands.push_back(how);
    // An outermost group may have to wait even if it comes first, for a moving leaf before it.
    const int waiting = stack + (starts_fold && !how.is_outermost ? 0 : 1);
    if (is_open && waiting <= Tree::deepest_stack) {
      add_operands(placed, {}, true, waiting);
    } else {
      Tree::Operand& leaf = tree_.operands.back();
      leaf.is_leaf = true;
      leaf.placed = placed;
      leaf.bound = placed.bound();
      ++tree_.leaves;
    }
    tree_.operands[index].end = static_cast<std::uint32_t>(tree_.operands.size());
  }

  Tree& tree_;
  const Shapes& shapes_;
  bool expands_shared_;
};

void mark_cutters(std::vector<Tree::Operand>& operands, std::uint32_t begin) {
  std::uint32_t cutter_end = 0;
  for (std::uint32_t index = begin; index < operands.size(); ++index) {
    const bool is_first = index == begin || !operands[index - 1].is_leaf;
    if (operands[index].mode() == Mode::subtract && !is_first) cutter_end = std::max(cutter_end, operands[index].end);
    operands[index].leaves_material = index < cutter_end;
  }
}

// What is one blend away changes a fold directly. What is two away acts only through those, by under 1/64 blend.
void set_slack(std::vector<Tree::Operand>& operands, std::uint32_t begin, std::uint32_t end, Value outer) {
  const StackLevel level;
  if (level.is_last()) return on_fresh_stack([&] { return set_slack(operands, begin, end, outer); });
  std::vector<std::uint32_t> fold;
  for (std::uint32_t index = begin; index < end; index = operands[index].end) fold.push_back(index);
  Value slack = outer;
  for (; !fold.empty(); fold.pop_back()) {
    const std::uint32_t index = fold.back();
    Tree::Operand& operand = operands[index];
    operand.slack = slack = affordable_limit(max(slack, operand.blend * 2));
    if (!operand.is_leaf) set_slack(operands, index + 1, operand.end, index == begin ? slack : slack + operand.blend);
  }
}

}  // namespace

Tree::Tree(std::span<const Shape* const> root_shapes, const Shapes& shapes, bool expands_shared) {
  for (const Shape* root : root_shapes) {
    Values& values = *root->reach->owner;
    const auto begin = static_cast<std::uint32_t>(operands.size());
    const Placed whole = {root, Placement::identity(values), values.constant(1)};
    Flattener flattener(*this, shapes, expands_shared);
    flattener.add_operands(whole, {.is_outermost = true}, true, 0);
    if (flattener.has_painted_cutter && flattener.has_bare_cutter) mark_cutters(operands, begin);
    roots.push_back({root, begin, static_cast<std::uint32_t>(operands.size())});
    set_slack(operands, begin, roots.back().end, values.constant(0));
  }
}

std::vector<Instruction> to_instructions(const Tree& tree, const Selection& selection, bool keeps_total) {
  struct Open {
    std::uint32_t group;
    bool waits;  ///< Whether a total was put aside for it.
  };
  std::vector<Instruction> instructions;
  std::vector<Open> open;
  const auto close_before = [&](std::size_t index) {
    for (; !open.empty() && tree.operands[open.back().group].end <= index; open.pop_back()) {
      if (open.back().waits) instructions.push_back({open.back().group, false});
    }
  };
  bool is_first = !keeps_total;
  bool is_total_far = !keeps_total;
  for (const std::uint32_t index : selection) {
    close_before(index);
    const Tree::Operand& operand = tree.operands[index];
    if (operand.is_leaf) {
      instructions.push_back({index, is_first && !(is_total_far && operand.mode() == Mode::unite)});
      is_first = is_total_far = false;
    } else {
      open.push_back({index, !is_first});
      is_first = true;
    }
  }
  close_before(tree.operands.size());
  return instructions;
}

}  // namespace raygraph
