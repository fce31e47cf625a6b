// A tree of combiners laid out flat, with every leaf placed in the root's space.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/analyse/shape.hpp"

namespace raygraph {

/// Operands are in preorder: a group is followed by its own operands, which fold from the left.
struct Tree {
  struct Operand {
    std::uint32_t end = 0;  ///< The first operand that is not inside this one.
    bool is_leaf = false;
    bool is_outermost = false;  ///< Whether it is an operand of the root's fold.
    /// Whether it is part of a cutter in a tree where a bare cut shows the material that other cutters left behind.
    /// Then it matters wherever it decides the fold so far, however far the surface is.
    bool leaves_material = false;
    const Shape* joiner = nullptr;  ///< The combiner that joins it to those on its left.
    Value joiner_scale;
    Value blend;  ///< The joiner's reach, in the root's units.
    /// While it is further away than a query's reach plus this, it cannot change the answer.
    Value slack;

    // A leaf's:
    Placed placed;
    Bound bound;

    [[nodiscard]] Mode mode() const { return joiner->type().mode; }
  };

  /// The most groups that may wait for an operand at once. Deeper ones become leaves.
  static constexpr int deepest_stack = 6;

  /// `expands_shared` opens shapes that are used several times, which may multiply the leaves.
  Tree(std::span<const Shape* const> root_shapes, const Shapes& shapes, bool expands_shared);

  /// Several roots share their code, and nothing else.
  struct Root {
    const Shape* shape;
    std::uint32_t begin;
    std::uint32_t end;
  };

  std::vector<Operand> operands;
  std::vector<Root> roots;
  int leaves = 0;
};

/// Some of a tree's operands, in order. Each group in it has at least one operand.
using Selection = std::vector<std::uint32_t>;

/// One step of a stack machine that evaluates a selection.
struct Instruction {
  std::uint32_t operand;
  /// Puts the total aside and begins anew with this leaf. Else a leaf joins the total, and a group, which has just
  /// ended, joins the total that was put aside.
  bool is_start;
};

/// The total begins far away. With `keeps_total`, other leaves may have joined it before and between these.
std::vector<Instruction> to_instructions(const Tree& tree, const Selection& selection, bool keeps_total);

}  // namespace raygraph
