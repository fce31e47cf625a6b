#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "raygraph/reference.hpp"

namespace raygraph::cli {
namespace {

struct NodesArguments {
  std::string type;
  bool json = false;
  bool markdown = false;
};

Exit nodes(const NodesArguments& arguments) {
  if (arguments.json && arguments.markdown) throw Failure(Exit::usage, "give --json or --markdown, not both");
  const ReferenceFormat format = arguments.json       ? ReferenceFormat::json
                                 : arguments.markdown ? ReferenceFormat::markdown
                                                      : ReferenceFormat::text;
  try {
    fmt::print("{}", arguments.type.empty() ? node_reference(format) : node_reference(format, arguments.type));
  } catch (const std::invalid_argument& error) {
    throw Failure(Exit::wrong_input, error.what());
  }
  return Exit::done;
}

}  // namespace

void add_nodes_command(CommandLine& command_line) {
  const auto arguments = std::make_shared<NodesArguments>();
  Command command =
      command_line.add("nodes", "List the node types, or describe one", [=] { return nodes(*arguments); });
  command.option("type", arguments->type, "A node type, or settings such as camera").value_name("TYPE");
  command.flag("--json", arguments->json, "Print a JSON list of the types, with their inputs");
  command.flag("--markdown", arguments->markdown, "Print the reference page");
}

}  // namespace raygraph::cli
