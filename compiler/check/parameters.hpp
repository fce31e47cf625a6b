#pragma once

#include <optional>
#include <span>

#include "compiler/check/graph.hpp"

namespace raygraph {

/// Fills in the graph's parameters and their symbols, with the defaults that `options` sets.
void read_parameters(std::span<const Json> members, const GraphOptions& options, Graph& graph, Reporter& reporter);

/// The words that a parameter's `kind` can be.
const std::vector<std::string>& parameter_kinds();

/// The linear colour that `#rrggbb` stands for.
std::optional<std::array<double, 3>> parse_color(std::string_view text);

/// The message for text that starts with `#` and is no colour.
std::string bad_color(std::string_view text);

}  // namespace raygraph
