// Images that are read as stacks of slices: flipbooks and 3D textures.
#pragma once

#include "compiler/check/graph.hpp"

namespace raygraph {

/// Completes an `image_3d` node's bindings: `tiles`, and `slicing`, by which `sample_3d` finds its function. Gives what
/// is wrong with the tiles, if anything.
std::string bind_slicing(Graph& graph, Bindings& bindings);

/// Decides, from all its uses, whether each image is a 3D texture and whether the sampler filters it.
void settle_images(Graph& graph, const GraphOptions& options);

/// An image's fixed columns and rows, if it has any.
std::vector<int> fixed_tiles(const ImageUse& image);

/// The name of the parameter that is an image's columns and rows, if one is.
std::string tiles_parameter(const ImageUse& image, const Graph& graph);

}  // namespace raygraph
