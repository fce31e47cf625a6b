#include <fmt/core.h>

#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/commands/drawing.hpp"
#include "cli/commands/numbers.hpp"

namespace raygraph::cli {
namespace {

struct EvalArguments : DrawArguments {
  std::string graph;
};

std::vector<Point> read_points(std::istream& input) {
  constexpr std::size_t most_problems = 20;
  constexpr std::size_t most_quoted = 120;
  std::vector<Point> points;
  Problems problems;
  std::string line;
  for (int number = 1; problems.size() < most_problems && std::getline(input, line); ++number) {
    const std::optional<std::vector<float>> values = parse_floats(line, " \t\r");
    if (values && values->empty()) continue;
    if (values && values->size() == 3) {
      points.push_back({(*values)[0], (*values)[1], (*values)[2]});
    } else {
      problems.push_back({.file = "<stdin>",
                          .line = number,
                          .column = 1,
                          .message = "expected three finite numbers, x y z",
                          .source_line = line.substr(0, most_quoted),
                          .source_column = 1});
    }
  }
  require_none(problems);
  return points;
}

Exit eval(const EvalArguments& arguments) {
  const Subject subject = read_subject(arguments.graph);
  if (subject.kind == Subject::Kind::shadertoy) {
    throw Failure(Exit::wrong_input, "eval needs a graph: a Shadertoy file has no distance to ask for");
  }
  require_options_apply(subject, arguments.compile.graph);
  const Device device = open_device(arguments, subject);
  Renderer renderer = device.load(compile_for(device, subject, arguments.compile), arguments.compile.stage);
  for (const float distance : renderer.distances(read_points(std::cin), inputs_for(subject, arguments))) {
    fmt::print("{}\n", distance);
  }
  return Exit::done;
}

}  // namespace

void add_eval_command(CommandLine& command_line) {
  const auto arguments = std::make_shared<EvalArguments>();
  arguments->compile.program = Program::distance;
  Command command =
      add_drawing_command(command_line, "eval", "Print the surface's distance for each `x y z` line of standard input",
                          [=] { return eval(*arguments); });
  command.option("graph", arguments->graph, "The graph's JSON file").value_name("FILE").required();
  add_draw_options(command, *arguments);
}

}  // namespace raygraph::cli
