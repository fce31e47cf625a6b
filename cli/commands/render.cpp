#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/drawing.hpp"
#include "cli/commands/numbers.hpp"
#include "cli/support/files.hpp"
#include "cli/support/graph_options.hpp"
#include "raygraph/accumulator.hpp"

namespace raygraph::cli {
namespace {

constexpr int most_frames = 65536;

struct RenderArguments : DrawArguments {
  std::string file;
  std::string output;
  Size size{640, 360};
  int frames = 1;
  double fps = 60;
};

void add_frame_options(Command& command, RenderArguments& arguments) {
  const auto parse_frames = [&arguments](const std::string& text) {
    arguments.frames = parse_number<int>(text).value_or(0);
    if (arguments.frames >= 1 && arguments.frames <= most_frames) return;
    throw Failure(Exit::usage,
                  fmt::format(R"(--frames takes a whole number from 1 to {}, not "{}")", most_frames, text));
  };
  const auto parse_fps = [&arguments](const std::string& text) {
    arguments.fps = parse_number<double>(text).value_or(-1);
    if (arguments.fps == 0 || arguments.fps >= 0.001) return;
    throw Failure(Exit::usage, fmt::format(R"(--fps takes 0, or frames a second from 0.001 up, not "{}")", text));
  };
  command.parsed("--frames", parse_frames, "Blend this many frames, to smooth edges and noise; by default 1")
      .value_name("N");
  command
      .parsed("--fps", parse_fps, "The rate at which those frames lead up to --time; by default 60. 0 holds the time")
      .value_name("RATE");
}

Exit render(const RenderArguments& arguments) {
  const Subject subject = read_subject(arguments.file);
  require_options_apply(subject, arguments.compile.graph);
  std::vector<std::string> inputs = files_of(subject);
  CompileOptions options = arguments.compile;
  if (arguments.frames > 1) {
    if (subject.kind != Subject::Kind::graph) throw Failure(Exit::usage, "--frames needs a graph");
    options.program = Program::frame;
  }
  record_named_files(options.graph, inputs);
  const Device device = open_device(arguments, subject);
  Renderer renderer = device.load(compile_for(device, subject, options), options.stage);
  const Inputs moment = inputs_for(subject, arguments);
  const Picture picture = arguments.frames > 1
                              ? draw_accumulated(renderer, arguments.size, moment, arguments.frames, arguments.fps)
                              : renderer.draw(arguments.size, moment);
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
  add_frame_options(command, *arguments);
  command.choice("--view", arguments->compile.graph.view,
                 {{"shaded", View::shaded},
                  {"depth", View::depth},
                  {"normal", View::normal},
                  {"steps", View::steps},
                  {"slice", View::slice}},
                 "What a pixel shows");
}

}  // namespace raygraph::cli
