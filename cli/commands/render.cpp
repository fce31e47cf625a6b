#include "cli/commands/commands.hpp"
#include "cli/commands/drawing.hpp"
#include "cli/support/files.hpp"

namespace raygraph::cli {
namespace {

struct RenderArguments : DrawArguments {
  std::string file;
  std::string output;
  Size size{640, 360};
};

Exit render(const RenderArguments& arguments) {
  const Subject subject = read_subject(arguments.file);
  if (subject.kind != Subject::Kind::graph && arguments.compile.graph.view != View::shaded) {
    throw Failure(Exit::usage, "--view needs a graph");
  }
  const Device device = open_device(arguments, subject);
  Renderer renderer = device.load(compile_for(device, subject, arguments.compile), arguments.compile.stage);
  const Picture picture = renderer.draw(arguments.size, inputs_for(subject, arguments));
  write_files({{arguments.output, encode_png(picture)}}, {arguments.file});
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
                 {{"shaded", View::shaded}, {"depth", View::depth}, {"normal", View::normal}, {"steps", View::steps}},
                 "What a pixel shows");
}

}  // namespace raygraph::cli
