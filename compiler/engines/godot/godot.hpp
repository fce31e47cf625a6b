// The parts of the Godot target. A node with a regenerated script binds all that can change with the graph, so that
// the scene and the materials, which users edit, name nothing but files.
#pragma once

#include <string>
#include <string_view>

#include "compiler/engines/engine.hpp"

namespace raygraph::godot {

/// The most that the light script hands to shaders.
constexpr int max_lights = 8;
constexpr int max_shadow_tiles = 16;

/// The render layer that only cameras which capture shadows see: the first beyond the inspector's twenty.
constexpr int capture_layer = 1 << 20;

/// How Godot holds a parameter.
enum class Form { number, integer, boolean, color, vector };
Form form_of(const Parameter& parameter);

/// A literal for a shader or for a script. Godot keeps colours in sRGB.
std::string shader_default(const Parameter& parameter);
std::string script_default(const Parameter& parameter);

/// `MIN, MAX` for a slider, or nothing.
std::string slider_range(const Parameter& parameter);

/// A string literal of GDScript and of resource files.
std::string string_literal(std::string_view text);

/// The start of the names of a pass's files.
std::string file_stem(const EngineGraph& graph, Core::Pass pass);

std::string pass_shader(const EngineGraph& graph, Core::Pass pass);

/// Shader functions that undo what the Compatibility renderer does to colours.
extern const std::string_view color_functions;

/// `NAME.gd`, the node.
std::string node_script(const EngineGraph& graph);

/// `NAME.lights.gd`, which hands the engine's lights, shadows and sky to shaders. It is the same for every graph.
std::string lights_script();

}  // namespace raygraph::godot
