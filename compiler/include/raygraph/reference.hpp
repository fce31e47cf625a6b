// What a graph may hold, generated from the node library that the checker uses.
#pragma once

#include <string>
#include <string_view>

namespace raygraph {

enum class ReferenceFormat { text, json, markdown };

/// Every node type. The text is an index, and the JSON a list that leaves out what is no node: settings such as
/// `camera`, and the functions of expressions.
std::string node_reference(ReferenceFormat format);

/// One node type or settings object with its inputs; in JSON, a list of one.
/// Throws `std::invalid_argument`, which names the near miss, if there is no such type.
std::string node_reference(ReferenceFormat format, std::string_view type);

/// The JSON Schema (draft 7) of a graph. Names, expressions and cycles are left to `check_graph`.
std::string graph_schema();

}  // namespace raygraph
