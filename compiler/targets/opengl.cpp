// The targets `glsl` and `essl`.
#include "compiler/spirv/back_end.hpp"
#include "compiler/targets/source_file.hpp"

namespace raygraph {
namespace {

ShaderFile write_glsl(const StageCode& code) {
  const std::string source = to_glsl(code.module);
  if (code.stage != Stage::compute) return {source_file(code, source, "OpenGL 3.3", {})};
  return {source_file(code, source, "OpenGL 4.3", {"binding {}", "texture unit {}", "image unit {}"})};
}

ShaderFile write_essl(const StageCode& code) { return {source_file(code, to_essl(code.module), "WebGL 2", {})}; }

}  // namespace

const Target glsl_target{
    .name = "glsl",
    .origin = Origin::bottom_left,
    .vertex_ending = ".vert",
    .fragment_ending = ".frag",
    .compute_ending = ".comp",
    .write = write_glsl,
};

const Target essl_target{
    .name = "essl",
    .origin = Origin::bottom_left,
    .vertex_ending = ".es.vert",
    .fragment_ending = ".es.frag",
    .write = write_essl,
};

}  // namespace raygraph
