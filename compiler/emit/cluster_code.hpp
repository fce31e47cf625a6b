#pragma once

#include "compiler/emit/printer.hpp"
#include "compiler/emit/template.hpp"
#include "compiler/plan/cluster.hpp"

namespace raygraph {

/// Adds what a cluster's functions need: `<name>_list`, and for a mask `<name>_Mask`, `<name>_mask(context, ray)`
/// and `<name>_whole_mask()`.
void add_cluster_helpers(Module& module, const Cluster& cluster, const Fill& context);

/// The definition of the cluster's distance or surface function.
std::string cluster_function(Module& module, const Cluster& cluster, bool with_material, const std::string& signature);

}  // namespace raygraph
