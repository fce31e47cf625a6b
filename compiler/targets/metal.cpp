// The target `msl`.
#include "compiler/spirv/back_end.hpp"
#include "compiler/spirv/text.hpp"
#include "compiler/targets/source_file.hpp"

namespace raygraph {
namespace {

/// Xcode links all of a project's shaders into one library, so an entry point is named after its bundle and stage.
std::string entry_name(const StageCode& code) {
  std::string name = "raygraph_";
  for (const char c : code.manifest.name + '_') {
    const char spelt = is_identifier_character(c) ? c : '_';
    if (spelt != '_' || name.back() != '_') name += spelt;
  }
  return name + std::string(by_stage(code.stage, "vertex", "fragment", "compute"));
}

ShaderFile write_msl(const StageCode& code) {
  const std::string entry = entry_name(code);
  std::set<std::string> filtered;
  for (const Texture& texture : code.manifest.textures) {
    if (!texture.sampler.empty()) filtered.insert(texture.identifier);
  }
  return {
      source_file(code, to_msl(code.module, entry, filtered), "Metal 2.0", {"buffer {}", "texture {}", "texture {}"}),
      entry};
}

}  // namespace

const Target msl_target{
    .name = "msl",
    .origin = Origin::top_left,
    .vertex_ending = ".vert.metal",
    .fragment_ending = ".metal",
    .compute_ending = ".comp.metal",
    .write = write_msl,
};

}  // namespace raygraph
