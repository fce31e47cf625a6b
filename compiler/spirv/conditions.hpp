#pragma once

#include "compiler/spirv/module.hpp"

namespace raygraph {

/// glslang turns `a && b`, `a || b` and `c ? a : b` into branches, which SPIRV-Cross prints as up to a dozen lines.
/// This makes them operators again where the operands are plain arithmetic. The result is only for SPIRV-Cross: it
/// selects vectors by one bool, which SPIR-V 1.0 does not allow.
Spirv restore_conditional_operators(const Spirv& module);

}  // namespace raygraph
