#include "tests/effects/hosted.hpp"

#include <fmt/core.h>

#include "compiler/emit/core.hpp"
#include "compiler/spirv/front_end.hpp"
#include "compiler/targets/target.hpp"
#include "compiler/targets/wrapper.hpp"

namespace raygraph::testing {
namespace {

// A function's first mention is its definition.
void replace_body(std::string& glsl, const std::string& name, const std::string& body) {
  const std::size_t definition = glsl.find(' ' + name + '(');
  if (definition == std::string::npos) throw std::runtime_error("the core has no " + name);
  const std::size_t first = glsl.find('{', definition) + 1;
  std::size_t end = first;
  for (int depth = 0; depth > 0 || glsl.at(end) != '}'; ++end)
    depth += glsl[end] == '{' ? 1 : glsl[end] == '}' ? -1 : 0;
  glsl.replace(first, end - first, body);
}

}  // namespace

Renderer load_probe(const std::string& graph, const std::string& probe, const Bodies& supplied,
                    const GraphOptions& options) {
  CoreResult built = build_core("g.json", graph, options);
  if (!built.core) throw std::runtime_error(printed(built.problems));
  Core& core = *built.core;
  for (const auto& [name, body] : supplied) replace_body(core.glsl, name, body);
  // In an engine the object stands at the world's origin, and a probe may move `placed`.
  const std::string place = options.engine ? "placed.object_to_world = placed.world_to_object = mat4(1.0);" : "";
  replace_body(core.glsl, "rg_distance",
               "rg_Inputs placed = inputs;" + place + "rg_Frame frame = rg_frame(placed);\n" + probe);
  std::string context = core.data.empty() ? "frame" : "frame, data";
  for (const Core::Image& image : core.images) context += ", " + image.identifier;
  core.glsl.insert(0, fmt::format("#define CONTEXT {}\n", context));

  Wrapped wrapped = wrap_core("g", core, Stage::fragment, Program::distance);
  const SpirvResult compiled = glsl_to_spirv("probe", wrapped.glsl, Stage::fragment);
  if (!compiled.problems.empty()) throw std::runtime_error(printed(compiled.problems));
  add_targets(wrapped.bundle, {&spirv_target}, compiled.module, Stage::fragment, {});
  // Never closed: a driver may be gone by the time that static objects are destroyed.
  static const Device& device = *new Device(Device::open(Api::vulkan));
  return device.load(wrapped.bundle);
}

Vec probe_color(const std::string& graph, const std::string& expression, const Bodies& supplied,
                const GraphOptions& options) {
  const std::vector<Point> channels = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const std::vector<float> color =
      load_probe(graph, fmt::format("return dot(p, {});", expression), supplied, options).distances(channels);
  return {color[0], color[1], color[2]};
}

}  // namespace raygraph::testing
