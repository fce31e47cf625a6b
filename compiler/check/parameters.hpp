#pragma once

#include <optional>
#include <span>

#include "compiler/check/graph.hpp"

namespace raygraph {

/// The value of a graph's `raygraph` key.
constexpr int format_version = 1;

/// Fills in the graph's parameters and their symbols, with the defaults that `options` sets.
void read_parameters(std::span<const Json> members, const GraphOptions& options, Graph& graph, Reporter& reporter);

/// The words that a parameter's `kind` can be.
const std::vector<std::string>& parameter_kinds();

/// The linear colour that `#rrggbb` stands for.
std::optional<std::array<double, 3>> parse_color(std::string_view text);

/// The message for text that starts with `#` and is no colour.
std::string bad_color(std::string_view text);

void report_unknown_keys(const Json& object, const std::vector<std::string>& known, const std::string& owner,
                         Reporter& reporter);

}  // namespace raygraph
