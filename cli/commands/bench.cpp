#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "cli/commands/bench_saves.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/drawing.hpp"
#include "cli/commands/figures.hpp"
#include "raygraph/timing.hpp"

namespace raygraph::cli {
namespace {

struct BenchArguments : DrawArguments {
  std::vector<std::string> files;
  std::string reference;
  Size size{1920, 1080};
  bool against_plain = false;
  bool keep_cache = false;
  bool json = false;
  bool watch = false;
};

/// One shader in the comparison.
struct Contender {
  std::string file;
  std::optional<bool> optimize;  ///< Only for a graph.
  Renderer renderer;
  Inputs inputs;
  double compile_ms = 0;
  double first_frame_ms = 0;
  FrameTime frame;
  std::optional<Difference> difference;

  [[nodiscard]] std::string label() const { return optimize.value_or(true) ? file : file + " (unoptimised)"; }
};

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

Contender prepare(const Device& device, const Subject& subject, const DrawArguments& arguments, Size size) {
  const Clock::time_point compile_start = Clock::now();
  const Bundle bundle = compile_for(device, subject, arguments.compile);
  const double compile_ms = subject.kind == Subject::Kind::compiled ? 0 : milliseconds_since(compile_start);
  const Inputs inputs = inputs_for(subject, arguments);

  const Clock::time_point load_start = Clock::now();
  Contender contender{subject.file, {}, device.load(bundle, arguments.compile.stage), inputs, compile_ms};
  contender.renderer.time_frame(size, inputs);
  contender.first_frame_ms = milliseconds_since(load_start);
  // This throws if loops were cut short, which would make a shader look fast.
  contender.renderer.last_picture();
  if (subject.kind == Subject::Kind::graph) contender.optimize = arguments.compile.graph.optimize;
  return contender;
}

std::vector<Contender> prepare_all(const Device& device, const std::vector<Subject>& subjects,
                                   const BenchArguments& arguments) {
  const auto has_parameters = [](const Subject& subject) { return subject.kind != Subject::Kind::shadertoy; };
  std::vector<Contender> contenders;
  for (const Subject& subject : subjects) {
    DrawArguments own = static_cast<const DrawArguments&>(arguments);
    GraphOptions& graph = own.compile.graph;
    if (!has_parameters(subject) && std::ranges::any_of(subjects, has_parameters)) graph.defaults.clear();
    contenders.push_back(prepare(device, subject, own, arguments.size));
    if (arguments.against_plain && subject.kind == Subject::Kind::graph && graph.optimize) {
      graph.optimize = false;
      contenders.push_back(prepare(device, subject, own, arguments.size));
    }
  }
  return contenders;
}

void time_frames(std::vector<Contender>& contenders, Size size, bool warm_up) {
  std::vector<FrameTimer> timers;
  timers.reserve(contenders.size());
  for (Contender& contender : contenders) {
    timers.emplace_back([&contender, size] { return contender.renderer.time_frame(size, contender.inputs); });
  }
  const std::vector<FrameTime> times = time_side_by_side(timers, warm_up);
  for (std::size_t i = 0; i < times.size(); ++i) contenders[i].frame = times[i];
}

std::optional<Picture> read_reference(const std::string& file) {
  if (file.empty()) return std::nullopt;
  std::optional<Picture> picture = decode_png(read_required(file));
  if (!picture) throw Failure(Exit::wrong_input, file + " is not a PNG file");
  return picture;
}

std::string_view stage_word(Stage stage) { return stage == Stage::compute ? "compute" : "fragment"; }

Json results_json(const std::vector<Contender>& contenders, const DeviceInfo& device, const BenchArguments& arguments) {
  Json list = Json::array();
  for (const Contender& contender : contenders) {
    Json result = {{"file", contender.file},
                   {"device", device.name},
                   {"gpu", device.is_gpu},
                   {"api", api_word(device.api)},
                   {"stage", stage_word(arguments.compile.stage)},
                   {"width", arguments.size.width},
                   {"height", arguments.size.height},
                   {"frame_ms", contender.frame.median_ms},
                   {"frames", contender.frame.frames},
                   {"compile_ms", contender.compile_ms},
                   {"first_frame_ms", contender.first_frame_ms}};
    if (contender.optimize) result["optimize"] = *contender.optimize;
    if (contender.difference) result["difference"] = difference_json(*contender.difference);
    list.push_back(std::move(result));
  }
  return arguments.files.size() == 1 && !arguments.against_plain ? list.front() : list;
}

void print_table(const std::vector<Contender>& contenders, const DeviceInfo& device, const BenchArguments& arguments) {
  fmt::print("{}, {}, {} stage, {}x{}\n", device.name, api_name(device.api), stage_word(arguments.compile.stage),
             arguments.size.width, arguments.size.height);
  if (!device.is_gpu) fmt::print("This is a software driver: its times say little about a GPU's.\n");
  fmt::print("{:>10} {:>8} {:>7} {:>11} {:>15}{}  file\n", "frame ms", "ratio", "frames", "compile ms",
             "first frame ms", arguments.reference.empty() ? "" : difference_headings());
  for (const Contender& contender : contenders) {
    fmt::print("{:10.4f} {:7.2f}x {:7} {:11.1f} {:15.1f}{}  {}\n", contender.frame.median_ms,
               contender.frame.median_ms / contenders.front().frame.median_ms, contender.frame.frames,
               contender.compile_ms, contender.first_frame_ms,
               contender.difference ? difference_columns(*contender.difference) : "", contender.label());
  }
}

Exit bench(const BenchArguments& arguments) {
  std::vector<Subject> subjects(arguments.files.size());
  const auto is_toy = [](const std::string& file) { return subject_kind(file) == Subject::Kind::shadertoy; };
  const bool has_toy = std::ranges::any_of(arguments.files, is_toy);
  std::ranges::transform(arguments.files, subjects.begin(), [&](const std::string& file) {
    return has_toy && !is_toy(file) ? read_subject(file) : read_subject(file, arguments.toy.options);
  });
  // The other files are what the graphs are compared with.
  if (std::ranges::count(subjects, Subject::Kind::graph, &Subject::kind) == 0) {
    require_options_apply(subjects.front(), arguments.compile.graph);
  }
  const std::optional<Picture> reference = read_reference(arguments.reference);

  if (!arguments.keep_cache) disable_driver_shader_caches();
  if (arguments.watch) {
    if (subjects.size() != 1 || subjects.front().kind != Subject::Kind::graph || arguments.against_plain || reference) {
      throw Failure(Exit::usage, "--watch takes one graph, and compares nothing");
    }
    return bench_saves(subjects.front().file, arguments, arguments.size);
  }
  const Device device = open_device(arguments, subjects.front());
  std::vector<Contender> contenders = prepare_all(device, subjects, arguments);
  time_frames(contenders, arguments.size, device.info().is_gpu);
  if (reference) {
    for (Contender& contender : contenders) {
      contender.difference = compare(*reference, contender.renderer.draw(reference->size, contender.inputs));
    }
  }

  if (arguments.json) {
    print_json(results_json(contenders, device.info(), arguments));
  } else {
    print_table(contenders, device.info(), arguments);
  }
  return Exit::done;
}

}  // namespace

void add_bench_command(CommandLine& command_line) {
  const auto arguments = std::make_shared<BenchArguments>();
  Command command = add_drawing_command(command_line, "bench", "Time the frames of one shader, or several side by side",
                                        [=] { return bench(*arguments); });
  command.option("file", arguments->files, subject_help).value_name("FILE").required();
  add_size_option(command, arguments->size);
  add_draw_options(command, *arguments);
  add_toy_options(command, arguments->toy);
  command.flag("--against-plain", arguments->against_plain, "Also time each graph with --optimize off");
  command.option("--reference", arguments->reference, "Also compare each shader's picture with this one")
      .value_name("PNG");
  command.flag("--keep-cache", arguments->keep_cache, "Let the driver use its shader cache on disk");
  command.flag("--watch", arguments->watch,
               "Draw the graph after every save, and print a line of JSON for each picture");
  command.flag("--json", arguments->json, "Print a JSON object, or a list of them for a comparison");
}

}  // namespace raygraph::cli
