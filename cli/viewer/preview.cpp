#include "cli/viewer/preview.hpp"

#include <algorithm>
#include <sstream>

namespace raygraph::cli {
namespace {

constexpr std::string_view plain_code = "unoptimised";

SourceFile source_file(std::string name, const std::string& text) {
  SourceFile file{std::move(name)};
  if (text.find('\0') != std::string::npos) {
    file.lines = {std::to_string(text.size()) + " bytes, not text"};
    return file;
  }
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) file.lines.push_back(line);
  return file;
}

/// Code in other files is taken to read the time.
bool may_move(const LoadedScene& scene) {
  const auto is_named = [&](const char* word) { return scene.text.find(word) != std::string::npos; };
  return !scene.request.toy.common.empty() || !scene.request.toy.defines.empty() ||
         std::ranges::any_of(std::array{"iTime", "iFrame", "iDate", "include"}, is_named);
}

}  // namespace

std::vector<std::string> code_names(Subject::Kind kind) {
  std::vector<std::string> names = {"spirv", "glsl", "essl", "hlsl", "spirv-compute", "glsl-compute"};
  if (kind == Subject::Kind::graph) names.emplace_back(plain_code);
  return names;
}

std::string code_name(Api api, Stage stage) {
  return std::string(target_of(api)) + (stage == Stage::compute ? "-compute" : "");
}

Api api_for(const ViewedFile& file, const Side& side) {
  if (side.code == plain_code) return file.api;
  if (side.code == "essl") return Api::gles;
  return side.code.starts_with("glsl") ? Api::gl : Api::vulkan;
}

ReloadRequest reload_request(const ViewedFile& file, const PreviewRequest& request, const Side& side) {
  CompileOptions options{file.options};
  options.graph.view = request.view;
  options.graph.solo = request.solo;
  options.graph.variant = side.variant;
  if (side.code == plain_code) options.graph.optimize = options.graph.self_contained = false;
  if (side.code.ends_with("-compute")) options.stage = Stage::compute;
  if (file.kind == Subject::Kind::graph) options.program = Program::frame;
  return {std::move(options), side.code == "hlsl", {}, file.toy};
}

Preview describe(const ViewedFile& file, const LoadedScene& scene) {
  Preview preview{scene.bundle->manifest};
  if (file.kind == Subject::Kind::graph) {
    preview.variants = variant_names(scene.text);
    preview.outline = outline_graph(file.path, scene.text, scene.request.options.graph);
  }
  preview.is_animated = preview.manifest.is_animated.value_or(file.kind == Subject::Kind::compiled || may_move(scene));
  return preview;
}

std::vector<SourceFile> sources_of(const ViewedFile& file, const LoadedScene& scene, const std::string& target) {
  GraphOptions options = scene.request.options.graph;
  options.view = View::shaded;
  const CompileResult result =
      compile({file.kind, file.path, scene.text, *scene.bundle, file.toy}, {options, {target}});
  std::vector<SourceFile> files;
  for (const Problem& problem : result.problems) files.push_back(source_file("problem", to_text(problem)));
  if (!result.bundle) return files;
  const auto& targets = result.bundle->manifest.targets;
  const auto shaders = targets.find(target);
  for (const auto& [name, text] : result.bundle->files) {
    const bool is_shader = shaders != targets.end() && std::ranges::count(shaders->second, name, &Shader::file) > 0;
    if (is_shader || shaders == targets.end()) files.push_back(source_file(name, text));
  }
  std::ranges::stable_sort(files, std::greater(), [](const SourceFile& one) { return one.lines.size(); });
  return files;
}

}  // namespace raygraph::cli
