// Who named whom in a graph's text. The checked graph forgets this, since its values are folded as they are read.
#pragma once

#include <map>
#include <variant>

#include "compiler/check/graph.hpp"

namespace raygraph {

using Source = std::variant<const Node*, const Parameter*>;

struct References {
  struct Use {
    std::string subgraph;
    const Node* output = nullptr;
  };

  /// What feeds each input of each node.
  std::unordered_map<const Node*, std::map<std::string, std::vector<Source>>> sources;
  std::unordered_map<const Node*, Use> uses;
  std::vector<std::size_t> parameter_offsets;
};

/// As the other `read_graph`, and fills `references` unless that is null.
std::unique_ptr<Graph> read_graph(std::string_view text, const GraphOptions& options, Reporter& reporter,
                                  const Reading& reading, References* references);

}  // namespace raygraph
