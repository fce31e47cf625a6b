#include "cli/commands/commands.hpp"
#include "cli/commands/drawing.hpp"
#include "cli/viewer/viewer.hpp"

namespace raygraph::cli {
namespace {

struct ViewArguments : DrawArguments {
  std::string file;
  Size size{1280, 800};
  bool is_paused = false;
};

Exit view(const ViewArguments& arguments) {
  const Subject subject = read_subject(arguments.file);
  require_options_apply(subject, arguments.compile.graph);
  const Desktop desktop;
  const DeviceInfo device = open_device(arguments, subject).info();
  if (device.api == Api::gles && arguments.compile.stage == Stage::compute)
    throw Failure(Exit::usage, "OpenGL ES 3.0 has no compute stage");
  const ViewerStart start{{subject.file, subject.kind, arguments.compile.graph, device.api},
                          arguments.compile.stage,
                          inputs_for(subject, arguments),
                          arguments.is_paused,
                          std::string(api_name(device.api)) + ": " + device.name};
  Window window(desktop, device.api, arguments.size, subject.file + " - raygraph");
  run_viewer(window, start);
  return Exit::done;
}

}  // namespace

void add_view_command(CommandLine& command_line) {
  const auto arguments = std::make_shared<ViewArguments>();
  Command command = add_drawing_command(command_line, "view", "Show a file in a window, anew each time it is saved",
                                        [=] { return view(*arguments); });
  command.option("file", arguments->file, subject_help).value_name("FILE").required();
  add_size_option(command, arguments->size);
  add_draw_options(command, *arguments);
  command.flag("--paused", arguments->is_paused, "Start with the time stopped");
}

}  // namespace raygraph::cli
