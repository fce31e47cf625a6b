// Runs a graph's core as an engine would: under code of the host's own, and with some queries answered by the host.
#pragma once

#include <map>
#include <string>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {

/// GLSL statements for some of the core's functions, by name. `CONTEXT` stands for the first arguments of a call.
using Bodies = std::map<std::string, std::string>;

/// A distance program that gives, at each point `p`, the float that the statements `probe` return.
Renderer load_probe(const std::string& graph, const std::string& probe, const Bodies& supplied = {},
                    const GraphOptions& options = {});

/// The linear colour of a GLSL expression of type vec3.
Vec probe_color(const std::string& graph, const std::string& expression, const Bodies& supplied = {},
                const GraphOptions& options = {});

}  // namespace raygraph::testing
