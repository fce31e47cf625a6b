// Rewrites a graph's scene to show one node alone.
#pragma once

#include "compiler/outline/labelled_graph.hpp"

namespace raygraph {

/// The graph with `options.solo` applied, if that is set. An unknown label is a problem.
LabelledGraph read_shown_graph(std::string_view text, const GraphOptions& options, Reporter& reporter,
                               const Reading& reading);

}  // namespace raygraph
