#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/commands/figures.hpp"
#include "cli/support/files.hpp"
#include "cli/support/problems.hpp"
#include "raygraph/compile.hpp"

namespace raygraph::cli {
namespace {

struct CheckArguments {
  std::vector<std::string> graphs;
  bool json = false;
};

Json problems_json(const Problems& problems) {
  Json list = Json::array();
  for (const Problem& problem : problems) {
    list.push_back({{"file", problem.file},
                    {"line", problem.line},
                    {"column", problem.column},
                    {"node", problem.node},
                    {"input", problem.input},
                    {"message", problem.message}});
  }
  return list;
}

Exit check(const CheckArguments& arguments) {
  const GraphOptions options{.read_file = read_named_file};
  Problems problems;
  for (const std::string& graph : arguments.graphs) {
    const std::optional<std::string> text = read_input(graph, problems);
    if (!text) continue;
    for (Problem& problem : check_graph(graph, *text, options)) problems.push_back(std::move(problem));
  }
  if (!arguments.json) return report(problems);
  print_json(problems_json(problems));
  return problems.empty() ? Exit::done : Exit::wrong_input;
}

}  // namespace

void add_check_command(CommandLine& command_line) {
  const auto arguments = std::make_shared<CheckArguments>();
  Command command = command_line.add("check", "List every problem of some graphs", [=] { return check(*arguments); });
  command.option("graph", arguments->graphs, "The graphs' JSON files").value_name("FILE").required();
  command.flag("--json", arguments->json, "Print the problems as a JSON list");
}

}  // namespace raygraph::cli
