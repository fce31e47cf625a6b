// Cells of space, each with the least distance in it and the operands that matter there.
//
// In the data texture a cell is one texel: (least distance, first texel of its list, end of its list, its parts).
// The least distance is -1 where it is too small to step by. A cell near the surface is split 4 x 4 x 4, and its
// last component then points to those 64 cells. The top cells form one dense array.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "compiler/plan/pruner.hpp"

namespace raygraph {

struct Grid {
  std::array<double, 3> corner{};
  double cell_size = 0;
  std::array<int, 3> counts{};
  int address = 0;
  int levels = 1;
  double finest_size = 0;
  std::size_t cells = 0;
  double mean_list = 0;  ///< Operands in a cell that may hold surface.
};

/// A list of instructions in the data texture.
struct ListPlace {
  int first = 0;
  int end = 0;
};

struct GridRequest {
  Box region;
  Selection all;
  double reach = 0;  ///< Cells further than this from the surface get the list of all operands.
  double finest_size = 0;
  double most_cost = 0;  ///< In the pruner's steps.
};

/// The tree of cells over a region. It is the same for any number of threads.
class Cells {
 public:
  using ListWriter = std::function<ListPlace(const Selection&)>;

  Cells(const Pruner& pruner, GridRequest request);

  /// Undoes this share of the splits: those that save the least for the room that they take. False if there were none.
  bool trim(double share);

  /// Appends the cells to `data`, and has each distinct list written once.
  Grid write(ListPlace whole_list, const ListWriter& write_list, std::vector<float>& data) const;

 private:
  struct Cell {
    Cube cube;
    float least = -infinity;
    Selection list;
    std::vector<Cell> parts;

    [[nodiscard]] bool is_near() const { return least < 0.5 * cube.size; }
    [[nodiscard]] double worth_of_split() const;
  };
  class Writer;

  [[nodiscard]] bool needs_list(const Cell& cell) const;
  [[nodiscard]] bool is_worth_splitting(const Cell& cell, std::size_t level) const;
  double refine(const Pruner& pruner, std::vector<Cell*>& cells, std::size_t level, double share, double budget);
  void prune(const Pruner& pruner, Cell& cell, std::size_t level, Pruner::Workspace& workspace) const;

  GridRequest request_;
  double room_ = 0;  ///< How many more operands the cells' lists may hold.
  std::size_t last_level_ = 0;
  std::size_t top_level_ = 0;
  Cell root_;
  Grid top_;
};

}  // namespace raygraph
