// Places a graph's nodes in columns, so that every wire runs from left to right.
#pragma once

#include <span>
#include <vector>

#include "raygraph/outline.hpp"

namespace raygraph::cli {

/// A node's column, and its height in rows. Nodes of one column are at least one row apart.
struct GraphCell {
  int column = 0;
  float row = 0;
};

std::vector<GraphCell> lay_out_graph(std::size_t node_count, std::span<const Wire> wires);

}  // namespace raygraph::cli
