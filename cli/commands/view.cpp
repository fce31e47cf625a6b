#include <fmt/chrono.h>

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

std::array<float, 4> local_date() {
  const std::time_t now = std::time(nullptr);
  const std::tm local = fmt::localtime(now);
  return {static_cast<float>(local.tm_year + 1900), static_cast<float>(local.tm_mon), static_cast<float>(local.tm_mday),
          static_cast<float>((local.tm_hour * 60 + local.tm_min) * 60 + local.tm_sec)};
}

Exit view(const ViewArguments& arguments) {
  const Subject subject = read_subject(arguments.file, arguments.toy.options);
  require_options_apply(subject, arguments.compile.graph);
  const Desktop desktop;
  const DeviceInfo device = open_device(arguments, subject).info();
  Inputs inputs = inputs_for(subject, arguments);
  if (!arguments.toy.date) inputs.date = local_date();
  const ViewerStart start{{subject.file, subject.kind, arguments.compile.graph, device.api, subject.toy},
                          arguments.compile.stage,
                          inputs,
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
  add_toy_options(command, arguments->toy);
  command.flag("--paused", arguments->is_paused, "Start with the time stopped");
}

}  // namespace raygraph::cli
