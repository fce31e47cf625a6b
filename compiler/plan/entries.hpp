#pragma once

#include <string>
#include <vector>

#include "compiler/plan/fields.hpp"
#include "compiler/plan/kinds.hpp"
#include "compiler/plan/tree.hpp"

namespace raygraph {

/// Instructions as rows of a table, and the code that runs a row.
struct Entries {
  /// The shader may read this many texels from the start of any row.
  static constexpr int read_ahead = 8;

  struct Row {
    Instruction instruction;
    Sample leaf;  ///< Empty for a group's end.
    int order = 0;
  };

  Entries(const Tree& tree, std::vector<Row> rows, Slots slots, bool with_material, Fields& fields);

  /// The symbols that hold a sample in the loop: `total` or `next`.
  static Sample variables(Values& values, const std::string& name, bool with_material);

  /// The texels of a row in a list, where rows are only as long as they need to be.
  [[nodiscard]] int texels(std::size_t leaf_kind) const;

  Table table = {.prefix = "row"};
  /// Which of `leaves` a row evaluates into `next`. One past the last ends a group: `next` takes the total, and the
  /// total that was put aside returns.
  Value leaf;
  /// Which of `joins` makes the new total. One past the last puts the total aside and starts from `next`.
  Value join;
  /// In lists that are interleaved with masked rows: how many of those come first.
  Value order;
  std::vector<Kind> leaves;             ///< A distance, then any material.
  std::vector<Kind> joins;              ///< A distance, then any material, of the symbols `total` and `next`.
  std::vector<std::size_t> leaf_kinds;  ///< For each row.
  std::size_t header_end = 0;           ///< The slots before any leaf's.
  bool has_starts = false;
  bool has_ends = false;
  int stack = 0;  ///< The most totals that are put aside at once.
};

/// The most totals that these instructions put aside at once.
int stack_depth(const Tree& tree, const std::vector<Instruction>& instructions);

/// Whether leaving an instruction out is the same as its leaf being far away.
bool is_optional(const Tree& tree, const Instruction& instruction);

}  // namespace raygraph
