#include "cli/commands/drawing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <regex>

#include "cli/commands/numbers.hpp"
#include "cli/support/files.hpp"
#include "cli/support/graph_options.hpp"
#include "cli/support/problems.hpp"
#include "cli/support/shadertoy_options.hpp"

namespace raygraph::cli {
namespace {

struct InputProblems : std::exception {
  explicit InputProblems(Problems all) : problems(std::move(all)) {}

  Problems problems;
};

Size parse_size(const std::string& text) {
  const std::size_t cross = text.find('x');
  const auto side = [](std::string_view digits) { return parse_number<int>(digits).value_or(0); };
  const Size size =
      cross == std::string::npos ? Size{} : Size{side(text.substr(0, cross)), side(text.substr(cross + 1))};
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_picture_side) {
    throw Failure(Exit::usage,
                  fmt::format(R"(--size takes WIDTHxHEIGHT, each from 1 to {}, not "{}")", max_picture_side, text));
  }
  return size;
}

std::array<float, 4> parse_mouse(const std::string& text) {
  const std::vector<float> n = parse_floats(text, ",").value_or(std::vector<float>());
  if (n.size() == 2) return {n[0], n[1], n[0], -n[1]};
  if (n.size() == 4) return {n[0], n[1], n[2], n[3]};
  throw Failure(Exit::usage, fmt::format(R"(--mouse takes X,Y or X,Y,Z,W, not "{}")", text));
}

std::array<float, 4> parse_date(const std::string& text) {
  static const std::regex form(R"((\d{4})-(\d\d)-(\d\d)(?:[T ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?)?)");
  std::smatch parts;
  const auto part = [&parts](int i) { return parse_number<int>(parts.str(i)).value_or(0); };
  if (!std::regex_match(text, parts, form) || !(std::chrono::year(part(1)) / part(2) / part(3)).ok()) {
    throw Failure(Exit::usage, fmt::format(R"(--date takes YYYY-MM-DD or YYYY-MM-DDTHH:MM:SS, not "{}")", text));
  }
  return {static_cast<float>(part(1)), static_cast<float>(part(2) - 1), static_cast<float>(part(3)),
          static_cast<float>((part(4) * 60 + part(5)) * 60 + part(6))};
}

Device open_best_for(const Subject& subject) {
  if (subject.kind != Subject::Kind::compiled) return Device::open_best();
  std::vector apis = {Api::vulkan, Api::gl, Api::gles};
  std::erase_if(apis, [&](Api api) { return !subject.bundle.manifest.targets.contains(std::string(target_of(api))); });
  if (apis.empty()) throw BundleError(subject.file + " has none of the targets spirv, glsl and essl");
  return Device::open_best(apis);
}

}  // namespace

Inputs ToyArguments::inputs() const {
  const Inputs usual;
  return {.mouse = mouse.value_or(usual.mouse), .date = date.value_or(usual.date)};
}

void add_toy_options(Command& command, ToyArguments& arguments) {
  add_shadertoy_options(command, arguments.options);
  add_shadertoy_preprocessor_options(command, arguments.options);
  const auto set_mouse = [&arguments](const std::string& text) { arguments.mouse = parse_mouse(text); };
  const auto set_date = [&arguments](const std::string& text) { arguments.date = parse_date(text); };
  command.parsed("--mouse", set_mouse, "Shadertoy's iMouse: held at this pixel, or all four numbers").value_name("X,Y");
  command.parsed("--date", set_date, "Shadertoy's iDate at time 0, such as 2024-03-01T12:30:00").value_name("DATE");
}

Command add_drawing_command(CommandLine& command_line, const std::string& name, const std::string& description,
                            const std::function<Exit()>& action) {
  return command_line.add(name, description, [action] {
    try {
      return action();
    } catch (const InputProblems& error) {
      return report(error.problems);
    } catch (const BundleError& error) {
      throw Failure(Exit::wrong_input, error.what());
    } catch (const DeviceError& error) {
      throw Failure(Exit::environment, error.what());
    }
  });
}

void add_draw_options(Command& command, DrawArguments& arguments) {
  command.choice("--api", arguments.api, {{"vulkan", Api::vulkan}, {"gl", Api::gl}, {"gles", Api::gles}},
                 "By default, the first of vulkan and gl that has a GPU");
  add_stage_option(command, arguments.compile.stage);
  add_time_option(command, arguments.time);
  add_graph_options(command, arguments.compile.graph);
}

void add_size_option(Command& command, Size& size) {
  const auto parse = [&size](const std::string& text) { size = parse_size(text); };
  command.parsed("--size", parse, fmt::format("In pixels; by default {}x{}", size.width, size.height))
      .value_name("WxH");
}

void add_time_option(Command& command, double& time) {
  const auto parse = [&time](const std::string& text) {
    const std::optional<double> seconds = parse_number<double>(text);
    if (!seconds) throw Failure(Exit::usage, fmt::format(R"(--time takes a number of seconds, not "{}")", text));
    time = *seconds;
  };
  command.parsed("--time", parse, "The scene's time; by default 0").value_name("SECONDS");
}

void require_none(const Problems& problems) {
  if (!problems.empty()) throw InputProblems(problems);
}

std::string read_required(const std::string& file) {
  Problems problems;
  std::optional<std::string> bytes = read_input(file, problems);
  if (!bytes) throw InputProblems(problems);
  return std::move(*bytes);
}

Subject read_subject(const std::string& file) {
  const Subject::Kind kind = subject_kind(file);
  if (kind == Subject::Kind::compiled) return {kind, file, {}, load_bundle(file)};
  return {kind, file, read_required(file)};
}

Subject read_subject(const std::string& file, const ShadertoyOptions& toy) {
  Subject subject = read_subject(file);
  const bool has_channel = std::ranges::any_of(toy.channels, [](const Channel& one) { return !one.file.empty(); });
  if (subject.kind != Subject::Kind::shadertoy &&
      (has_channel || !toy.common.empty() || !toy.defines.empty() || !toy.include_folders.empty())) {
    throw Failure(Exit::usage, "--channel, --common, -I and -D need a Shadertoy file");
  }
  subject.toy = toy;
  return subject;
}

std::vector<std::string> files_of(const Subject& subject) {
  std::vector<std::string> files = {subject.file};
  for (const auto& [name, bytes] : subject.bundle.files) {
    files.push_back(std::filesystem::path(subject.file).replace_filename(name).string());
  }
  return files;
}

void require_options_apply(const Subject& subject, const GraphOptions& options) {
  if (subject.kind == Subject::Kind::graph) return;
  if (options.view != View::shaded) throw Failure(Exit::usage, "--view needs a graph");
  if (!options.variant.empty()) throw Failure(Exit::usage, "--variant needs a graph");
}

Device open_device(const DrawArguments& arguments, const Subject& subject) {
  Device device = arguments.api ? Device::open(*arguments.api) : open_best_for(subject);
  if (device.info().api == Api::gles && arguments.compile.stage == Stage::compute) {
    throw Failure(Exit::usage, "OpenGL ES 3.0 has no compute stage");
  }
  return device;
}

Bundle compile_for(const Device& device, const Subject& subject, CompileOptions options) {
  options.targets = {std::string(target_of(device.info().api))};
  CompileResult result = compile(subject, options);
  if (!result.bundle) throw InputProblems(result.problems);
  return std::move(*result.bundle);
}

Inputs inputs_for(const Subject& subject, const DrawArguments& arguments) {
  Inputs inputs = arguments.toy.inputs();
  inputs.time = arguments.time;
  if (subject.kind == Subject::Kind::graph) return inputs;
  for (const auto& [name, text] : arguments.compile.graph.defaults) {
    std::optional<std::vector<float>> numbers = parse_floats(text, " ,[]");
    if (!numbers) throw BundleError(fmt::format(R"(--set takes only numbers for {}, not "{}")", subject.file, text));
    inputs.parameters[name] = std::move(*numbers);
  }
  return inputs;
}

}  // namespace raygraph::cli
