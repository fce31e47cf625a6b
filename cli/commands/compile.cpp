#include "raygraph/compile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/support/claims.hpp"
#include "cli/support/depfile.hpp"
#include "cli/support/diff.hpp"
#include "cli/support/earlier_targets.hpp"
#include "cli/support/files.hpp"
#include "cli/support/graph_options.hpp"
#include "cli/support/interrupt.hpp"
#include "cli/support/problems.hpp"
#include "cli/support/watcher.hpp"
#include "raygraph/limits.hpp"

namespace raygraph::cli {
namespace {

namespace fs = std::filesystem;

struct CompileArguments {
  std::vector<std::string> graphs;
  std::string folder = ".";
  std::string depfile;
  CompileOptions options;
  bool explain = false;
  bool check = false;
  bool watch = false;
};

/// A graph as it stands, or one of its variants.
struct Source {
  std::string graph;
  std::string variant;

  [[nodiscard]] std::string label() const {
    return variant.empty() ? graph : fmt::format("{} (variant {})", graph, variant);
  }
};

/// What the graphs come to, before anything is written.
struct Outputs {
  Files files;
  Claims claims;
  std::vector<std::string> inputs;
  Problems problems;
  std::string notes;
  Watcher watcher;  ///< Has read the inputs.
};

/// False if there are problems.
bool compile_source(const Source& source, const std::string& text, const CompileArguments& arguments,
                    Outputs& outputs) {
  CompileOptions options = arguments.options;
  options.graph.variant = source.variant;
  options.graph.read_file = [&outputs](const std::string& path) {
    return outputs.watcher.read(outputs.inputs.emplace_back(path));
  };
  CompileResult result = compile_graph(source.graph, text, options);
  outputs.problems.insert(outputs.problems.end(), result.problems.begin(), result.problems.end());
  if (!result.bundle) return false;
  if (arguments.explain) {
    fmt::print("{}:\n{}{}", source.label(), result.explanation, result.explanation.ends_with('\n') ? "" : "\n");
  }

  const auto remake = [&](const std::vector<std::string>& more) {
    CompileOptions larger = options;
    larger.targets.insert(larger.targets.end(), more.begin(), more.end());
    return compile_graph(source.graph, text, larger).bundle;
  };
  for (const auto& [target, shaders] : keep_current_targets(*result.bundle, arguments.folder, remake)) {
    if (result.bundle->manifest.targets.contains(target)) continue;
    outputs.notes += fmt::format("{}: note: the {} files in {} are out of date, so the manifest leaves them out\n",
                                 source.label(), target, arguments.folder);
  }
  for (auto& [name, bytes] : result.bundle->files) {
    const fs::path path = fs::path(arguments.folder) / name;
    if (const auto clash = outputs.claims.add(path, source.label())) {
      outputs.problems.push_back({.file = source.graph, .message = *clash});
      return false;
    }
    std::error_code missing;
    if (!result.bundle->kept.contains(name) || !fs::exists(path, missing)) outputs.files[path] = std::move(bytes);
  }
  for (const std::string& note : result.notes) outputs.notes += fmt::format("{}: note: {}\n", source.label(), note);
  return true;
}

void compile_file(const std::string& graph, const CompileArguments& arguments, Outputs& outputs) {
  std::optional<std::string> text = outputs.watcher.read(graph);
  // It may be a pipe, or be cut short.
  if (!text || text->size() > max_file_bytes) text = read_input(graph, outputs.problems);
  const std::string& chosen = arguments.options.graph.variant;
  // Its variants would only repeat a graph's problems.
  if (!text || !compile_source({graph, chosen}, *text, arguments, outputs) || !chosen.empty()) return;
  for (const std::string& variant : variant_names(*text)) compile_source({graph, variant}, *text, arguments, outputs);
}

Exit print_differences(const Files& files) {
  Exit status = Exit::done;
  for (const auto& [path, bytes] : files) {
    const std::optional<std::string> found = read_file(path);
    if (found == bytes) continue;
    fmt::print("{}", found ? diff(path.string(), *found, bytes) : fmt::format("{} is missing\n", path.string()));
    status = Exit::wrong_input;
  }
  return status;
}

std::vector<std::string> all_targets(Stage stage) {
  std::vector<std::string> names = target_names(stage);
  if (stage == Stage::fragment) std::ranges::copy(engine_names(), std::back_inserter(names));
  return names;
}

Outputs compile_files(const CompileArguments& arguments) {
  Outputs outputs{.inputs = arguments.graphs};
  if (!arguments.depfile.empty()) outputs.claims.add(arguments.depfile, "--depfile");
  std::set<std::pair<fs::path, fs::path>> seen;
  for (const std::string& graph : arguments.graphs) {
    // A graph that is named twice is compiled once. A link with another name makes files of that name.
    std::error_code unknown;
    const fs::path resolved = fs::canonical(graph, unknown);
    if (unknown || seen.emplace(resolved, fs::path(graph).stem()).second) compile_file(graph, arguments, outputs);
  }
  return outputs;
}

Exit deliver(const Outputs& outputs, const CompileArguments& arguments) {
  if (!outputs.problems.empty()) return report(outputs.problems);
  fmt::print(stderr, "{}", outputs.notes);
  if (arguments.check) return print_differences(outputs.files);
  write_with_depfile(outputs.files, outputs.inputs, arguments.depfile);
  return Exit::done;
}

/// Says how a round went, and never ends the command.
void deliver_and_carry_on(const Outputs& outputs, const CompileArguments& arguments) {
  Exit status = Exit::environment;
  try {
    status = deliver(outputs, arguments);
  } catch (const Failure& failure) {
    fmt::print(stderr, "raygraph: error: {}\n", failure.what());
  }
  std::fflush(stdout);
  const std::string outcome = status == Exit::done
                                  ? fmt::format("{} files up to date in {}", outputs.files.size(), arguments.folder)
                                  : "nothing written";
  fmt::print(stderr, "{}; watching for changes\n", outcome);
}

Exit watch(const CompileArguments& arguments) {
  if (arguments.check) throw Failure(Exit::usage, "--watch cannot go with --check");
  catch_interrupts();
  while (!is_interrupted()) {
    Outputs outputs = compile_files(arguments);
    if (!outputs.problems.empty() && outputs.watcher.changes_within(Watcher::settling_time)) continue;
    deliver_and_carry_on(outputs, arguments);
    while (!is_interrupted() && !outputs.watcher.changes_within(Watcher::interval)) {
    }
  }
  return Exit::done;
}

Exit compile(const CompileArguments& arguments) {
  const std::vector<std::string> possible = all_targets(arguments.options.stage);
  for (const std::string& target : arguments.options.targets) {
    if (std::ranges::count(possible, target) > 0) continue;
    throw Failure(Exit::usage, fmt::format("{} has no such stage; these have: {}", target, fmt::join(possible, ", ")));
  }
  return arguments.watch ? watch(arguments) : deliver(compile_files(arguments), arguments);
}

}  // namespace

void add_compile_command(CommandLine& command_line) {
  const auto arguments = std::make_shared<CompileArguments>();
  Command command = command_line.add("compile", "Write shaders and a manifest for each graph and its variants",
                                     [=] { return compile(*arguments); });
  command.option("graph", arguments->graphs, "The graphs' JSON files").value_name("FILE").required();
  command.option("-t,--target", arguments->options.targets, "The targets, separated by commas")
      .value_name("TARGET")
      .comma_separated()
      .one_of(all_targets(Stage::fragment))
      .required();
  command.option("-o,--output", arguments->folder, "The folder to write to").value_name("DIR");
  command.option("--depfile", arguments->depfile, "Also write a Make rule that lists every file read")
      .value_name("FILE");
  add_graph_options(command, arguments->options.graph);
  add_stage_option(command, arguments->options.stage);
  command.choice("--lighting", arguments->options.graph.lighting,
                 {{"engine", Lighting::engine}, {"graph", Lighting::graph}}, "Whose lights shine in an engine");
  command.flag("--library", arguments->options.library, "Write the core alone, as an include for your own engine");
  command.flag("--explain", arguments->explain, "Print what the optimiser chose");
  command.flag("--watch", arguments->watch, "Compile again whenever a graph or a file that it names is saved");
  command.flag("--check", arguments->check, "Write nothing; print a diff and fail if the folder differs");
}

}  // namespace raygraph::cli
