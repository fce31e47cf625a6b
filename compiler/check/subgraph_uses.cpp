// A use of a subgraph reads its nodes afresh, with its inputs' names bound to what the use gives.
#include <fmt/format.h>

#include "compiler/check/node_reader.hpp"

namespace raygraph {
namespace {

// Gives a node another type, with no inputs read.
void retype(Node& node, const NodeType& type) {
  node.type = &type;
  node.values.assign(type.inputs.size(), {});
  node.links.assign(type.inputs.size(), {});
  node.items.assign(type.inputs.size(), {});
  node.is_given.assign(type.inputs.size(), false);
}

}  // namespace

void NodeReader::read_unused_subgraphs(const SourceFile& file) {
  std::vector<const Subgraph*> own;
  for (const auto& [name, subgraph] : file.subgraphs) {
    if (subgraph != nullptr && subgraph->file == &file) own.push_back(subgraph);
  }
  // The large ones use the small ones, which then need no reading of their own.
  std::ranges::stable_sort(own, std::greater(), &Subgraph::size);
  for (const Subgraph* subgraph : own) {
    if (used_.contains(subgraph) || subgraph->state != Subgraph::usable) continue;
    if (expanded_ + subgraph->size > most_expanded_nodes) continue;
    expanded_ += subgraph->size;
    Node& node = graph_.nodes.emplace_back(Node{.name = subgraph->type.name});
    retype(node, subgraph->type);
    expand({.kind = Json::Kind::object}, node, *subgraph, &names_of(file));
  }
}

const Node* NodeReader::read_use(const Json& json, Node& node, const Subgraph& subgraph, Names* names) {
  if (subgraph.state != Subgraph::usable || expanded_ > most_expanded_nodes) return nullptr;
  // A subgraph's size covers the uses inside it.
  if (names->subgraph == nullptr) expanded_ += subgraph.size;
  if (expanded_ > most_expanded_nodes) {
    reporter_.add(
        json.offset, node.label(), {},
        fmt::format("with this use of {}, subgraphs expand to over {} nodes; name a use and share it, or repeat it",
                    quote(subgraph.type.name), most_expanded_nodes));
    return nullptr;
  }
  node.type = &subgraph.type;
  read_inputs(node, json, names);
  return expand(json, node, subgraph, names);
}

// `node` comes with the subgraph's type, and holds the inputs that were given.
const Node* NodeReader::expand(const Json& json, Node& node, const Subgraph& subgraph, Names* names) {
  used_.insert(&subgraph);
  Names inner = {*subgraph.file, &names_of(*subgraph.file), &subgraph, &node};
  for (std::size_t i = 0; i < subgraph.type.inputs.size(); ++i) {
    const InputType& input = subgraph.type.inputs[i];
    // A default sees the inputs before it.
    if (!node.is_given[i] && input.default_value) read_input(*input.default_value, {node, input, &inner}, i);
    declare(input.name, {.input = &input, .value = node.values[i], .nodes = node.links[i]}, inner);
  }
  declare_nodes(*subgraph.json, inner);
  read_declared(inner);
  const InputType output_input = {.name = "output", .type = "any"};
  const Node* output = read_output(*subgraph.json->find("output"), {node, output_input, &inner});
  if (output == nullptr) return nullptr;
  if (references_ != nullptr) references_->uses[&node] = {subgraph.type.name, output};

  // A shape gets a node round it for the inputs that every shape has.
  retype(node, node_types().at(output->type->is_shape() ? "union" : "value"));
  check_keys(node, json, &subgraph);
  if (output->type->is_shape()) {
    node.list("shapes") = {output};
    read_inputs(node, json, names, &subgraph);
    return &node;
  }
  if (output->type->role != Role::value) return output;
  node.result = output->result;
  return &node;
}

// A node of any kind. An expression or a literal gets a node to stand for it.
const Node* NodeReader::read_output(const Json& json, const Site& site) {
  if (json.is(Json::Kind::object)) return read_inline(json, site, site.input.name, "shape");
  Named* named = json.is(Json::Kind::string) ? find(json.text, site) : nullptr;
  if (named != nullptr && named->json != nullptr) return follow(*named, json.offset, site);
  if (named != nullptr && named->input != nullptr &&
      (named->input->type == "shape" || named->input->type == "material")) {
    if (!named->nodes.empty()) return named->nodes.front();
    if (named->input->type == "shape") return nullptr;
    Node& stand_in = graph_.add_default("lambert");
    stand_in.name = json.text;
    left_out_.insert(&stand_in);
    return &stand_in;
  }
  const Value result = read_value(json, site);
  return result
             ? &graph_.nodes.emplace_back(Node{
                   .type = &node_types().at("value"), .name = site.input.name, .parent = &site.node, .result = result})
             : nullptr;
}

}  // namespace raygraph
