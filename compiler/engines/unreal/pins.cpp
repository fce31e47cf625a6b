#include "compiler/engines/unreal/pins.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace raygraph::unreal {
namespace {

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

std::string tag(std::string_view name) { return fmt::format("{:08x}", stable_hash(name) & 0xffffffffU); }

/// Unreal's names ignore case, read `None` as no name, and are short.
bool needs_tag(const EngineGraph& graph, const std::string& name) {
  const std::string folded = lower_case(name);
  if (folded.empty() || folded == "none" || folded.starts_with("raygraph ") || name.size() > 200) return true;
  if (name.find('\0') != std::string::npos) return true;
  return name != folded && std::ranges::any_of(graph.core.parameters, [&](const Parameter& other) {
           return other.name != name && lower_case(other.name) == folded;
         });
}

std::string material_name(const EngineGraph& graph, const std::string& name) {
  if (!needs_tag(graph, name)) return name;
  const bool is_readable = name.size() <= 200 && name.find('\0') == std::string::npos;
  return fmt::format("{} #{}", is_readable ? name : "Parameter", tag(name));
}

Pin graph_pin(const EngineGraph& graph, std::string name, std::string type, Parameter parameter) {
  if (needs_tag(graph, parameter.name)) name += "_" + tag(parameter.name);
  parameter.name = material_name(graph, parameter.name);
  return {std::move(name), std::move(type), std::move(parameter)};
}

Pin setting(std::string pin, std::string type, const std::string& name, std::vector<float> value,
            std::string description, std::string group = "Raygraph") {
  Parameter parameter;
  parameter.name = "Raygraph " + name;
  parameter.components = static_cast<int>(value.size());
  parameter.default_value = std::move(value);
  parameter.group = std::move(group);
  parameter.description = std::move(description);
  return {std::move(pin), std::move(type), std::move(parameter)};
}

void add_frame_pins(std::vector<Pin>& pins) {
  for (const char* name : {"ObjectOrigin", "ObjectX", "ObjectY", "ObjectZ"}) pins.push_back({name, "float3"});
}

void add_light_pins(std::vector<Pin>& pins) {
  const auto add = [&](const std::string& name, std::string type, std::vector<float> value, std::string description) {
    std::string pin = name;
    std::erase(pin, ' ');
    pins.push_back(setting(pin, std::move(type), name, std::move(value), std::move(description), "Raygraph Lights"));
  };
  pins.push_back({"FieldDistance", "float"});
  add("Light Count", "float", {0}, "How many of the spot and point lights below shine.");
  for (int slot = 0; slot < light_slots; ++slot) {
    const std::string light = fmt::format("Light {} ", slot);
    add(light + "Position", "float4", {0, 0, 0, 0}, "In the world. A is the range.");
    add(light + "Direction", "float4", {0, 0, -1, -3}, "A is the outer cone's cosine, or -3 for a point light.");
    add(light + "Color", "float4", {0, 0, 0, -2}, "On white at 1 m. A is the inner cone's cosine, or -2.");
    add(light + "Right", "float4", {0, 1, 0, 0}, "Of the capture. A is tan(FOV / 2), or 0 for no shadow.");
    add(light + "Depth", "Texture2D", {}, "A spot light's scene depth.");
    add(light + "Cube", "TextureCube", {}, "A point light's scene depth.");
  }
}

}  // namespace

std::vector<Pin> graph_pins(const EngineGraph& graph) {
  std::vector<Pin> pins;
  for (const Knob& knob : graph.knobs) {
    const int components = knob.parameter.components;
    const char* type = components == 1 ? "float" : components == 4 ? "float4" : "float3";
    pins.push_back(graph_pin(graph, knob.uniform, type, knob.parameter));
  }
  for (const EngineTexture& texture : graph.textures) {
    const auto& parameters = graph.core.parameters;
    const auto found = std::ranges::find_if(parameters, [&](const Parameter& parameter) {
      return texture.image != nullptr && parameter.components == 0 && parameter.name == texture.image->parameter;
    });
    pins.push_back(found == parameters.end() ? Pin{texture.uniform, "Texture2D"}
                                             : graph_pin(graph, texture.uniform, "Texture2D", *found));
    pins.back().texture = &texture;
  }
  return pins;
}

bool takes_lights(const EngineGraph& graph, Core::Pass pass) {
  return pass != Core::Pass::solid && graph.lighting == Lighting::engine;
}

std::vector<Pin> all_pins(const EngineGraph& graph, Core::Pass pass) {
  std::vector<Pin> pins = graph_pins(graph);
  add_frame_pins(pins);
  pins.push_back({"WorldOrigin", "float3"});
  pins.push_back({"EngineTime", "float"});
  pins.push_back(setting("TimeScale", "float", "Time Scale", {1}, "Multiplies the engine's time. 0 stops it."));
  pins.push_back(setting("TimeOffset", "float", "Time", {0}, "Seconds, added to the scaled time."));
  if (pass == Core::Pass::solid) {
    pins.push_back({"ShadowPass", "float"});
  } else {
    pins.push_back({"Side", "float"});
    pins.push_back({"SceneDepth", "float"});
  }
  if (pass == Core::Pass::water) pins.push_back({"SceneColor", "float3"});
  if (takes_lights(graph, pass)) add_light_pins(pins);
  return pins;
}

std::vector<Pin> cage_pins() {
  std::vector<Pin> pins;
  add_frame_pins(pins);
  pins.push_back({"ShadowPass", "float"});
  pins.push_back(setting("ShadowLift", "float", "Shadow Lift", {5},
                         "Centimetres by which the shadow starts before the cage's far side."));
  return pins;
}

std::vector<std::string> renamed_parameters(const EngineGraph& graph) {
  std::vector<std::string> notes;
  for (const Parameter& parameter : graph.core.parameters) {
    if (!needs_tag(graph, parameter.name)) continue;
    notes.push_back(fmt::format("the parameter name {:?}, which Unreal reserves or cannot tell apart: use {:?}",
                                parameter.name, material_name(graph, parameter.name)));
  }
  return notes;
}

}  // namespace raygraph::unreal
