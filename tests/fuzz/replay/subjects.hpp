// What the fuzzers run. Each says whether the text was accepted, and throws if a promise about it is broken.
#pragma once

#include <string_view>

namespace raygraph::testing {

/// Reads and checks a graph, and then its first variant.
bool try_graph(std::string_view text);

/// Parses an expression and lowers it to values.
bool try_expression(std::string_view text);

}  // namespace raygraph::testing
