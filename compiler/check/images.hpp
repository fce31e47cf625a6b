#pragma once

#include "compiler/check/graph.hpp"

namespace raygraph {

struct ImageResult {
  std::size_t index = 0;  ///< In the graph's images.
  std::string problem;    ///< Empty if the image could be read.
};

/// Reads an image into the graph, unless it is there already. `parameter` is the texture that names it, or null.
ImageResult add_image(const std::string& path, const Parameter* parameter, const GraphOptions& options, Graph& graph);

}  // namespace raygraph
