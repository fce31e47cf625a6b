// What the parts of the two Unity targets share.
#pragma once

#include <string>
#include <string_view>

#include "compiler/emit/template.hpp"
#include "compiler/engines/engine.hpp"

namespace raygraph::unity {

/// The text in which one render pipeline differs from the other. Each is a template; see `shader_file`.
struct Pipeline {
  std::string_view name;          ///< In each file's name.
  std::string_view class_suffix;  ///< Of the component.
  bool is_universal = false;
  std::string_view includes;  ///< Unity's own, and what the hooks need.
  std::string_view solid_passes;
  std::string_view effect_setup;  ///< Tags and the start of the program, in an effect's one pass.
  Hooks (*hooks)();
};

extern const Pipeline urp;
extern const Pipeline builtin;

/// One graph for one pipeline.
struct Job {
  const EngineGraph& graph;
  const Pipeline& pipeline;

  /// `NAME[.part].PIPELINE.ending`.
  [[nodiscard]] std::string file(std::string_view part, std::string_view ending) const;
  [[nodiscard]] std::string class_name() const { return graph.identifier + std::string(pipeline.class_suffix); }
};

/// An endless pass has a cage of this half size, whose corners the vertex stage moves to the screen's.
inline constexpr float screen_cage_reach = 1e5F;

/// What the component captures for effects in the built-in pipeline.
inline constexpr int max_lights = 8;
inline constexpr int max_shadow_tiles = 16;

/// A pass's part of its files' names: nothing for the solid.
std::string pass_part(Core::Pass pass);

/// A uniform's name as a shader property.
std::string property_name(std::string_view uniform);

/// Statements that fill `inputs` from the properties, or from arguments named like them.
std::string input_assignments(const EngineGraph& graph, bool decodes_colors);

/// The function `name`, which gives the core's view of the pass being drawn.
std::string view_function(std::string_view prefix, std::string_view name);

std::string shader_file(const Job& job, Core::Pass pass);

/// Functions for Shader Graph's Custom Function node, or nothing if no pass has one.
std::string shader_graph_include(const Job& job);

std::string component_source(const Job& job);

/// Members of the component.
std::string light_capture_source();

/// Adds the shader with its material and cage, each with its `.meta`.
void add_pass_assets(EngineFiles& files, const Job& job, Core::Pass pass);

/// Adds the textures, the component, the include and the prefabs.
void add_shared_assets(EngineFiles& files, const Job& job);

}  // namespace raygraph::unity
