// A Shadertoy file to SPIR-V and a manifest.
#pragma once

#include "compiler/spirv/front_end.hpp"
#include "compiler/targets/wrapper.hpp"
#include "raygraph/shadertoy.hpp"

namespace raygraph {

struct ShadertoyModule {
  Wrapped wrapped;
  SpirvResult compiled;
};

/// `name` is the bundle's.
ShadertoyModule shadertoy_to_spirv(const std::string& name, std::string_view file, std::string_view text,
                                   const CompileOptions& options, const ShadertoyOptions& toy);

}  // namespace raygraph
