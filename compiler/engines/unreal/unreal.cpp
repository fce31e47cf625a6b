// Unreal's assets are binary, so this target writes their parts, and a script that builds them in the editor.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "compiler/engines/engine.hpp"
#include "compiler/engines/unreal/editor_script.hpp"
#include "compiler/engines/unreal/exr.hpp"
#include "compiler/engines/unreal/lights_component.hpp"
#include "compiler/engines/unreal/shader.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph::unreal {
namespace {

using Json = nlohmann::ordered_json;
using Pass = Core::Pass;

std::string tooltip(const Parameter& parameter) {
  std::string text = parameter.label;
  const auto add = [&](const std::string& line) { text += (text.empty() || line.empty() ? "" : "\n") + line; };
  add(parameter.description);
  if (parameter.kind == "boolean") add("0 or 1");
  if (!parameter.min.empty()) add(fmt::format("At least {}", fmt::join(parameter.min, ", ")));
  if (!parameter.max.empty()) add(fmt::format("At most {}", fmt::join(parameter.max, ", ")));
  return text;
}

Json describe(const Parameter& parameter) {
  Json json{{"name", parameter.name},
            {"group", parameter.group.empty() ? "Graph" : parameter.group},
            {"about", tooltip(parameter)},
            {"default", parameter.default_value}};
  if (parameter.kind == "boolean") json["range"] = {0.0, 1.0};
  if (parameter.min.size() == 1 && parameter.max.size() == 1) json["range"] = {parameter.min[0], parameter.max[0]};
  return json;
}

Json describe(const std::vector<Pin>& pins) {
  Json list = Json::array();
  for (const Pin& pin : pins) {
    list.push_back({{"name", pin.name}, {"type", pin.type}});
    if (!pin.parameter.name.empty()) list.back()["parameter"] = describe(pin.parameter);
  }
  return list;
}

/// More than 8 bits a channel.
bool is_deep(const EngineTexture& texture) {
  constexpr std::size_t png_bit_depth = 24;
  return texture.image == nullptr || (texture.ending == "png" && texture.bytes.at(png_bit_depth) == 16);
}

class Writer {
 public:
  explicit Writer(const EngineGraph& source) : graph(source) {}

  EngineFiles write() {
    Json passes = Json::array();
    for (const auto& [pass, bounds] : graph.core.passes) passes.push_back(add_pass(pass, bounds));
    const Json build{{"asset", asset_name()}, {"shaders", texts}, {"textures", add_textures()}, {"passes", passes}};
    result.files[graph.name + ".unreal.json"] = build.dump(1, ' ', true, Json::error_handler_t::replace) + "\n";
    result.files[graph.name + ".unreal.py"] = editor_script();
    result.notes = renamed_parameters(graph);
    if (graph.core.passes.contains(Pass::solid)) {
      result.notes.emplace_back("the surface's shadows on itself, since Unreal's shadow maps ignore a depth offset");
      result.notes.emplace_back("the hit's own motion vectors, for which Unreal takes the cage's");
    }
    return std::move(result);
  }

 private:
  /// Assets' names ignore case, and allow few characters.
  [[nodiscard]] std::string asset_name() const {
    const auto is_plain = [](char c) { return is_identifier_character(c) && (c < 'A' || c > 'Z'); };
    if (std::ranges::all_of(graph.name, is_plain)) return graph.name;
    return fmt::format("{}_{:04x}", graph.identifier, stable_hash(graph.name) & 0xffffU);
  }

  Json add_node(const CustomNode& node, const std::string& infix, const std::string& include_infix) {
    const std::string file = graph.name + infix + ".custom.hlsl";
    const std::string include = graph.name + include_infix + ".ush";
    result.files[file] = node.text;
    texts.push_back(file);
    if (!result.files.contains(include)) result.shaders.push_back(include);
    result.files[include] += node.include;
    return {
        {"file", file}, {"type", node.type}, {"inputs", describe(node.inputs)}, {"outputs", describe(node.outputs)}};
  }

  Json add_pass(Pass pass, const std::optional<Bounds>& bounds) {
    const std::string name = pass_name(pass);
    const std::string infix = pass == Pass::solid ? "" : "." + name;
    Json json{{"pass", name}, {"node", add_node(custom_node(graph, {pass}), infix, infix)}};
    if (bounds) json["bounds"] = {{"min", bounds->min}, {"max", bounds->max}};
    if (pass == Pass::solid) {
      json["uses"] = {"solid"};
      json["is_lit"] = graph.lighting == Lighting::engine;
      json["offset"] = add_node(cage_node(graph), ".cage", infix);
      return json;
    }
    json["uses"] = Json::array({"cage", "post"});
    json["order"] = pass == Pass::media ? 1 : 0;
    if (pass != Pass::media) json["uses"].push_back("surface");
    if (pass == Pass::caustics)
      json["function"] = add_node(custom_node(graph, {pass, true}), infix + "_function", infix);
    if (takes_lights(graph, pass)) {
      const std::string stem = asset_name() + "_lights";
      result.files[stem + ".h"] = lights_component(stem, asset_name());
    }
    return json;
  }

  Json add_textures() {
    Json list = Json::array();
    for (const Pin& pin : graph_pins(graph)) {
      if (pin.texture == nullptr) continue;
      const EngineTexture& texture = *pin.texture;
      const bool is_data = texture.image == nullptr;
      const std::string file = fmt::format("{}.{}.{}", graph.name, pin.name, is_data ? "exr" : texture.ending);
      result.files[file] =
          is_data ? exr_file(texture.bytes, texture.width, texture.height) : std::string(texture.bytes);
      list.push_back({{"pin", pin.name}, {"file", file}, {"is_deep", is_deep(texture)}});
    }
    return list;
  }

  const EngineGraph& graph;
  EngineFiles result;
  std::vector<std::string> texts;
};

EngineFiles write(const EngineGraph& graph) { return Writer(graph).write(); }

}  // namespace
}  // namespace raygraph::unreal

const raygraph::Engine raygraph::unreal_engine{"unreal", Axes::unreal, unreal::write};
