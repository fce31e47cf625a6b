#include "raygraph/outline.hpp"

#include <set>

#include "compiler/outline/shape_finder.hpp"
#include "compiler/outline/solo.hpp"

namespace raygraph {
namespace {

OutlineNode describe(const LabelledGraph& read, std::size_t place) {
  const std::string& label = read.labels[place];
  if (const auto* parameter = std::get_if<const Parameter*>(&read.sources[place]))
    return {label, (*parameter)->name, (*parameter)->kind, "parameters"};
  const Node* node = std::get<const Node*>(read.sources[place]);
  if (const auto use = read.references.uses.find(node); use != read.references.uses.end())
    return {label, node->name, use->second.subgraph, "subgraphs"};
  return {label, node->name, node->type->name, node->type->category};
}

// The reporter knows the imported files, so each node is put to it as a problem that has its place for a message.
void locate(std::vector<OutlineNode>& nodes, const LabelledGraph& read, Reporter& reporter, std::string_view file,
            std::string_view text) {
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    const auto* node = std::get_if<const Node*>(&read.sources[place]);
    reporter.add(node != nullptr ? (*node)->offset : read.references.parameter_offsets[place], {}, {},
                 std::to_string(place));
  }
  for (const Problem& located : reporter.locate(file, text)) {
    OutlineNode& node = nodes[std::stoul(located.message)];
    node.file = located.file;
    node.line = located.line;
  }
}

std::vector<Wire> wires_of(const LabelledGraph& read) {
  std::vector<Wire> wires;
  for (std::size_t to = read.graph->parameters.size(); to < read.sources.size(); ++to) {
    const auto inputs = read.references.sources.find(std::get<const Node*>(read.sources[to]));
    if (inputs == read.references.sources.end()) continue;
    for (const auto& [input, sources] : inputs->second) {
      std::set<std::size_t> seen;
      for (const Source source : sources) {
        const std::size_t from = read.places.at(source);
        if (seen.insert(from).second) wires.push_back({from, to, input});
      }
    }
  }
  return wires;
}

}  // namespace

std::optional<std::size_t> Outline::find(std::string_view label) const {
  const auto found = std::ranges::find(nodes, label, &OutlineNode::label);
  return found != nodes.end() ? std::optional<std::size_t>(found - nodes.begin()) : std::nullopt;
}

std::optional<Outline> outline_graph(std::string_view file, std::string_view text, const GraphOptions& options) {
  GraphOptions outside_engine = options;
  outside_engine.engine.reset();
  Reporter reporter;
  LabelledGraph read = read_shown_graph(text, outside_engine, reporter, {file});
  if (!read.graph) return std::nullopt;
  Outline outline = {.wires = wires_of(read)};
  for (std::size_t place = 0; place < read.sources.size(); ++place) outline.nodes.push_back(describe(read, place));
  locate(outline.nodes, read, reporter, file, text);
  outline.shapes = make_shape_finder(std::move(read));
  return outline;
}

}  // namespace raygraph
