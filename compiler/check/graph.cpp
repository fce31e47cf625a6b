#include "compiler/check/graph.hpp"

#include <fmt/format.h>

#include "compiler/check/node_reader.hpp"
#include "compiler/check/parameters.hpp"
#include "compiler/check/step_budget.hpp"
#include "compiler/check/variants.hpp"

namespace raygraph {

const Node* Node::link(std::string_view input) const { return list(input).empty() ? nullptr : list(input).front(); }

Bindings Node::bindings() const {
  Bindings bound;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] && !type->inputs[i].is_common) bound.emplace(type->inputs[i].name, values[i]);
    for (std::size_t k = 0; k < items[i].size(); ++k) bound.emplace(item_name(type->inputs[i].name, k), items[i][k]);
  }
  return bound;
}

std::string Node::label() const {
  constexpr int most_steps = 4;
  std::string path = name;
  int steps = 0;
  for (const Node* above = parent; above != nullptr; above = above->parent) {
    if (++steps <= most_steps || above->parent == nullptr)
      path.insert(0, above->name + (steps > most_steps + 1 ? "..." : "."));
  }
  return path;
}

std::string Node::identifier() const { return parent != nullptr ? type->name : to_identifier(name, type->name); }

Node& Graph::add_default(std::string_view type) {
  Reporter ignored;
  Node& node = nodes.emplace_back(Node{.type = &node_types().find(type)->second, .name = std::string(type)});
  NodeReader(*this, ignored, {}, {}).read_defaults(node);
  return node;
}

std::string to_identifier(std::string_view text, std::string_view otherwise) {
  constexpr std::size_t longest = 40;
  std::string word;
  bool has_gap = false;
  for (const char c : text.substr(0, longest)) {
    const bool is_kept = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    if (is_kept && has_gap && !word.empty()) word += '_';
    if (is_kept) word += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    has_gap = !is_kept;
  }
  if (word.empty()) return std::string(otherwise);
  // Shading languages keep some beginnings for themselves, and the core keeps `rg`.
  const std::string first = word.substr(0, word.find('_'));
  const bool is_taken = word[0] <= '9' || first == "gl" || first == "webgl" || first == "rg" || word.starts_with("spv");
  return is_taken ? fmt::format("{}_{}", otherwise, word) : word;
}

std::unique_ptr<Graph> read_graph(std::string_view text, const GraphOptions& options, Reporter& reporter,
                                  const Reading& reading) {
  return read_graph(text, options, reporter, reading, nullptr);
}

std::unique_ptr<Graph> read_graph(std::string_view text, const GraphOptions& options, Reporter& reporter,
                                  const Reading& reading, References* references) {
  std::optional<Json> root = read_root(text, 0, reporter);
  if (!root || !apply_variant(*root, options.variant, reporter)) return nullptr;
  const Library library({.path = std::string(reading.file), .text = std::string(text), .root = std::move(*root)},
                        options, reporter);
  const SourceFile& file = library.main_file();
  if (library.size() > most_expanded_nodes) {
    reporter.add(file.root.offset, {}, {},
                 fmt::format("the graph has over {} nodes, with its subgraphs expanded; name a shape and share it, or "
                             "repeat it",
                             most_expanded_nodes));
    return nullptr;
  }

  auto graph = std::make_unique<Graph>();
  for (const char* part : {"frame.world_x", "frame.world_y", "frame.world_z", "frame.world_origin"}) {
    if (options.engine) graph->values.to_world.push_back(graph->values.symbol(part, 3, uses::parameter));
  }
  const std::span<const Json> parameters = named_members(file.root, "parameters", reporter);
  read_parameters(parameters, options, *graph, reporter);
  if (references != nullptr)
    std::ranges::transform(parameters, std::back_inserter(references->parameter_offsets), &Json::key_offset);
  NodeReader reader(*graph, reporter, options, reading.check_glsl, references);
  reader.read_named_nodes(file);
  if (const Json* scene = file.root.find("scene")) {
    graph->scene = reader.read_scene(*scene, file);
  } else if (!reading.is_only_checked || file.subgraphs.empty()) {
    reporter.add(file.root.offset, {}, {}, "the graph has no \"scene\"");
  }
  if (reading.is_only_checked) reader.read_unused_subgraphs(file);
  if (!reporter.empty()) return nullptr;
  limit_cells(*graph);
  if (graph->scene != nullptr) check_step_budget(*graph->scene, reporter);
  return reporter.empty() ? std::move(graph) : nullptr;
}

}  // namespace raygraph
