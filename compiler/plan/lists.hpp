// The still part of a cluster: lists of instructions in the data texture, and grids that say which to run where.
#pragma once

#include <vector>

#include "compiler/plan/entries.hpp"
#include "compiler/plan/grid.hpp"

namespace raygraph {

struct Listed {
  /// Where a root's data is. These read `roots`, whose rows callers pass as arguments.
  struct Lookup {
    Value corner;
    Value per_cell;
    Value counts;
    Value address;
    Value whole;    ///< The list of everything: first and end.
    Value outside;  ///< The list for outside the grid, of all but the bounded leaves.
    Bound bounded;  ///< Of those leaves.
  };

  Entries entries;
  /// Whether a list holds the addresses of rows, four to a texel, and counts in floats. Else it holds the rows.
  bool is_indirect = false;
  std::vector<Grid> grids;
  Table roots = {.prefix = "grid"};
  Lookup lookup;
};

struct Baking {
  bool is_wanted = true;
  double reach = 0;
  double share = 1;  ///< Of the budgets for time and data.
};

struct ListRequest {
  Selection listed;
  Selection masked;             ///< To be interleaved with the lists.
  std::vector<Sample> samples;  ///< For each leaf of the tree.
  bool with_material = false;
  double slack = 0;
  Baking baking;
};

/// Appends the lists and grids to `data`.
Listed plan_lists(const Tree& tree, const ListRequest& request, Fields& fields, std::vector<float>& data);

}  // namespace raygraph
