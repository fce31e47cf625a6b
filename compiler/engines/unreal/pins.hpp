// The Custom node's inputs. The shader's text and the editor script's wiring both come from this one list.
#pragma once

#include <string>
#include <vector>

#include "compiler/engines/engine.hpp"

namespace raygraph::unreal {

/// How many spot and point lights an effect takes.
inline constexpr int light_slots = 4;

struct Pin {
  std::string name;
  std::string type;  ///< In HLSL. A texture brings a sampler, `NAMESampler`.
  /// The material parameter that feeds it. Without a name, the script wires the engine's own nodes to it.
  Parameter parameter{};
  const EngineTexture* texture = nullptr;

  [[nodiscard]] bool is_texture() const { return type.starts_with("Texture"); }
};

/// The graph's parameters and textures, in the order of its knobs and then of its textures.
std::vector<Pin> graph_pins(const EngineGraph& graph);

/// Those, and what the engine supplies.
std::vector<Pin> all_pins(const EngineGraph& graph, Core::Pass pass);

/// Those of the vertex offset.
std::vector<Pin> cage_pins();

/// Whether the pass asks the engine for lights.
bool takes_lights(const EngineGraph& graph, Core::Pass pass);

/// A clause for each parameter that cannot have its graph name in Unreal.
std::vector<std::string> renamed_parameters(const EngineGraph& graph);

}  // namespace raygraph::unreal
