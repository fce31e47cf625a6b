#include "compiler/emit/effects/effects.hpp"

namespace raygraph {

std::string require_dither(Module& module, const Node& /*effect*/) {
  if (module.comments.emplace("rg_dither_none", "Samples stay in the middle of their steps.").second)
    module.add("float rg_dither_none(const vec3 grain) { return 0.5; }\n");
  return "rg_dither_none";
}

}  // namespace raygraph
