// The target `hlsl`.
#include "compiler/spirv/back_end.hpp"
#include "compiler/targets/source_file.hpp"

namespace raygraph {
namespace {

ShaderFile write_hlsl(const StageCode& code) {
  const BindingSyntax registers{"register b{}", "register t{}", "register u{}"};
  return {source_file(code, to_hlsl(code.module), "Direct3D, shader model 5.0", registers)};
}

}  // namespace

const Target hlsl_target{
    .name = "hlsl",
    .origin = Origin::top_left,
    .vertex_ending = ".vert.hlsl",
    .fragment_ending = ".hlsl",
    .compute_ending = ".comp.hlsl",
    .write = write_hlsl,
};

}  // namespace raygraph
