#pragma once

#include <string>

namespace raygraph::unreal {

/// The Python that builds a graph's assets. It is the same for every graph, and reads the JSON file beside it.
std::string editor_script();

}  // namespace raygraph::unreal
