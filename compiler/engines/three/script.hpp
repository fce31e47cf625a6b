// The pieces of a three.js module that come from the graph, as JavaScript and TypeScript.
#pragma once

#include <string>
#include <string_view>

#include "compiler/engines/engine.hpp"

namespace raygraph::three {

/// A string literal that holds any text.
std::string js_string(std::string_view text);

/// Each parameter's name, type, default, limits and labels, as the items of an array.
std::string parameter_items(const EngineGraph& graph);

/// The graph's textures with their texels, as the items of an array.
std::string sampler_items(const EngineGraph& graph);

/// `NAME.d.ts`.
std::string declarations(const EngineGraph& graph);

}  // namespace raygraph::three
