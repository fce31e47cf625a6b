#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "raygraph/reference.hpp"

namespace raygraph::cli {

void add_schema_command(CommandLine& command_line) {
  command_line.add("schema", "Print the JSON Schema of a graph", [] {
    fmt::print("{}", graph_schema());
    return Exit::done;
  });
}

}  // namespace raygraph::cli
