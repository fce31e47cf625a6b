// The target `spirv`.
#include "compiler/targets/target.hpp"

namespace raygraph {

const Target spirv_target{
    .name = "spirv",
    .origin = Origin::top_left,
    .vertex_ending = ".vert.spv",
    .fragment_ending = ".frag.spv",
    .compute_ending = ".comp.spv",
    .write = [](const StageCode& code) { return ShaderFile{to_bytes(code.module)}; },
};

}  // namespace raygraph
