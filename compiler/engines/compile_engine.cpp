#include "compiler/engines/compile_engine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/bundle/image.hpp"
#include "compiler/check/graph.hpp"
#include "compiler/emit/axes.hpp"
#include "compiler/spirv/front_end.hpp"

namespace raygraph {
namespace {

/// The name itself where that is legal everywhere. Otherwise a hash tells it from others that are spelt alike.
std::string stable_identifier(std::string_view name, std::string_view otherwise) {
  const std::string word = to_identifier(name, otherwise);
  return word == name ? word : fmt::format("{}_{:06x}", word, stable_hash(name) >> 40U);
}

Knob knob_of(Parameter parameter, Axes axes) {
  const Conversion conversion = conversion_of(axes, parameter.kind, parameter.components);
  const bool flips = conversion.factors[2] < 0;
  // One limit alone would become the other on the axis that turns round. The shader still keeps to it.
  if (flips && (parameter.min.empty() || parameter.max.empty())) parameter.min = parameter.max = {};
  for (std::vector<float>* numbers : {&parameter.default_value, &parameter.min, &parameter.max}) {
    const std::vector<float> own = *numbers;
    for (std::size_t i = 0; i < own.size(); ++i)
      (*numbers)[i] = static_cast<float>(own[conversion.order[i]] * conversion.factors[i] + 0.0);
  }
  if (flips && !parameter.min.empty()) std::swap(parameter.min[2], parameter.max[2]);
  std::string uniform = "u_" + stable_identifier(parameter.name, "parameter");
  return {std::move(parameter), std::move(uniform)};
}

std::vector<EngineTexture> textures_of(const Core& core) {
  std::vector<EngineTexture> textures;
  if (!core.data.empty()) {
    const std::string_view bytes(reinterpret_cast<const char*>(core.data.data()), core.data.size() * sizeof(float));
    textures.push_back({"rg_data", Core::data_width, static_cast<int>(core.data.size() / 4 / Core::data_width), nullptr,
                        bytes, "bin"});
  }
  for (const Core::Image& image : core.images) {
    const ImageHeader header = read_image_header(image.bytes).value_or(ImageHeader{});
    const std::string uniform = image.parameter.empty() ? "rg_image" + image.identifier.substr(1)
                                                        : "u_" + stable_identifier(image.parameter, "parameter");
    textures.push_back({uniform, header.width, header.height, &image, image.bytes, std::string(header.ending)});
  }
  return textures;
}

/// glslang keeps only what an entry point reaches, so one that nobody runs calls every export.
std::string with_entry_point(const Core& core, const std::vector<EngineTexture>& textures) {
  std::string glsl = glsl_preamble(Stage::fragment) + core.glsl;
  std::string scene = "inputs";
  for (std::size_t i = 0; i < textures.size(); ++i) {
    glsl += fmt::format("layout(binding = {0}) uniform sampler{1}D rg_unused{0};\n", i, textures[i].is_3d() ? 3 : 2);
    scene += fmt::format(", rg_unused{}", i);
  }
  glsl +=
      "void main() {\nrg_Inputs inputs; rg_View view; vec3 p;\n"
      "rg_buffer_depth(view, p); rg_screen_point(view, p.xy); rg_host_scene_depth(p.xy); rg_host_scene_color(p.xy);\n"
      "rg_host_light_count(); rg_host_light(0); rg_host_shadow(0, p); rg_host_sky(p); rg_host_distance(p);\n";
  const auto call = [&](std::string_view name, std::string_view arguments) {
    glsl += fmt::format("{}({}, {});\n", name, scene, arguments);
  };
  using enum Core::Pass;
  call("rg_distance", "p");
  if (core.passes.contains(solid)) call("rg_solid", "view, p");
  if (core.passes.contains(solid)) call("rg_solid_shadow", "p, p, p.x");
  if (core.passes.contains(media)) call("rg_media_pixel", "view, p, p.xy");
  if (core.passes.contains(caustics) || core.passes.contains(water)) call("rg_caustics_pixel", "view, p, p.xy");
  if (core.passes.contains(water)) call("rg_water_pixel", "view, p, p.xy");
  return glsl + "}\n";
}

void add_files(const std::string& target, EngineFiles written, const Core& core, CompileResult& result) {
  Bundle& bundle = *result.bundle;
  std::vector<Shader>& shaders = bundle.manifest.targets[target];
  shaders.reserve(written.shaders.size());
  for (std::string& file : written.shaders) shaders.push_back({.file = std::move(file)});
  bundle.files.merge(written.files);
  bundle.kept.merge(written.kept);
  written.notes.insert(written.notes.begin(), core.dropped.begin(), core.dropped.end());
  if (!written.notes.empty())
    result.notes.push_back(fmt::format("{} leaves out: {}", target, fmt::join(written.notes, "; ")));
}

}  // namespace

std::vector<const Engine*> all_engines() {
  return {&godot_engine, &unity_urp_engine, &unity_builtin_engine, &unreal_engine, &three_engine};
}

CompileResult compile_engines(std::string_view file, const std::string& name, const Core& core,
                              const GraphOptions& options, const std::vector<EngineJob>& jobs) {
  const auto refuse = [&](std::string message) {
    return CompileResult{.problems = {{.file = std::string(file), .message = std::move(message)}}};
  };
  if (core.passes.empty()) return refuse("the scene has no surface and no effect, so an engine has nothing to draw");

  EngineGraph graph = {.name = name,
                       .identifier = stable_identifier(name, "graph"),
                       .core = core,
                       .lighting = options.lighting,
                       .textures = textures_of(core)};
  for (const Parameter& parameter : core.parameters) {
    if (parameter.components > 0) graph.knobs.push_back(knob_of(parameter, options.engine.value_or(Axes::graph)));
  }
  SpirvResult compiled = glsl_to_spirv(file, with_entry_point(core, graph.textures), Stage::fragment);
  if (!compiled.problems.empty())
    return refuse("a bug in raygraph: its GLSL does not compile: " + compiled.problems[0].message);
  graph.module = std::move(compiled.module);

  CompileResult result = {.bundle = Bundle{{.name = name, .parameters = core.parameters, .bounds = core.bounds}},
                          .explanation = core.explanation};
  for (const EngineJob& job : jobs) {
    try {
      add_files(job.target, job.write(graph), core, result);
    } catch (const std::runtime_error& error) {
      return refuse(fmt::format("{} cannot take this graph: {}", job.target, error.what()));
    }
  }
  return result;
}

}  // namespace raygraph
