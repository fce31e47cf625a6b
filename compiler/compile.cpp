#include "raygraph/compile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "compiler/check/graph.hpp"
#include "compiler/check/variants.hpp"
#include "compiler/emit/core.hpp"
#include "compiler/engines/compile_engine.hpp"
#include "compiler/shadertoy/front_end.hpp"
#include "compiler/spirv/front_end.hpp"
#include "compiler/targets/target.hpp"
#include "compiler/targets/wrapper.hpp"

namespace raygraph {
namespace {

using Targets = std::vector<const Target*>;

constexpr std::array<std::pair<std::string_view, Language>, 4> library_languages = {
    {{"glsl", Language::glsl}, {"essl", Language::essl}, {"hlsl", Language::hlsl}, {"msl", Language::msl}}};

Problem file_problem(std::string_view file, std::string message) {
  return {.file = std::string(file), .message = std::move(message)};
}

std::string bundle_name(std::string_view file, const std::string& variant = {}) {
  const std::string stem = std::filesystem::path(file).stem().string();
  return (stem.empty() ? "shader" : stem) + (variant.empty() ? "" : "." + variant_file_name(variant));
}

/// The chosen targets, each once. `hosted_allowed` says whether the program is a graph's picture.
Targets choose_targets(std::string_view file, const CompileOptions& options, bool hosted_allowed, Problems& problems) {
  Targets chosen;
  std::vector<std::string_view> possible;
  for (const Target* target : all_targets()) {
    if (options.stage == Stage::vertex || target->ending(options.stage).empty()) continue;
    if (target->hosted && !hosted_allowed) continue;
    possible.push_back(target->name);
    if (std::ranges::count(options.targets, target->name) > 0) chosen.push_back(target);
  }
  const std::string choices = fmt::format("the targets for this program and stage are: {}", fmt::join(possible, ", "));
  for (const std::string& name : options.targets) {
    if (std::ranges::count(possible, name) > 0) continue;
    problems.push_back(file_problem(file, fmt::format("cannot compile to \"{}\"; {}", name, choices)));
  }
  if (options.targets.empty()) problems.push_back(file_problem(file, "no target is named; " + choices));
  return chosen;
}

/// Adds what the targets make of glslang's result to the bundle.
Problems translate(std::string_view file, Wrapped& wrapped, SpirvResult compiled, const Targets& targets, Stage stage) {
  if (!compiled.problems.empty()) return std::move(compiled.problems);
  try {
    add_targets(wrapped.bundle, targets, compiled.module, stage, wrapped.comments);
  } catch (const std::runtime_error& error) {
    return {file_problem(file, fmt::format("a target cannot express this shader: {}", error.what()))};
  }
  return {};
}

CompileResult finish(Bundle bundle, Problems problems, std::string explanation = {}) {
  if (!problems.empty()) return {.problems = std::move(problems)};
  bundle.files[manifest_file_name(bundle.manifest.name)] = to_json(bundle.manifest);
  return {std::move(bundle), {}, std::move(explanation)};
}

CompileResult compile_core(std::string_view file, const Core& core, const Targets& targets,
                           const CompileOptions& options) {
  Wrapped wrapped = wrap_core(bundle_name(file, options.graph.variant), core, options.stage, options.program);
  Problems problems =
      translate(file, wrapped, glsl_to_spirv(file, wrapped.glsl, options.stage), targets, options.stage);
  for (Problem& problem : problems) {
    // The line is one of the generated GLSL, which the user never sees.
    if (std::exchange(problem.line, 0) != 0)
      problem.message.insert(0, "a bug in raygraph: its GLSL does not compile: ");
  }
  return finish(std::move(wrapped.bundle), std::move(problems), core.explanation);
}

/// ESSL 3.00 is the narrowest of the targets' languages, but the core's own GLSL reserves further words.
GlslCheck glsl_check(Stage stage) {
  return [stage](const std::string& functions) {
    const std::string rest = "#line 1\n" + functions + "\nvoid main() {}\n";
    Problems problems = validate_glsl({}, "#version 300 es\nprecision highp float;\n" + rest, Stage::fragment);
    return problems.empty() ? glsl_to_spirv({}, glsl_preamble(stage) + rest, stage).problems : problems;
  };
}

/// Adds the targets of a second compilation of the same graph.
CompileResult merge(CompileResult first, CompileResult second) {
  if (!first.bundle) return first;
  if (!second.bundle) return second;
  first.bundle->files.merge(second.bundle->files);
  first.bundle->manifest.targets.merge(second.bundle->manifest.targets);
  first.bundle->kept.merge(second.bundle->kept);
  first.notes.insert(first.notes.end(), second.notes.begin(), second.notes.end());
  first.bundle->files[manifest_file_name(first.bundle->manifest.name)] = to_json(first.bundle->manifest);
  return first;
}

using EngineJobs = std::map<Axes, std::vector<EngineJob>>;

/// Takes the targets that wrap an engine's core out of `options`.
EngineJobs take_engine_jobs(CompileOptions& options) {
  EngineJobs jobs;
  if (options.stage != Stage::fragment || options.program != Program::picture) return jobs;
  for (const Engine* engine : all_engines()) {
    if (std::erase(options.targets, engine->name) > 0)
      jobs[engine->axes].push_back({std::string(engine->name), engine->write});
  }
  for (const auto& [target, language] : library_languages) {
    if (!options.library || std::erase(options.targets, target) == 0) continue;
    const auto write = [chosen = language](const EngineGraph& graph) { return write_library(graph, chosen); };
    jobs[Axes::graph].push_back({fmt::format("{}-library", target), write, false});
  }
  return jobs;
}

CompileResult compile_for_engines(std::string_view file, std::string_view text, GraphOptions options, Axes axes,
                                  const std::vector<EngineJob>& jobs) {
  options.engine = axes;
  const CoreResult built =
      build_core(file, text, options, glsl_check(Stage::fragment), std::ranges::any_of(jobs, &EngineJob::needs_cage));
  if (!built.core) return {.problems = built.problems};
  CompileResult result = compile_engines(file, bundle_name(file, options.variant), *built.core, options, jobs);
  if (result.bundle)
    result.bundle->files[manifest_file_name(result.bundle->manifest.name)] = to_json(result.bundle->manifest);
  return result;
}

CompileResult compile_pictures(std::string_view file, std::string_view text, const CompileOptions& options) {
  Problems problems;
  Targets targets = choose_targets(file, options, options.program == Program::picture, problems);
  if (!problems.empty()) return {.problems = std::move(problems)};

  GraphOptions graph = options.graph;
  const bool is_hosted = std::ranges::all_of(targets, &Target::hosted);
  graph.self_contained |= is_hosted;
  graph.plain_images |= is_hosted;
  graph.free_camera = options.program == Program::frame;
  CoreResult built = build_core(file, text, graph, glsl_check(options.stage));
  if (!built.core) return {.problems = std::move(built.problems)};
  const auto is_plain = [](const Core::Image& image) { return !image.is_3d && !image.is_filtered; };
  const bool suits_hosts = built.core->data.empty() && std::ranges::all_of(built.core->images, is_plain);
  if (suits_hosts || std::ranges::none_of(targets, &Target::hosted)) {
    return compile_core(file, *built.core, targets, options);
  }

  CompileOptions hosted = options;
  hosted.targets.clear();
  for (const Target* target : targets) {
    if (target->hosted) hosted.targets.emplace_back(target->name);
  }
  std::erase_if(targets, [](const Target* target) { return target->hosted; });
  return merge(compile_core(file, *built.core, targets, options), compile_pictures(file, text, hosted));
}

}  // namespace

std::vector<std::string> target_names(Stage stage) {
  std::vector<std::string> names;
  for (const Target* target : all_targets()) {
    if (!target->ending(stage).empty()) names.emplace_back(target->name);
  }
  return names;
}

std::vector<std::string> engine_names() {
  std::vector<std::string> names(all_engines().size());
  std::ranges::transform(all_engines(), names.begin(), &Engine::name);
  return names;
}

std::vector<std::string> variant_names(std::string_view text) {
  Reporter ignored;
  const std::optional<Json> root = parse_json(text, ignored);
  return root ? variants_of(*root) : std::vector<std::string>();
}

Problems check_graph(std::string_view file, std::string_view text, const GraphOptions& options) {
  const Reading reading = {file, glsl_check(Stage::fragment), true};
  Reporter reporter;
  read_graph(text, options, reporter, reading);
  GraphOptions varied = options;
  for (const std::string& name : variant_names(text)) {
    varied.variant = name;
    reporter.set_ending(fmt::format(" (in the variant {})", quote(name)));
    read_graph(text, varied, reporter, reading);
  }
  return reporter.locate(file, text);
}

CompileResult compile_graph(std::string_view file, std::string_view text, const CompileOptions& options) {
  CompileOptions rest = options;
  const EngineJobs jobs = take_engine_jobs(rest);
  if (options.library && !rest.targets.empty()) {
    return {.problems = {file_problem(
                file, fmt::format("{} cannot be a library; the fragment stage of glsl, essl, hlsl and msl can",
                                  rest.targets.front()))}};
  }
  [[maybe_unused]] const std::future<void> warm_up = warm_up_front_end(options.stage);
  // Engines come first, since they refuse graphs that the other targets take.
  std::optional<CompileResult> engines;
  for (const auto& [axes, alike] : jobs) {
    CompileResult more = compile_for_engines(file, text, options.graph, axes, alike);
    if (!more.bundle) return more;
    engines = engines ? merge(std::move(*engines), std::move(more)) : std::move(more);
  }
  if (!engines) return compile_pictures(file, text, rest);
  if (rest.targets.empty()) return std::move(*engines);
  return merge(compile_pictures(file, text, rest), std::move(*engines));
}

CompileResult compile_shadertoy(std::string_view file, std::string_view text, const CompileOptions& options) {
  return compile_shadertoy(file, text, options, {});
}

CompileResult compile_shadertoy(std::string_view file, std::string_view text, const CompileOptions& options,
                                const ShadertoyOptions& toy) {
  Problems problems;
  const Targets targets = choose_targets(file, options, false, problems);
  if (options.program != Program::picture)
    problems.push_back(file_problem(file, "only a graph has distances and a camera"));
  if (!problems.empty()) return {.problems = std::move(problems)};

  auto [wrapped, compiled] = shadertoy_to_spirv(bundle_name(file), file, text, options, toy);
  problems = translate(file, wrapped, std::move(compiled), targets, options.stage);
  return finish(std::move(wrapped.bundle), std::move(problems));
}

CompileResult hlsl_to_spirv(const Bundle& bundle) {
  const Manifest& manifest = bundle.manifest;
  const auto hlsl = manifest.targets.find(std::string(hlsl_target.name));
  if (hlsl == manifest.targets.end())
    return {.problems = {file_problem(manifest.name, "the bundle has no hlsl target")}};

  Bundle result{manifest};
  result.manifest.targets.clear();
  for (const Texture& texture : manifest.textures) {
    if (!texture.file.empty()) result.files[texture.file] = bundle.files.at(texture.file);
  }
  for (Shader shader : hlsl->second) {
    SpirvResult compiled = hlsl_to_spirv(shader.file, bundle.files.at(shader.file), shader.stage);
    if (!compiled.problems.empty()) return {.problems = std::move(compiled.problems)};
    // HLSL does not name an image's format, and glslang guesses rgba32f.
    if (manifest.image && manifest.image->format == "rgba8") make_storage_images_rgba8(compiled.module);
    shader.file = manifest.name + std::string(spirv_target.ending(shader.stage));
    result.files[shader.file] = to_bytes(compiled.module);
    result.manifest.targets[std::string(spirv_target.name)].push_back(std::move(shader));
  }
  return finish(std::move(result), {});
}

}  // namespace raygraph
