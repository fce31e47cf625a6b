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

inline constexpr int first_texture_binding = 4;

struct Wrapped {
  std::string glsl;  ///< A whole shader for `glsl_to_spirv`.
  Bundle bundle;     ///< The manifest and the data file, with no target yet.
  Comments comments;
};

Wrapped wrap_core(const std::string& name, const Core& core, Stage stage, Program program);

/// The resolution, the time, and the compute stage's image.
Manifest common_manifest(const std::string& name, Stage stage, Program program);

/// Appends a member to the block by the rules of std140.
void add_uniform(Manifest& manifest, Uniform uniform);

/// The manifest's resources, then `declarations`, then a `main` in which `body` sets `vec3 result` from `vec2 pixel`.
Wrapped wrap_body(Bundle bundle, Stage stage, std::string_view declarations, std::string_view body);

}  // namespace raygraph
