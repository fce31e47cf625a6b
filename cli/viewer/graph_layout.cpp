#include "cli/viewer/graph_layout.hpp"

#include <algorithm>

namespace raygraph::cli {
namespace {

using Nodes = std::vector<std::size_t>;

// Each column holds the nodes whose longest way to an end has so many wires.
std::vector<Nodes> columns_from_right(const std::vector<Nodes>& sources, const std::vector<Nodes>& readers) {
  std::vector<std::size_t> waiting;
  Nodes ready;
  for (std::size_t node = 0; node < readers.size(); ++node) {
    waiting.push_back(readers[node].size());
    if (readers[node].empty()) ready.push_back(node);
  }
  std::vector<Nodes> columns;
  while (!ready.empty()) {
    columns.push_back(std::move(ready));
    ready.clear();
    for (const std::size_t node : columns.back()) {
      for (const std::size_t source : sources[node]) {
        if (--waiting[source] == 0) ready.push_back(source);
      }
    }
  }
  return columns;
}

void move_to_mean(std::size_t node, const Nodes& neighbours, std::vector<double>& rows) {
  double sum = 0;
  for (const std::size_t neighbour : neighbours) sum += rows[neighbour];
  if (!neighbours.empty()) rows[node] = sum / static_cast<double>(neighbours.size());
}

// Moves a column's nodes as little as it takes to have them in order and a row apart: those that would overlap pool
// into a block, centred on where they were. A node with no sources gives way to one that has some.
void space_out(const Nodes& column, const std::vector<Nodes>& sources, std::vector<double>& rows) {
  struct Block {
    double top;
    double weight;
    int size;
  };
  std::vector<Block> blocks;
  for (const std::size_t node : column) {
    Block block = {rows[node], sources[node].empty() ? 0.01 : 1, 1};
    for (; !blocks.empty() && blocks.back().top + blocks.back().size > block.top; blocks.pop_back()) {
      const Block& above = blocks.back();
      const double weight = above.weight + block.weight;
      block = {(above.top * above.weight + (block.top - above.size) * block.weight) / weight, weight,
               above.size + block.size};
    }
    blocks.push_back(block);
  }
  auto node = column.begin();
  for (const Block& block : blocks) {
    for (int i = 0; i < block.size; ++i) rows[*node++] = block.top + i;
  }
}

}  // namespace

std::vector<GraphCell> lay_out_graph(std::size_t node_count, std::span<const Wire> wires) {
  constexpr int rounds = 4;
  std::vector<Nodes> sources(node_count);
  std::vector<Nodes> readers(node_count);
  for (const Wire& wire : wires) {
    sources[wire.to].push_back(wire.from);
    readers[wire.from].push_back(wire.to);
  }
  std::vector<Nodes> columns = columns_from_right(sources, readers);
  std::vector<double> rows(node_count);
  for (int round = 0; round < rounds; ++round) {
    // Ordering by the readers' mean row undoes crossings.
    for (Nodes& column : columns) {
      for (const std::size_t node : column) move_to_mean(node, readers[node], rows);
      std::ranges::stable_sort(column, {}, [&](std::size_t node) { return rows[node]; });
      space_out(column, sources, rows);
    }
    // Each node then goes level with its sources.
    for (std::size_t i = columns.size(); i-- > 0;) {
      for (const std::size_t node : columns[i]) move_to_mean(node, sources[node], rows);
      space_out(columns[i], sources, rows);
    }
  }
  for (const Nodes& column : columns) {
    for (const std::size_t node : column) {
      if (sources[node].empty()) move_to_mean(node, readers[node], rows);
    }
    space_out(column, sources, rows);
  }

  std::vector<GraphCell> cells(node_count);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (const std::size_t node : columns[i])
      cells[node] = {static_cast<int>(columns.size() - 1 - i), static_cast<float>(rows[node])};
  }
  return cells;
}

}  // namespace raygraph::cli
