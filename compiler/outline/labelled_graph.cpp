#include "compiler/outline/labelled_graph.hpp"

#include <fmt/core.h>

namespace raygraph {

LabelledGraph read_labelled_graph(std::string_view text, const GraphOptions& options, Reporter& reporter,
                                  const Reading& reading) {
  LabelledGraph read;
  read.graph = read_graph(text, options, reporter, reading, &read.references);
  if (!read.graph) return read;
  const auto add = [&](Source source) {
    read.places[source] = read.sources.size();
    read.sources.push_back(source);
  };
  for (const Parameter& parameter : read.graph->parameters) add(&parameter);
  for (const Node& node : read.graph->nodes) {
    // Nodes that stand for a default or a literal have no place in the text.
    if (node.offset != 0) add(&node);
  }

  read.labels.resize(read.sources.size());
  std::unordered_map<std::string, int> counts;
  const auto name = [&](Source source, const std::string& wanted) {
    std::string label = wanted;
    while (counts.contains(label)) label = fmt::format("{}#{}", wanted, ++counts[wanted]);
    counts[label] = 1;
    read.labels[read.places.at(source)] = std::move(label);
  };
  // The names that a user chose go first, so that they keep their spelling when a path is spelt the same.
  for (const Parameter& parameter : read.graph->parameters) name(&parameter, parameter.name);
  std::vector<const Node*> named;
  for (const Node& node : read.graph->nodes) {
    if (node.offset != 0 && node.parent == nullptr && &node != read.graph->scene) named.push_back(&node);
  }
  std::ranges::stable_sort(named, {}, &Node::offset);
  for (const Node* node : named) name(node, node->name);
  name(read.graph->scene, "scene");
  for (const Node& node : read.graph->nodes) {
    if (node.offset != 0 && node.parent != nullptr)
      name(&node, read.labels[read.places.at(node.parent)] + '.' + node.name);
  }
  return read;
}

}  // namespace raygraph
