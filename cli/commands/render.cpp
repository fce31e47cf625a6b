#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/drawing.hpp"
#include "cli/commands/numbers.hpp"
#include "cli/commands/sequence.hpp"
#include "cli/support/files.hpp"
#include "cli/support/graph_options.hpp"
#include "cli/support/progress.hpp"
#include "raygraph/accumulator.hpp"

namespace raygraph::cli {
namespace {

constexpr int most_frames = 65536;
constexpr int usual_turntable = 120;

struct RenderArguments : DrawArguments {
  std::string file;
  std::string output;
  Size size{640, 360};
  int frames = 1;
  double fps = 60;
  std::optional<int> sequence;
  bool turntable = false;

  [[nodiscard]] bool needs_frame_program() const { return frames > 1 || turntable; }
};

template <typename Count>
void add_count_option(Command& command, const std::string& name, Count& count, const std::string& help) {
  const auto parse = [name, &count](const std::string& text) {
    count = parse_number<int>(text).value_or(0);
    if (count >= 1 && count <= most_frames) return;
    throw Failure(Exit::usage,
                  fmt::format(R"({} takes a whole number from 1 to {}, not "{}")", name, most_frames, text));
  };
  command.parsed(name, parse, help).value_name("N");
}

void add_frame_options(Command& command, RenderArguments& arguments) {
  const auto parse_fps = [&arguments](const std::string& text) {
    arguments.fps = parse_number<double>(text).value_or(-1);
    if (arguments.fps == 0 || arguments.fps >= 0.001) return;
    throw Failure(Exit::usage, fmt::format(R"(--fps takes 0, or frames a second from 0.001 up, not "{}")", text));
  };
  add_count_option(command, "--frames", arguments.frames,
                   "Blend this many frames into a picture, to smooth edges and noise; by default 1");
  add_count_option(command, "--sequence", arguments.sequence, "Write this many numbered pictures, from --time on");
  command.flag(
      "--turntable", arguments.turntable,
      fmt::format("Go once round the camera's target, in {} pictures unless --sequence is given", usual_turntable));
  command
      .parsed("--fps", parse_fps,
              "Pictures a second in a sequence, else the rate at which --frames lead up to --time; by default 60. 0 "
              "holds the time")
      .value_name("RATE");
}

Picture draw(Renderer& renderer, const RenderArguments& arguments, const Inputs& inputs, double fps,
             ProgressBar& progress) {
  const auto advance = [&progress] { progress.advance(); };
  if (arguments.needs_frame_program())
    return draw_accumulated(renderer, arguments.size, inputs, arguments.frames, fps, advance);
  Picture picture = renderer.draw(arguments.size, inputs);
  advance();
  return picture;
}

void write_sequence(Renderer& renderer, const RenderArguments& arguments, const Inputs& first,
                    const std::vector<std::string>& sources) {
  const int count = arguments.sequence.value_or(usual_turntable);
  ProgressBar progress(std::int64_t{count} * arguments.frames);
  for (int number = 0; number < count; ++number) {
    Inputs inputs = first;
    if (arguments.fps > 0) inputs.time += number / arguments.fps;
    if (arguments.turntable) inputs.camera = turned(renderer.own_camera(inputs), static_cast<double>(number) / count);
    const Picture picture = draw(renderer, arguments, inputs, 0, progress);
    write_files({{numbered_path(arguments.output, number, count), encode_png(picture)}}, sources);
  }
}

Exit render(const RenderArguments& arguments) {
  const Subject subject = read_subject(arguments.file, arguments.toy.options);
  require_options_apply(subject, arguments.compile.graph);
  std::vector<std::string> sources = files_of(subject);
  CompileOptions options = arguments.compile;
  if (arguments.needs_frame_program()) {
    if (subject.kind != Subject::Kind::graph) {
      throw Failure(Exit::usage, fmt::format("{} needs a graph", arguments.turntable ? "--turntable" : "--frames"));
    }
    options.program = Program::frame;
  }
  record_named_files(options.graph, sources);
  const Device device = open_device(arguments, subject);
  Renderer renderer = device.load(compile_for(device, subject, options), options.stage);
  Inputs moment = inputs_for(subject, arguments);
  if (arguments.fps > 0) moment.frame_rate = arguments.fps;
  if (arguments.sequence || arguments.turntable) {
    write_sequence(renderer, arguments, moment, sources);
  } else {
    ProgressBar progress(arguments.frames);
    write_files({{arguments.output, encode_png(draw(renderer, arguments, moment, arguments.fps, progress))}}, sources);
  }
  return Exit::done;
}

}  // namespace

void add_render_command(CommandLine& command_line) {
  const auto arguments = std::make_shared<RenderArguments>();
  Command command =
      add_drawing_command(command_line, "render", "Draw a picture, a sequence or a turntable to PNG files",
                          [=] { return render(*arguments); });
  command.option("file", arguments->file, subject_help).value_name("FILE").required();
  command.option("-o,--output", arguments->output, "The file to write; in a sequence, #### stands for the number")
      .value_name("PNG")
      .required();
  add_size_option(command, arguments->size);
  add_draw_options(command, *arguments);
  add_toy_options(command, arguments->toy);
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
