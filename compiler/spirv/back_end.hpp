// SPIR-V to source text, through SPIRV-Cross. Only what the entry point reaches is written, and every resource keeps
// its binding where the language can state one. Each function throws if the language cannot express the module.
#pragma once

#include <map>
#include <string>

#include "compiler/spirv/module.hpp"

namespace raygraph {

/// GLSL 3.30, or 4.30 for a compute stage.
std::string to_glsl(const Spirv& module);

/// ESSL 3.00, all in `highp`.
std::string to_essl(const Spirv& module);

/// Shader model 5.0.
std::string to_hlsl(const Spirv& module);

/// MSL 2.0, which reserves the name `main`. `samplers` has the manifest's, by texture.
std::string to_msl(const Spirv& module, const std::string& entry,
                   const std::map<std::string, std::string>& samplers = {});

}  // namespace raygraph
