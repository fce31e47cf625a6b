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
  ListPlace whole_list;  ///< Of `all`.
  double reach = 0;      ///< Cells further than this from the surface get the whole list.
  double finest_size = 0;
  double most_cost = 0;  ///< In the pruner's steps.
  std::size_t most_texels = 0;
  std::function<void(const Selection&, std::vector<float>&)> write_list;
};

/// Appends the grid to `data`.
Grid bake_grid(const Pruner& pruner, const GridRequest& request, std::vector<float>& data);

}  // namespace raygraph
