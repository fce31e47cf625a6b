#pragma once

#include "compiler/check/graph.hpp"
#include "compiler/emit/printer.hpp"

namespace raygraph {

/// Defines `rg_Inputs`, `rg_Frame` and `rg_frame`. For an engine, that comes after the boundary's hooks.
void add_frame(Module& module, Graph& graph, const std::optional<Axes>& engine, const Fill& context);

}  // namespace raygraph
