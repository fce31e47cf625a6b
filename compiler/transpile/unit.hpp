// One stage of a hand-written shader, on its way from source to targets.
#pragma once

#include <map>
#include <set>
#include <stdexcept>

#include "compiler/spirv/module.hpp"
#include "raygraph/transpile.hpp"

namespace raygraph {

enum class SourceLanguage { glsl, hlsl, spirv };

/// The block that gathers GLSL's loose uniforms.
inline const std::string loose_block = "rg_Uniforms";

struct Unit {
  std::string file;
  SourceLanguage language = SourceLanguage::glsl;
  Stage stage = Stage::fragment;
  Spirv module;  ///< Has one entry point, `main`.
  bool is_opengl_style = false;
  bool counts_rows_from_top = false;               ///< It says `origin_upper_left`.
  std::vector<std::string> declared;               ///< The globals, in the order of the source.
  std::set<std::string> unbound;                   ///< The resources that state no binding.
  std::map<std::string, std::string> semantics;    ///< HLSL's, by the name of the input or output.
  std::map<std::uint32_t, std::size_t> resources;  ///< Indices into the reflection's, by variable.
};

/// What is wrong with a file as a whole.
struct Refusal : std::runtime_error {
  Refusal(std::string path, const std::string& message) : std::runtime_error(message), file(std::move(path)) {}
  std::string file;
};

/// Compiles and links the sources of the units that are GLSL or HLSL. Adds to `result` all but the bundle.
void compile_sources(std::vector<Unit>& units, const std::vector<ShaderSource>& sources,
                     const TranspileOptions& options, TranspileResult& result);

/// Validates a `.spv` file, and keeps the entry point that is asked for.
void load_binary(Unit& unit, const ShaderSource& source);

/// Makes valid SPIR-V, with HLSL's meaning, of what glslang makes of HLSL.
void legalise_hlsl(Unit& unit);

/// Gives every resource its binding, alike in all units.
std::vector<Resource> bind_resources(std::vector<Unit>& units);

/// Gives every input and output its location, and lists them in `reflection`. The vertex stage is the first unit.
void link_varyings(std::vector<Unit>& units, Reflection& reflection);

/// The lowest binding of set 0, and slot for a uniform block, that none of the others has.
void place_last(Resource& block, const std::vector<Resource>& others);

/// The fragment module with an input for each output of the vertex stage, as Direct3D matches them by their order.
Spirv with_all_varyings(const Spirv& fragment, const Spirv& vertex);

}  // namespace raygraph
