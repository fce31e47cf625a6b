#pragma once

#include <string>

#include "compiler/engines/engine.hpp"

namespace raygraph {

/// The whole core. A hook has a default body, or only a prototype where the macro `PREFIXhas_NAME` is defined. MSL has
/// no globals, so there the hooks, the scene's exports and all between them first take a `PREFIXHost`.
std::string core_with_open_hooks(const EngineGraph& graph, Language language, const std::string& prefix);

}  // namespace raygraph
