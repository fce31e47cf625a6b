// Rewrites that make a hand-written module mean the same on every driver. Each gives valid SPIR-V for valid SPIR-V.
#pragma once

#include "compiler/spirv/module.hpp"

namespace raygraph {

/// `round` takes a tie to the even side, and `smoothstep` follows its formula also where its edges are reversed.
Spirv with_defined_maths(const Spirv& module);

/// Every local and global variable that has no initialiser is zero when its function, or the shader, starts.
Spirv with_zeroed_variables(const Spirv& module);

/// Drops `mediump`, which would let a phone draw another picture.
Spirv with_full_precision(const Spirv& module);

/// Negates `dFdy`, for an API whose rows run the other way from those that the shader was written for.
Spirv with_negated_dfdy(const Spirv& module);

}  // namespace raygraph
