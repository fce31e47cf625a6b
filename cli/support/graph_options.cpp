#include "cli/support/graph_options.hpp"

#include "cli/support/files.hpp"

namespace raygraph::cli {

void add_graph_options(Command& command, GraphOptions& options) {
  options.read_file = read_named_file;
  const auto set = [&options](const std::string& text) {
    // A name may contain `=`; a value may not.
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos || equals == 0) {
      throw Failure(Exit::usage, "--set takes NAME=VALUE, not \"" + text + '"');
    }
    options.defaults.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  };
  command.parsed("--set", set, "Give a parameter another default; may be repeated").value_name("NAME=VALUE");
  command.option("--variant", options.variant, "Take only this one of the graph's variants").value_name("NAME");
  command.option("--solo", options.solo, "Show only this node: a name, or a path such as body.shapes[2]")
      .value_name("NODE");
  command.choice("--optimize", options.optimize, {{"on", true}, {"off", false}}, "off: the plain reading of the graph");
  command.flag("--self-contained", options.self_contained, "Use no data texture");
}

void record_named_files(GraphOptions& options, std::vector<std::string>& inputs) {
  options.read_file = [&inputs](const std::string& path) { return read_named_file(inputs.emplace_back(path)); };
}

void add_stage_option(Command& command, Stage& stage) {
  command.choice("--stage", stage, {{"fragment", Stage::fragment}, {"compute", Stage::compute}},
                 "The shader stage that draws the picture");
}

}  // namespace raygraph::cli
