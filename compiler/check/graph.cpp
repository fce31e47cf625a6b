#include "compiler/check/graph.hpp"

#include <fmt/format.h>

#include "compiler/check/node_reader.hpp"
#include "compiler/check/parameters.hpp"

namespace raygraph {
namespace {

// Gives false if the rest of the file may mean something else.
bool check_version(const Json& root, Reporter& reporter) {
  const Json* version = root.find("raygraph");
  if (version == nullptr) {
    reporter.add(root.offset, {}, {},
                 fmt::format("the format version is missing; add \"raygraph\": {}", format_version));
  } else if (version->is(Json::Kind::number) && version->number > format_version) {
    reporter.add(version->offset, {}, {},
                 fmt::format("this graph has format version {}, and this raygraph reads version {}; upgrade raygraph",
                             version->number, format_version));
    return false;
  } else if (version->is(Json::Kind::number) ? version->number != format_version
                                             : version->text != std::to_string(format_version)) {
    reporter.add(version->offset, {}, {}, fmt::format("the format version must be {}", format_version));
  }
  return true;
}

// The members of `parameters` or `nodes`.
std::span<const Json> named_members(const Json& root, std::string_view key, Reporter& reporter) {
  const Json* object = root.find(key);
  if (object == nullptr) return {};
  if (!object->is(Json::Kind::object)) {
    reporter.add(object->offset, {}, {},
                 fmt::format("\"{}\" must be an object of names, not {}", key, object->describe()));
    return {};
  }
  if (const Json* nameless = object->find("")) reporter.add(nameless->key_offset, {}, {}, "a name cannot be empty");
  return object->items;
}

}  // namespace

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
  NodeReader(*this, ignored, {}).read_inputs(node, Json{.kind = Json::Kind::object});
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

std::unique_ptr<Graph> read_graph(std::string_view text, const GraphOptions& options, Reporter& reporter) {
  const std::optional<Json> root = parse_json(text, reporter);
  if (!root) return nullptr;
  if (!root->is(Json::Kind::object)) {
    reporter.add(root->offset, {}, {}, fmt::format("a graph is an object, not {}", root->describe()));
    return nullptr;
  }
  if (!check_version(*root, reporter)) return nullptr;
  report_unknown_keys(*root, {"raygraph", "parameters", "nodes", "scene", "$schema", "description", "editor"}, {},
                      reporter);

  auto graph = std::make_unique<Graph>();
  read_parameters(named_members(*root, "parameters", reporter), options, *graph, reporter);
  NodeReader reader(*graph, reporter, named_members(*root, "nodes", reporter));
  reader.read_named_nodes();
  if (const Json* scene = root->find("scene")) {
    graph->scene = reader.read_scene(*scene);
  } else {
    reporter.add(root->offset, {}, {}, "the graph has no \"scene\"");
  }
  return reporter.empty() ? std::move(graph) : nullptr;
}

}  // namespace raygraph
