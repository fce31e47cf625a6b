// Hand-written shaders into other languages. Every function is thread safe, and none prints, exits or touches a file.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "raygraph/bundle.hpp"
#include "raygraph/problem.hpp"

namespace raygraph {

/// Whose pixel origin and clip space a shader is written for.
enum class Convention {
  detect,  ///< From its language and style.
  opengl,
  vulkan,
  direct3d,
  target,  ///< Each target's own: nothing is turned over or remapped.
};

struct ShaderSource {
  /// Labels the problems, and includes start from it. Its ending gives the language: `.hlsl`, `.spv`, or else GLSL.
  std::string file;
  std::string text;            ///< For SPIR-V, the file's bytes.
  std::optional<Stage> stage;  ///< By default from the file's ending, or the SPIR-V.
  std::string entry;           ///< By default `main`, or the only one in the SPIR-V.
};

struct TranspileOptions {
  std::vector<std::string> targets;                          ///< Some of `transpile_target_names()`.
  std::vector<std::pair<std::string, std::string>> defines;  ///< Macros and their values.
  std::vector<std::string> include_folders;
  /// Gives the bytes of an included file, or none. Without this, a shader can include nothing.
  std::function<std::optional<std::string>(const std::string& path)> read_file;
  Convention convention = Convention::detect;
  int glsl_version = 0;  ///< 0 is the first of 330, 430 and 460 that can express the shader.
  int essl_version = 300;
  int shader_model = 50;  ///< HLSL's, times ten.
  int msl_version = 20;   ///< Times ten.
};

struct TranspileResult {
  std::optional<Bundle> bundle;  ///< None if there are problems.
  Problems problems;
  std::vector<std::string> notes;       ///< What the host must do that it did not have to before.
  std::vector<std::string> files_read;  ///< The includes, also if there are problems.
};

std::vector<std::string> transpile_target_names();

/// What a shader's files are called: `blur` for `shaders/blur.frag.hlsl`.
std::string shader_name(std::string_view file);

/// The stage that a file's ending names, such as `.vert`, `.fs` or `.comp.hlsl`.
std::optional<Stage> stage_of_file(std::string_view file);

/// Translates one stage, or a vertex and a fragment stage that are drawn together. The first names the bundle.
TranspileResult transpile(const std::vector<ShaderSource>& sources, const TranspileOptions& options);

}  // namespace raygraph
