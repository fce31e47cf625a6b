// The options that go with a Shadertoy file.
#pragma once

#include "cli/support/command_line.hpp"
#include "raygraph/shadertoy.hpp"

namespace raygraph::cli {

/// `--common` and `--channel`.
void add_shadertoy_options(Command& command, ShadertoyOptions& options);

/// `-I` and `-D`, for a command that has none of its own.
void add_shadertoy_preprocessor_options(Command& command, ShadertoyOptions& options);

}  // namespace raygraph::cli
