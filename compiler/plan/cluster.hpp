// A large tree of combiners that the shader evaluates as a loop over rows of data, visiting only those that matter.
//
// Still leaves are pruned ahead into the lists of a grid. Moving leaves are picked by a mask for each ray.
#pragma once

#include <optional>
#include <string>

#include "compiler/plan/fields.hpp"
#include "compiler/plan/grid.hpp"
#include "compiler/plan/kinds.hpp"
#include "compiler/plan/tree.hpp"

namespace raygraph {

/// Instructions as rows, and the code that runs a row.
struct Entries {
  Table table;
  /// Which of `leaves` a row evaluates into `next`. One past the last ends a group: `next` takes the total, and the
  /// total that was put aside returns.
  Value leaf;
  /// Which of `joins` makes the new total. One past the last puts the total aside and starts from `next`.
  Value join;
  /// In lists that are interleaved with masked rows: how many of those come first.
  Value order;
  std::vector<Kind> leaves;    ///< A distance, then any material, then a masked row's ball: centre and radius.
  std::vector<Kind> joins;     ///< A distance, then any material, of the symbols `total` and `next`.
  std::size_t header_end = 0;  ///< The slots before any leaf's.
  bool has_starts = false;
  bool has_ends = false;

  /// The texels of a row in a list, where rows are only as long as they need to be.
  [[nodiscard]] int texels(std::size_t leaf_kind) const {
    return std::max(Table::texels_for(leaf_kind < leaves.size() ? leaves[leaf_kind].slots_end : header_end), 1);
  }
};

struct Listed {
  Entries entries;
  ListPlace whole;
  std::optional<Grid> grid;
  /// Outside the grid: the bounded leaves are `outside_slack` short of mattering, and `outside` has the others.
  Bound bounded_leaves;
  double outside_slack = 0;
  ListPlace outside;
};

struct Masked {
  /// So many bits fit in a uvec4. A longer mask is an array.
  static constexpr std::size_t short_bits = 128;

  struct Ball {
    Value centre;  ///< Null for a row that is always visited.
    Value radius;
  };

  /// The first rows that come near a ray are worked out once, and kept in registers with the mask.
  struct Cache {
    int rows = 0;
    std::vector<Value> texels;   ///< What is kept of a row.
    std::vector<Value> symbols;  ///< Their names in `total`.
    Value total;                 ///< The total after joining the row.
  };

  Entries entries;
  Cache cache;
  std::vector<Ball> balls;
  /// Whether each ball is tested by code of its own. Else a loop reads it from the end of its row.
  bool is_unrolled = false;
  Value slack;   ///< How far beyond its ball a row matters.
  Value growth;  ///< The least of the leaves'.
};

struct Cluster {
  const Shape* shape = nullptr;
  std::string name;
  int leaves = 0;
  int stack = 0;
  Value slack;  ///< The most of any operand's.
  std::optional<Listed> listed;
  std::optional<Masked> masked;
  const Function* distance = nullptr;  ///< Of `p`, `reach` and any mask.
  const Function* surface = nullptr;   ///< Null unless the leaves' materials differ.
  Sample only_material;                ///< Else they all have this one.
  std::vector<std::string> remarks;    ///< What stands in the way of a better plan.

  /// The symbols that hold a sample in the loop: `total` or `next`.
  static Sample variables(Values& values, const std::string& name, bool with_material);
  [[nodiscard]] Sample call(const Query& query) const;
};

struct ClusterRequest {
  std::string name;
  bool prunes = true;    ///< Else it is a plain loop over all rows.
  bool has_ray = false;  ///< Whether callers can make a mask.
  bool has_texture = true;
  double reach = 0;
  double share = 1;  ///< Of the budgets for baking.
};

/// Whether so many of the leaves move that a grid would not pay.
bool mostly_moves(const Tree& tree);

/// Appends what the cluster needs to `data`.
Cluster plan_cluster(const Shape& shape, const Tree& tree, const ClusterRequest& request, Fields& fields,
                     std::vector<float>& data);

}  // namespace raygraph
