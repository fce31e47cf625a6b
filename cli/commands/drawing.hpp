// What `render`, `eval`, `bench` and `verify` share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/support/command_line.hpp"
#include "cli/verify/subject.hpp"
#include "raygraph/device.hpp"

namespace raygraph::cli {

/// What a Shadertoy file is drawn with.
struct ToyArguments {
  ShadertoyOptions options;
  std::optional<std::array<float, 4>> mouse;
  std::optional<std::array<float, 4>> date;

  /// The usual inputs, with the mouse and the date.
  [[nodiscard]] Inputs inputs() const;
};

/// The options of a command that draws on one device.
struct DrawArguments {
  CompileOptions compile;
  std::optional<Api> api;
  double time = 0;
  ToyArguments toy;
};

inline constexpr const char* subject_help = "A graph, a Shadertoy .glsl file, or a .manifest.json that compile wrote";

/// Adds a command whose action may throw what the runtime and the functions below throw.
Command add_drawing_command(CommandLine& command_line, const std::string& name, const std::string& description,
                            const std::function<Exit()>& action);

/// `--api`, `--stage`, `--time` and the graph's options.
void add_draw_options(Command& command, DrawArguments& arguments);
/// `--common`, `--channel`, `-I`, `-D`, `--mouse` and `--date`.
void add_toy_options(Command& command, ToyArguments& arguments);
void add_size_option(Command& command, Size& size);
void add_time_option(Command& command, double& time);

/// Ends the command with these problems, if there are any.
void require_none(const Problems& problems);

std::string read_required(const std::string& file);

Subject read_subject(const std::string& file);

/// Ends the command if there are options for a Shadertoy file, and this is none.
Subject read_subject(const std::string& file, const ShadertoyOptions& toy);

/// The subject's file, and those of a compiled one.
std::vector<std::string> files_of(const Subject& subject);

/// Ends the command if the options ask for what only a graph has.
void require_options_apply(const Subject& subject, const GraphOptions& options);

/// The device of the API asked for, else the best that can load the subject. It has the stage asked for.
Device open_device(const DrawArguments& arguments, const Subject& subject);

Bundle compile_for(const Device& device, const Subject& subject, CompileOptions options);

/// The time, and the `--set` values if the subject is not a graph, which gets them as it is compiled.
Inputs inputs_for(const Subject& subject, const DrawArguments& arguments);

}  // namespace raygraph::cli
