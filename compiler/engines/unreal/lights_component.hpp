#pragma once

#include <string>

namespace raygraph::unreal {

/// The header `STEM.h` of an actor component, which gives an effect the level's spot and point lights and captures
/// their depth: materials can read neither.
std::string lights_component(const std::string& stem, const std::string& identifier);

}  // namespace raygraph::unreal
