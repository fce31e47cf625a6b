// `grid.cell`: which copy of a repeated shape this is. It means something only inside that shape.
#pragma once

#include <unordered_map>

#include "compiler/check/graph.hpp"

namespace raygraph {

/// Whether a node is a modifier that says which copy it is trying.
bool has_cell(const NodeType& type);

/// Gives each cell of a graph with no problems its range, which is only known once its modifier has been read.
void limit_cells(Graph& graph);

class CellUses {
 public:
  /// A repeating modifier's symbol, made at the first request. The node need not have been read.
  Value of(Node& modifier, Values& values);
  /// Remembers the cells that an input of a node reads.
  void note(Value value, const Node& node, const std::string& input, std::size_t offset);
  /// Reports each cell that is read where the scene can get to without passing through its modifier.
  void report_strays(const Node& scene, Reporter& reporter);

 private:
  struct Use {
    Value cell;
    const Node* node = nullptr;
    std::string input;
    std::size_t offset = 0;
  };

  /// Remembers the answer, so that a value which many inputs share is searched once.
  const std::vector<Value>& cells_in(Value value);
  /// One use of each cell that nothing from this node inwards provides.
  const std::vector<const Use*>& open_uses(const Node& node);

  ValueMap<const Node*> modifiers_;
  ValueMap<std::vector<Value>> cells_in_;
  std::unordered_map<const Node*, std::vector<Use>> uses_;
  std::unordered_map<const Node*, std::vector<const Use*>> open_;
};

}  // namespace raygraph
