#include "raygraph/transpile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/support/claims.hpp"
#include "cli/support/depfile.hpp"
#include "cli/support/earlier_targets.hpp"
#include "cli/support/files.hpp"
#include "cli/support/parallel.hpp"
#include "cli/support/problems.hpp"
#include "cli/support/shadertoy_options.hpp"

namespace raygraph::cli {
namespace {

namespace fs = std::filesystem;

const std::map<std::string, Stage> stages{
    {"vertex", Stage::vertex}, {"fragment", Stage::fragment}, {"compute", Stage::compute}};

struct TranspileArguments {
  std::vector<std::string> shaders;
  std::string folder = ".";
  std::string depfile;
  std::optional<Stage> stage;
  std::string entry;
  std::map<Stage, std::string> stage_entries;
  TranspileOptions options;
  ShadertoyOptions toy;  ///< Has the macros and include folders, for every language.
};

/// The stages that are drawn together, and so share a manifest.
using Job = std::vector<ShaderSource>;

bool is_shadertoy(const ShaderSource& source) {
  const auto defines = [&source](const char* pattern) { return std::regex_search(source.text, std::regex(pattern)); };
  return !source.file.ends_with(".hlsl") && !source.file.ends_with(".spv") &&
         source.text.find("mainImage") != std::string::npos && defines(R"(\bmainImage\s{0,99}\()") &&
         !defines(R"(\bvoid\s{1,99}main\s{0,99}\()");
}

/// A file is one stage, or all those that `--entry` names if its ending names none.
std::vector<ShaderSource> stages_in(const std::string& file, const std::string& text,
                                    const TranspileArguments& arguments) {
  const std::optional<Stage> stage = arguments.stage ? arguments.stage : stage_of_file(file);
  std::vector<ShaderSource> sources;
  for (const auto& [named, entry] : arguments.stage_entries) {
    if (!stage || stage == named) sources.push_back({file, text, named, entry});
  }
  if (sources.empty()) sources.push_back({file, text, stage, arguments.entry});
  return sources;
}

bool are_pair(const ShaderSource& first, const ShaderSource& second) {
  return std::set{first.stage, second.stage} == std::set<std::optional<Stage>>{Stage::vertex, Stage::fragment} &&
         fs::absolute(first.file).lexically_normal().parent_path() ==
             fs::absolute(second.file).lexically_normal().parent_path();
}

std::vector<Job> read_jobs(const TranspileArguments& arguments, Problems& problems) {
  std::vector<Job> jobs;
  std::map<std::string, std::size_t> by_name;
  std::set<fs::path> seen;
  for (const std::string& file : arguments.shaders) {
    if (!seen.insert(fs::absolute(file).lexically_normal()).second) continue;
    const std::optional<std::string> text = read_input(file, problems);
    if (!text) continue;
    for (ShaderSource& source : stages_in(file, *text, arguments)) {
      const auto [named, is_new] = by_name.try_emplace(shader_name(file), jobs.size());
      if (!is_new && jobs[named->second].size() == 1 && are_pair(jobs[named->second].front(), source)) {
        jobs[named->second].push_back(std::move(source));
      } else {
        jobs.push_back({std::move(source)});
      }
    }
  }
  return jobs;
}

TranspileResult run_shadertoy(const ShaderSource& source, const TranspileOptions& chosen,
                              const TranspileArguments& arguments) {
  TranspileResult result;
  CompileOptions options{.targets = chosen.targets, .stage = arguments.stage.value_or(Stage::fragment)};
  options.graph.read_file = [&result](const std::string& path) {
    std::optional<std::string> bytes = read_named_file(path);
    if (bytes) result.files_read.push_back(path);
    return bytes;
  };
  CompileResult compiled = compile_shadertoy(source.file, source.text, options, arguments.toy);
  result.bundle = std::move(compiled.bundle);
  result.problems = std::move(compiled.problems);
  const auto settings = [](const TranspileOptions& of) {
    return std::tuple(of.glsl_version, of.essl_version, of.shader_model, of.msl_version, of.convention);
  };
  if (settings(chosen) != settings({})) {
    result.problems.push_back(
        {.file = source.file, .message = "a Shadertoy file takes no version option and no --written-for"});
  }
  return result;
}

TranspileResult run_job(const Job& job, const TranspileOptions& options, const TranspileArguments& arguments) {
  const bool is_toy = job.size() == 1 && is_shadertoy(job.front());
  return is_toy ? run_shadertoy(job.front(), options, arguments) : transpile(job, options);
}

TranspileResult run_into_folder(const Job& job, const TranspileOptions& options, const TranspileArguments& arguments) {
  TranspileResult result = run_job(job, options, arguments);
  if (!result.bundle) return result;
  const auto remake = [&](const std::vector<std::string>& more) {
    TranspileOptions larger = options;
    larger.targets.insert(larger.targets.end(), more.begin(), more.end());
    return run_job(job, larger, arguments).bundle;
  };
  std::vector<std::string> left_out;
  for (const auto& [target, shaders] : keep_current_targets(*result.bundle, arguments.folder, remake)) {
    for (const Shader& shader : shaders) {
      std::error_code missing;
      if (!result.bundle->files.contains(shader.file) && fs::exists(fs::path(arguments.folder) / shader.file, missing))
        left_out.push_back(shader.file);
    }
  }
  if (!left_out.empty()) {
    result.notes.push_back(
        fmt::format("{}: note: the manifest leaves out {}, which came from other sources or options; transpile them "
                    "together to list all",
                    job.front().file, fmt::join(left_out, ", ")));
  }
  return result;
}

std::vector<TranspileResult> run_all(const std::vector<Job>& jobs, const TranspileArguments& arguments) {
  TranspileOptions options = arguments.options;
  options.read_file = read_named_file;
  options.include_folders = arguments.toy.include_folders;
  for (const std::string& define : arguments.toy.defines) {
    const std::size_t equals = define.find('=');
    options.defines.emplace_back(define.substr(0, equals),
                                 equals == std::string::npos ? "1" : define.substr(equals + 1));
  }
  std::vector<TranspileResult> results(jobs.size());
  std::vector<std::function<void()>> work;
  work.reserve(jobs.size());
  for (std::size_t i = 0; i < jobs.size(); ++i)
    work.emplace_back([&, i] { results[i] = run_into_folder(jobs[i], options, arguments); });
  run_in_parallel(work);
  return results;
}

Exit transpile_files(const TranspileArguments& arguments) {
  Problems problems;
  const std::vector<Job> jobs = read_jobs(arguments, problems);
  std::vector<TranspileResult> results = run_all(jobs, arguments);
  std::vector<std::string> inputs = arguments.shaders;
  Files files;
  Claims claims;
  if (!arguments.depfile.empty()) claims.add(arguments.depfile, "--depfile");
  std::string notes;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    TranspileResult& result = results[i];
    std::ranges::copy(result.problems, std::back_inserter(problems));
    for (const std::string& file : result.files_read) {
      if (std::ranges::count(inputs, file) == 0) inputs.push_back(file);
    }
    for (const std::string& note : result.notes) notes += note + '\n';
    if (!result.bundle) continue;
    const std::string& source = jobs[i].front().file;
    for (auto& [name, bytes] : result.bundle->files) {
      const fs::path path = fs::path(arguments.folder) / name;
      if (const auto clash = claims.add(path, source)) {
        problems.push_back({.file = source, .message = *clash});
        break;
      }
      files[path] = std::move(bytes);
    }
  }
  if (!problems.empty()) return report(problems);
  write_with_depfile(files, inputs, arguments.depfile);
  fmt::print(stderr, "{}", notes);
  return Exit::done;
}

void add_entry(const std::string& text, TranspileArguments& arguments) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    arguments.entry = text;
  } else if (const auto stage = stages.find(text.substr(0, equals)); stage != stages.end()) {
    arguments.stage_entries[stage->second] = text.substr(equals + 1);
  } else {
    throw Failure(Exit::usage, "--entry takes NAME, or vertex=NAME, fragment=NAME or compute=NAME");
  }
}

/// Words such as `330` or `5.1`, each of which stands for its digits.
std::map<std::string, int> versions(const std::vector<std::string>& words) {
  std::map<std::string, int> meanings;
  for (const std::string& word : words) {
    std::string digits = word;
    std::erase(digits, '.');
    meanings[word] = std::stoi(digits);
  }
  return meanings;
}

}  // namespace

void add_transpile_command(CommandLine& command_line) {
  const auto arguments = std::make_shared<TranspileArguments>();
  TranspileOptions& options = arguments->options;
  Command command =
      command_line.add("transpile", "Translate GLSL, HLSL, SPIR-V or Shadertoy shaders to other languages",
                       [=] { return transpile_files(*arguments); });
  command.option("shader", arguments->shaders, "The shaders. NAME.vert and NAME.frag are linked")
      .value_name("FILE")
      .required();
  command.option("-t,--target", options.targets, "The targets, separated by commas")
      .value_name("TARGET")
      .comma_separated()
      .one_of(transpile_target_names())
      .required();
  command.option("-o,--output", arguments->folder, "The folder to write to").value_name("DIR");
  add_shadertoy_preprocessor_options(command, arguments->toy);
  command.choice("--stage", arguments->stage, {stages.begin(), stages.end()}, "In place of what the ending says");
  command
      .parsed(
          "--entry", [=](const std::string& text) { add_entry(text, *arguments); },
          "The entry point, in place of main. Repeat it as STAGE=NAME for a file with two")
      .value_name("NAME");
  command.choice("--written-for", options.convention,
                 {{"opengl", Convention::opengl},
                  {"vulkan", Convention::vulkan},
                  {"direct3d", Convention::direct3d},
                  {"target", Convention::target}},
                 "Whose pixel origin and clip space the shaders assume; by default from their style");
  command.choice("--glsl-version", options.glsl_version,
                 versions({"330", "400", "410", "420", "430", "440", "450", "460"}),
                 "By default the first of 330, 430 and 460 that will do");
  command.choice("--essl-version", options.essl_version, versions({"300", "310", "320"}), "By default 300");
  command.choice("--shader-model,--hlsl-version", options.shader_model, versions({"5.0", "5.1", "6.0", "6.2"}),
                 "By default 5.0");
  command.choice("--msl-version", options.msl_version, versions({"1.2", "2.0", "2.1", "2.2", "2.3", "2.4", "3.0"}),
                 "By default 2.0");
  add_shadertoy_options(command, arguments->toy);
  command.option("--depfile", arguments->depfile, "Also write a Make rule that lists every file read")
      .value_name("FILE");
}

}  // namespace raygraph::cli
