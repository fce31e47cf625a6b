// The entry point around a core or a Shadertoy file, and the manifest's account of its resources.
#pragma once

#include <string>
#include <string_view>

#include "compiler/emit/core.hpp"
#include "compiler/targets/declarations.hpp"
#include "raygraph/bundle.hpp"

namespace raygraph {

/// The one function that depends on where row 0 is. A target whose row 0 is at the bottom removes its calls.
inline constexpr std::string_view flip_function = "rg_flip_y";

/// Gives the output's alpha.
inline constexpr std::string_view sentinel_function = "rg_loops_completed";

struct Wrapped {
  std::string glsl;  ///< A whole shader for `glsl_to_spirv`.
  Bundle bundle;     ///< The manifest and the data file, with no target yet.
  Comments comments;
};

Wrapped wrap_core(const std::string& name, const Core& core, Stage stage, Program program);

/// `text` keeps its line numbers.
Wrapped wrap_shadertoy(const std::string& name, std::string_view text, Stage stage);

}  // namespace raygraph
