// The options that several commands share.
#pragma once

#include "cli/support/command_line.hpp"
#include "raygraph/bundle.hpp"
#include "raygraph/options.hpp"

namespace raygraph::cli {

/// `--set`, `--optimize` and `--self-contained`.
void add_graph_options(Command& command, GraphOptions& options);

/// `--stage fragment` or `compute`.
void add_stage_option(Command& command, Stage& stage);

}  // namespace raygraph::cli
