// The target `msl`.
#include "compiler/spirv/back_end.hpp"
#include "compiler/spirv/text.hpp"
#include "compiler/targets/source_file.hpp"

namespace raygraph {
namespace {

ShaderFile write_msl(const StageCode& code) {
  const std::string entry = metal_entry_name(code.manifest.name, code.stage);
  std::map<std::string, std::string> samplers;
  for (const Texture& texture : code.manifest.textures) {
    samplers[texture.identifier] = texture.sampler;
  }
  return {
      source_file(code, to_msl(code.module, entry, samplers), "Metal 2.0", {"buffer {}", "texture {}", "texture {}"}),
      entry};
}

}  // namespace

std::string metal_entry_name(const std::string& bundle, Stage stage) {
  std::string name = "raygraph_";
  for (const char c : bundle + '_') {
    const char spelt = is_identifier_character(c) ? c : '_';
    if (spelt != '_' || name.back() != '_') name += spelt;
  }
  return name + std::string(by_stage(stage, "vertex", "fragment", "compute"));
}

const Target msl_target{
    .name = "msl",
    .origin = Origin::top_left,
    .vertex_ending = ".vert.metal",
    .fragment_ending = ".metal",
    .compute_ending = ".comp.metal",
    .write = write_msl,
};

}  // namespace raygraph
