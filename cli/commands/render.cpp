#include "cli/commands/commands.hpp"
#include "cli/commands/drawing.hpp"
#include "cli/support/files.hpp"
#include "cli/support/graph_options.hpp"

namespace raygraph::cli {
namespace {

struct RenderArguments : DrawArguments {
  std::string file;
  std::string output;
  Size size{640, 360};
};

Exit render(const RenderArguments& arguments) {
  const Subject subject = read_subject(arguments.file);
  require_options_apply(subject, arguments.compile.graph);
  std::vector<std::string> inputs = files_of(subject);
  CompileOptions options = arguments.compile;
  record_named_files(options.graph, inputs);
  const Device device = open_device(arguments, subject);
  Renderer renderer = device.load(compile_for(device, subject, options), options.stage);
  const Picture picture = renderer.draw(arguments.size, inputs_for(subject, arguments));
  write_files({{arguments.output, encode_png(picture)}}, inputs);
  return Exit::done;
}

}  // namespace

void add_render_command(CommandLine& command_line) {
  const auto arguments = std::make_shared<RenderArguments>();
  Command command =
      add_drawing_command(command_line, "render", "Draw a picture to a PNG file", [=] { return render(*arguments); });
  command.option("file", arguments->file, subject_help).value_name("FILE").required();
  command.option("-o,--output", arguments->output, "The file to write").value_name("PNG").required();
  add_size_option(command, arguments->size);
  add_draw_options(command, *arguments);
  command.choice("--view", arguments->compile.graph.view,
                 {{"shaded", View::shaded},
                  {"depth", View::depth},
                  {"normal", View::normal},
                  {"steps", View::steps},
                  {"slice", View::slice}},
                 "What a pixel shows");
}

}  // namespace raygraph::cli
