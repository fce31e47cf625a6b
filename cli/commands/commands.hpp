// Each command is one file in this folder, named after it.
#pragma once

#include "cli/support/command_line.hpp"

namespace raygraph::cli {

void add_new_command(CommandLine& command_line);
void add_view_command(CommandLine& command_line);
void add_compile_command(CommandLine& command_line);
void add_transpile_command(CommandLine& command_line);
void add_check_command(CommandLine& command_line);
void add_render_command(CommandLine& command_line);
void add_eval_command(CommandLine& command_line);
void add_verify_command(CommandLine& command_line);
void add_bench_command(CommandLine& command_line);
void add_nodes_command(CommandLine& command_line);
void add_schema_command(CommandLine& command_line);
void add_completion_command(CommandLine& command_line);

}  // namespace raygraph::cli
