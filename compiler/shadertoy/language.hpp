// From Shadertoy's language, GLSL ES 3.00 as a browser runs it, to the GLSL that glslang turns into SPIR-V.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "compiler/spirv/module.hpp"

namespace raygraph {

struct Translation {
  std::string glsl;                          ///< Every line keeps its number.
  std::set<std::string, std::less<>> words;  ///< Of the text as it was written.
};

/// Renames what only desktop GLSL reserves, and writes out the zeros that a browser gives to local variables and `out`
/// parameters: SPIR-V no longer says where in a loop they were declared. The text must have no comments.
Translation from_shadertoy_language(std::string_view code);

/// Ends each of the user's names with `_`, so that none is a keyword or built-in function of a target's language.
Spirv with_safe_names(const Spirv& module);

}  // namespace raygraph
