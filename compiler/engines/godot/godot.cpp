// The files of the Godot target.
#include "compiler/engines/godot/godot.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace raygraph {
namespace godot {
namespace {

constexpr std::string_view material_file = R"([gd_resource type="ShaderMaterial" load_steps=2 format=3 uid="{}"]

[ext_resource type="Shader" path={} id="1"]

[resource]
render_priority = {}
shader = ExtResource("1")
)";

constexpr std::string_view scene_file = R"([gd_scene load_steps=2 format=3 uid="{}"]

[ext_resource type="Script" path={} id="1"]

[node name={} type="MeshInstance3D"]
script = ExtResource("1")
)";

/// A number of 63 bits, in Godot's digits.
std::string resource_uid(const std::string& file) {
  constexpr std::string_view digits = "abcdefghijklmnopqrstuvwxy012345678";
  std::string text;
  for (std::uint64_t id = stable_hash("godot/" + file) >> 1U; id > 0; id /= digits.size()) {
    text.insert(text.begin(), digits[id % digits.size()]);
  }
  return "uid://" + text;
}

std::string node_name(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return std::string_view(".:@/\"%").find(c) != std::string_view::npos; }, '_');
  return name;
}

/// Caustics and water redraw what is opaque, so they come before all else that is transparent.
int render_priority(Core::Pass pass) { return pass == Core::Pass::caustics || pass == Core::Pass::water ? -100 : 0; }

EngineFiles write(const EngineGraph& graph) {
  if (graph.name.find_first_of(":\\") != std::string::npos) {
    throw std::runtime_error("Godot cannot load a file with ':' or '\\' in its name; rename the graph");
  }
  EngineFiles result;
  const auto keep = [&result](const std::string& file, std::string text) {
    result.files[file] = std::move(text);
    result.kept.insert(file);
  };
  for (const auto& [pass, cage] : graph.drawn_passes()) {
    const std::string shader = file_stem(graph, pass) + ".gdshader";
    const std::string material = file_stem(graph, pass) + ".tres";
    result.shaders.push_back(shader);
    result.files[shader] = pass_shader(graph, pass);
    keep(material, fmt::format(material_file, resource_uid(material), string_literal(shader), render_priority(pass)));
  }
  const std::string script = graph.name + ".gd";
  const std::string scene = graph.name + ".tscn";
  result.files[script] = node_script(graph);
  result.files[graph.name + ".lights.gd"] = lights_script();
  keep(scene,
       fmt::format(scene_file, resource_uid(scene), string_literal(script), string_literal(node_name(graph.name))));
  if (graph.core.passes.contains(Core::Pass::solid)) {
    result.notes.emplace_back("the surface's motion vectors, for which Godot takes the cage's");
  }
  return result;
}

}  // namespace

std::string file_stem(const EngineGraph& graph, Core::Pass pass) {
  return pass == Core::Pass::solid ? graph.name : graph.name + '.' + pass_name(pass);
}

}  // namespace godot

const Engine godot_engine{"godot", Axes::graph, godot::write};

}  // namespace raygraph
