// The options that several commands share.
#pragma once

#include "cli/support/command_line.hpp"
#include "raygraph/bundle.hpp"
#include "raygraph/options.hpp"

namespace raygraph::cli {

/// `--set`, `--variant`, `--optimize` and `--self-contained`. Lets the graph read the files that it names.
void add_graph_options(Command& command, GraphOptions& options);

/// From now on, adds each file that a graph reads to `inputs`, so that it is not overwritten.
void record_named_files(GraphOptions& options, std::vector<std::string>& inputs);

/// `--stage fragment` or `compute`.
void add_stage_option(Command& command, Stage& stage);

}  // namespace raygraph::cli
