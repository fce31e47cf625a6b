#include "compiler/engines/unreal/shader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/emit/template.hpp"
#include "compiler/engines/unreal/shader_text.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph::unreal {
namespace {

using Pass = Core::Pass;

std::string indented(std::string_view text) {
  std::string result;
  for (const std::string_view line : split_lines(text)) result += line.empty() ? "\n" : fmt::format("    {}\n", line);
  return result;
}

/// What a struct cannot hold, and the functions.
struct SplitCore {
  std::string declarations;
  std::string functions;
};

SplitCore split_core(std::string code) {
  // Only comments can hold other characters, and Unreal's preprocessor is for ASCII.
  std::ranges::replace_if(
      code, [](char c) { return static_cast<unsigned char>(c) > 127; }, '?');
  SplitCore split;
  std::string comments;
  bool is_declaration = false;
  for (const std::string_view line : split_lines(code)) {
    if (!is_declaration && (line.empty() || line.starts_with("//"))) {
      comments.append(line) += '\n';
      continue;
    }
    is_declaration = is_declaration || line.starts_with("struct ") || line.starts_with("static const ");
    (is_declaration ? split.declarations : split.functions).append(comments).append(line) += '\n';
    comments.clear();
    if (!line.starts_with(' ') && line.ends_with(';')) is_declaration = false;
  }
  return split;
}

/// Methods cannot see a node's pins, so the hooks read these members.
struct Members {
  std::string declarations = "float3 anchor;\n";
  std::string assignments;

  void add(std::string_view type, std::string_view name, std::string_view value) {
    declarations += fmt::format("{} {};\n", type, name);
    assignments += fmt::format("host.{} = {};\n", name, value);
  }
};

void add_lights(const std::string& prefix, Hooks& hooks, Members& members) {
  members.add("bool", "has_field", "FieldDistance > -1e8");
  members.add("int", "light_count", fmt::format("(int)clamp(LightCount, 0.0, {}.0)", light_slots));
  constexpr std::array<std::pair<const char*, const char*>, 4> lists{
      {{"positions", "Position"}, {"directions", "Direction"}, {"colors", "Color"}, {"rights", "Right"}}};
  for (const auto& [list, pin] : lists) {
    members.declarations += fmt::format("float4 light_{}[{}];\n", list, light_slots);
    for (int slot = 0; slot < light_slots; ++slot) {
      members.assignments += fmt::format("host.light_{0}[{1}] = Light{1}{2};\n", list, slot, pin);
    }
  }
  std::string reads;
  for (int slot = 0; slot < light_slots; ++slot) {
    members.assignments += fmt::format("host.light_positions[{}].xyz += WorldOrigin - host.anchor;\n", slot);
    for (const auto& [type, ending] : {std::pair{"Texture2D", "Depth"}, std::pair{"TextureCube", "Cube"}}) {
      const std::string name = fmt::format("Light{}{}", slot, ending);
      members.add(type, name, name);
      members.add("SamplerState", name + "Sampler", name + "Sampler");
    }
    reads += fill(shadow_read, {{"slot", std::to_string(slot)}});
  }
  hooks["rg_host_light_count"] = "return 1 + light_count;";
  hooks["rg_host_light"] = fill(light_hook, {{"p", prefix}});
  hooks["rg_host_shadow"] = fill(shadow_hook, {{"reads", reads}});
  hooks["rg_host_sky"] = sky_hook;
  hooks["rg_host_distance"] = distance_hook;
}

std::string pass_word(NodeKind kind) { return pass_name(kind.pass) + (kind.is_function ? "_function" : ""); }

std::vector<std::string> exports(NodeKind kind) {
  if (kind.is_function) return {"rg_caustics_at"};
  return pass_exports(kind.pass);
}

CustomNode bare_node(const EngineGraph& graph, NodeKind kind) {
  CustomNode node;
  node.type = kind.pass == Pass::solid ? "float" : "float3";
  node.inputs = all_pins(graph, kind.pass);
  if (kind.is_function) {
    std::erase_if(node.inputs, [](const Pin& pin) { return pin.name == "Side" || pin.name == "SceneDepth"; });
    node.inputs.push_back({"Depth", "float"});
    node.inputs.push_back({"FloorNormal", "float3"});
  } else if (kind.pass == Pass::solid) {
    node.outputs = {{"BaseColor", "float3"},       {"Metallic", "float"},        {"Specular", "float"},
                    {"Roughness", "float"},        {"EmissiveColor", "float3"},  {"Normal", "float3"},
                    {"AmbientOcclusion", "float"}, {"PixelDepthOffset", "float"}};
  } else {
    node.outputs = {{"Through", "float3"}};
  }
  return node;
}

void finish(CustomNode& node, const std::string& function, std::string_view stage, const std::string& types,
            const std::string& body) {
  std::string signature = fmt::format("    FMaterial{}Parameters Parameters", stage);
  std::string listing;
  for (const Pin& pin : node.inputs) {
    signature += fmt::format(",\n    {} {}", pin.type, pin.name);
    if (pin.is_texture()) signature += fmt::format(", SamplerState {}Sampler", pin.name);
    listing += fmt::format("//   input {} {}\n", pin.type, pin.name);
  }
  for (const Pin& pin : node.outputs) {
    signature += fmt::format(",\n    inout {} {}", pin.type, pin.name);
    listing += fmt::format("//   output {} {}\n", pin.type, pin.name);
  }
  node.text = fmt::format("// Generated by raygraph, for a Custom node that gives a {}. Its pins:\n{}\n{}{}", node.type,
                          listing, types, body);
  node.include = fmt::format("#ifndef {0}_included\n#define {0}_included\n\n{1}{2} {0}(\n{3})\n{{\n{4}}}\n\n#endif\n",
                             function, types, node.type, signature, indented(body));
}

}  // namespace

CustomNode custom_node(const EngineGraph& graph, NodeKind kind) {
  const std::string function = graph.identifier + "_" + pass_word(kind);
  const std::string prefix = function + "_rg_";
  Hooks hooks;
  Members members;
  if (kind.pass != Pass::solid && !kind.is_function) hooks["rg_host_scene_depth"] = scene_depth_hook;
  if (kind.pass == Pass::water) hooks["rg_host_scene_color"] = scene_color_hook;
  if (takes_lights(graph, kind.pass)) add_lights(prefix, hooks, members);

  std::string knobs;
  std::string arguments = "inputs";
  for (const Pin& pin : graph_pins(graph)) {
    if (pin.is_texture()) {
      arguments += fmt::format(", {0}, {0}Sampler", pin.name);
    } else {
      knobs += fmt::format("inputs.{} = {}{};\n", pin.parameter.identifier, pin.name,
                           pin.parameter.components == 2 ? ".xy" : "");
    }
  }
  const SplitCore core = split_core(graph.code(Language::hlsl, exports(kind), hooks, prefix));
  const Fill with{{"p", prefix},
                  {"anchor", graph.core.reads_world ? "WorldOrigin" : "0"},
                  {"members", members.assignments},
                  {"knobs", knobs},
                  {"arguments", arguments},
                  {"effects", flag(graph.core.has_effects)},
                  {"function", flag(kind.is_function)},
                  {"media", flag(kind.pass == Pass::media)},
                  {"caustics", flag(kind.pass == Pass::caustics)},
                  {"water", flag(kind.pass == Pass::water)}};
  const std::string_view ending = kind.is_function           ? function_text
                                  : kind.pass == Pass::solid ? solid_text
                                                             : effect_text;
  const std::string types = fmt::format("{}\nstruct {}Host\n{{\n{}}};\n\n", core.declarations, prefix,
                                        indented(members.declarations + core.functions));
  CustomNode node = bare_node(graph, kind);
  finish(node, function, "Pixel", types, fill(setup_text, with) + fill(ending, with));
  return node;
}

CustomNode cage_node(const EngineGraph& graph) {
  CustomNode node;
  node.type = "float3";
  node.inputs = cage_pins();
  finish(node, graph.identifier + "_cage", "Vertex", "", std::string(cage_text));
  return node;
}

}  // namespace raygraph::unreal
