// Source text to SPIR-V, through shaderc and glslang.
#pragma once

#include <future>
#include <string>
#include <string_view>

#include "compiler/spirv/module.hpp"
#include "raygraph/bundle.hpp"
#include "raygraph/problem.hpp"

namespace raygraph {

struct SpirvResult {
  Spirv module;  ///< Empty if there are problems.
  Problems problems;
};

/// The `#version` and `#extension` lines that GLSL for `glsl_to_spirv` starts with.
std::string glsl_preamble(Stage stage);

/// Must precede any direct use of glslang.
void start_glslang();

/// Has glslang build its table of built-ins on another thread, which takes as long as compiling a mid-sized scene.
std::future<void> warm_up_front_end(Stage stage);

/// Unoptimised, with every name kept. Problems are labelled `file`, and have the text's own line numbers.
SpirvResult glsl_to_spirv(std::string_view file, std::string_view text, Stage stage);

/// A register's number becomes the binding.
SpirvResult hlsl_to_spirv(std::string_view file, std::string_view text, Stage stage);

/// Gives each problem that has a line number that line of `text`.
void quote_source(Problems& problems, std::string_view text);

/// A vertex stage that covers the viewport with one triangle. It was compiled when raygraph was built.
Spirv full_screen_triangle();

}  // namespace raygraph
