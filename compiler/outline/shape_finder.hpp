#pragma once

#include "compiler/outline/labelled_graph.hpp"
#include "raygraph/outline.hpp"

namespace raygraph {

/// It analyses the scene when it is first asked, so that an outline costs no more than reading the graph.
std::shared_ptr<ShapeFinder> make_shape_finder(LabelledGraph read);

}  // namespace raygraph
