// A checked graph with a label for each node and parameter that its text has.
#pragma once

#include "compiler/check/references.hpp"

namespace raygraph {

struct LabelledGraph {
  std::unique_ptr<Graph> graph;  ///< Null if there are problems.
  References references;
  std::vector<Source> sources;      ///< The parameters, then the nodes.
  std::vector<std::string> labels;  ///< For each of `sources`.
  /// Places in `sources`. A node that stands in for another has that one's place.
  std::unordered_map<Source, std::size_t> places;
};

LabelledGraph read_labelled_graph(std::string_view text, const GraphOptions& options, Reporter& reporter,
                                  const Reading& reading);

}  // namespace raygraph
