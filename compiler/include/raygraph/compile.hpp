// The compiler's public interface. Every function is thread safe, and none prints, exits or touches a file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "raygraph/bundle.hpp"
#include "raygraph/options.hpp"
#include "raygraph/problem.hpp"

namespace raygraph {

struct CompileOptions {
  GraphOptions graph;
  std::vector<std::string> targets;  ///< Some of `target_names(stage)` and `engine_names()`.
  Stage stage = Stage::fragment;     ///< `fragment`, which comes with a vertex stage, or `compute`.
  Program program = Program::picture;
  bool library = false;  ///< For `glsl`, `essl`, `hlsl` and `msl`: the core alone, as an include for one's own engine.
};

struct CompileResult {
  std::optional<Bundle> bundle;  ///< None if there are problems.
  Problems problems;
  std::string explanation;         ///< What the planner chose, for people.
  std::vector<std::string> notes;  ///< What engine targets leave out of the graph.
};

/// The targets that have this stage. All have the fragment stage.
std::vector<std::string> target_names(Stage stage = Stage::fragment);

/// The further targets that a graph's picture can have, in the fragment stage.
std::vector<std::string> engine_names();

/// Every problem of a graph and of all its variants. `file` labels the problems, and the graph's paths start from it.
Problems check_graph(std::string_view file, std::string_view text, const GraphOptions& options = {});

/// The names of a graph's variants, in the order written. A graph that cannot be read has none.
std::vector<std::string> variant_names(std::string_view text);

/// Compiles a graph. `file` labels the problems, and its stem names the bundle's files: `STEM.VARIANT` for a variant.
CompileResult compile_graph(std::string_view file, std::string_view text, const CompileOptions& options);

/// Compiles GLSL that defines Shadertoy's `mainImage` into a picture program. `shadertoy.hpp` has further options.
CompileResult compile_shadertoy(std::string_view file, std::string_view text, const CompileOptions& options);

/// Compiles the text of a bundle's `hlsl` target back to SPIR-V, to run HLSL where there is no Direct3D. The result
/// is the same bundle with that code as its only target, `spirv`, and binds as the manifest says.
CompileResult hlsl_to_spirv(const Bundle& bundle);

/// What glslang, the reference compiler, finds wrong with OpenGL GLSL or ESSL at the version that the text names.
Problems validate_glsl(std::string_view file, std::string_view text, Stage stage);

}  // namespace raygraph
