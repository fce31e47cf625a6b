#include "compiler/check/node_reader.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "compiler/check/sheets.hpp"
#include "compiler/values/maths.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

std::string unknown_input(const NodeType& type, const std::string& key, const Subgraph* subgraph) {
  std::vector<std::string> names;
  if (subgraph != nullptr) {
    for (const InputType& input : subgraph->type.inputs) names.push_back(input.name);
  }
  for (const InputType& input : type.inputs) {
    if (subgraph == nullptr || input.is_common) names.push_back(input.name);
  }
  return fmt::format("{} has no such input{}", subgraph != nullptr ? subgraph->type.name : type.name,
                     names.empty() ? "" : near_miss_or_list(key, names, "it has"));
}

std::string missing_type(std::string_view product) {
  const std::string_view example = product == "material" ? "lambert"
                                   : product == "light"  ? "directional_light"
                                   : product == "effect" ? "fog"
                                   : product == "value"  ? "value"
                                                         : "sphere";
  return fmt::format("a node needs a \"type\", such as {}", quote(example));
}

// Why a name is no node's type.
std::string type_problem(const std::string& name, const SourceFile& file, Reporter& reporter) {
  if (const auto found = node_types().find(name); found != node_types().end()) {
    return quote(name) + (found->second.role == Role::function
                              ? " is not a node; call it in an expression"
                              : " is not a node; write its inputs in place, with no \"type\"");
  }
  std::vector<std::string> subgraphs;
  if (reporter.may_search(file.subgraphs.size())) {
    for (const auto& [key, subgraph] : file.subgraphs) subgraphs.push_back(key);
  }
  const std::string hint = near_miss(name, subgraphs);
  return hint.empty() ? unknown_type(name, false) : fmt::format("unknown type {}{}", quote(name), hint);
}

std::string with_article(const std::string& product) { return (product == "effect" ? "an " : "a ") + product; }

bool takes_shapes(const InputType& input) { return input.type == "shape" || input.type == "shapes"; }

}  // namespace

NodeReader::NodeReader(Graph& graph, Reporter& reporter, GraphOptions options, GlslCheck check_glsl,
                       References* references)
    : graph_(graph),
      reporter_(reporter),
      options_(std::move(options)),
      check_glsl_(std::move(check_glsl)),
      references_(references) {}

void NodeReader::read_named_nodes(const SourceFile& file) {
  main_file_ = &file;
  read_declared(names_of(file));
}

const Node* NodeReader::read_scene(const Json& json, const SourceFile& file) {
  Node& node = graph_.nodes.emplace_back(Node{.type = &node_types().at("scene"), .name = "scene"});
  const Node* scene = read_node(json, node, &names_of(file));
  if (scene != nullptr) cells_.report_strays(*scene, reporter_);
  return scene;
}

void NodeReader::read_defaults(Node& node) { read_inputs(node, Json{.kind = Json::Kind::object}, nullptr); }

NodeReader::Names& NodeReader::names_of(const SourceFile& file) {
  if (const auto known = files_.find(&file); known != files_.end()) return known->second;
  Names& names = files_.emplace(&file, Names{file}).first->second;
  for (std::size_t i = 0; &file == main_file_ && i < graph_.parameters.size(); ++i) {
    declare(graph_.parameters[i].name, {.parameter = &graph_.parameters[i], .value = graph_.parameter_values[i]},
            names);
  }
  declare_nodes(file.root, names);
  return names;
}

void NodeReader::declare(std::string_view name, Named named, Names& names) {
  const Json* json = named.json;
  named.home = &names;
  const auto [entry, is_new] = names.named.emplace(name, std::move(named));
  if (is_new) names.order.push_back(name);
  if (!is_new && json != nullptr && entry->second.json == nullptr) {
    reporter_.add(json->key_offset, json->key, {},
                  entry->second.input != nullptr ? "an input has this name too" : "a parameter has this name too");
  }
}

void NodeReader::declare_nodes(const Json& owner, Names& names) {
  for (const Json& member : named_members(owner, "nodes", reporter_)) declare(member.key, {.json = &member}, names);
}

void NodeReader::read_declared(Names& names) {
  Node outside;
  const InputType none;
  for (const std::string_view name : names.order) {
    if (Named& named = names.named.at(name); named.json != nullptr) follow(named, named.json->offset, {outside, none});
  }
}

NodeReader::Named* NodeReader::find(std::string_view name, const Site& site) {
  for (Names* names = site.names; names != nullptr; names = names->outer) {
    if (const auto found = names->named.find(name); found != names->named.end()) return &found->second;
  }
  return nullptr;
}

Node& NodeReader::place_of(Named& named) {
  if (named.place == nullptr)
    named.place = &graph_.nodes.emplace_back(Node{.name = named.json->key, .parent = named.home->use});
  return *named.place;
}

std::vector<std::string> NodeReader::names_to_suggest(const Site& site) {
  std::vector<std::string> all;
  for (const Names* names = site.names; names != nullptr && reporter_.may_search(names->order.size());
       names = names->outer) {
    all.insert(all.end(), names->order.begin(), names->order.end());
  }
  return all;
}

void NodeReader::fail(std::size_t offset, const Site& site, std::string message) {
  reporter_.add(offset, site.node.label(), site.input.name, std::move(message));
}

void NodeReader::note_source(Source source, const Site& site) {
  if (references_ != nullptr && site.names != nullptr)
    references_->sources[&site.node][site.input.name].push_back(source);
}

// A parameter, or a subgraph's input, which passes on whatever feeds it.
void NodeReader::note_given(const Named& named, const Site& site) {
  if (named.parameter != nullptr) note_source(named.parameter, site);
  if (named.input == nullptr || references_ == nullptr) return;
  std::unordered_set<Source> seen;
  for (const Source source : std::vector(references_->sources[named.home->use][named.input->name])) {
    if (seen.insert(source).second) note_source(source, site);
  }
}

const Node* NodeReader::follow(Named& named, std::size_t offset, const Site& site) {
  const std::string& name = named.json->key;
  if (named.state == Named::reading) {
    fail(offset, site, "this closes a cycle: " + list_cycle(trail_, name));
  } else if (named.state == Named::unread) {
    named.state = Named::reading;
    trail_.push_back(name);
    if (const Node* node = read_node(*named.json, place_of(named), named.home)) named.nodes = {node};
    trail_.pop_back();
    named.state = Named::read;
  }
  if (named.nodes.empty()) return nullptr;
  note_source(named.place, site);
  site.node.height = std::max(site.node.height, named.nodes.front()->height + 1);
  return named.nodes.front();
}

const Node* NodeReader::read_node(const Json& json, Node& node, Names* names, std::string_view product) {
  if (!json.is(Json::Kind::object)) {
    reporter_.add(json.offset, node.label(), {}, fmt::format("expected an object, not {}", json.describe()));
    return nullptr;
  }
  node.offset = json.offset;
  const Node* result = nullptr;
  if (depth_ <= max_node_depth) {
    ++depth_;
    result = read_typed(json, node, names, product);
    --depth_;
  }
  if (std::max(depth_, node.height - 1) > max_node_depth && !std::exchange(is_too_deep_, true)) {
    reporter_.add(json.offset, node.label(), {}, fmt::format("nodes nest more than {} deep", max_node_depth));
  }
  return is_too_deep_ ? nullptr : result;
}

// Settings come with their type; a node names its own.
const Node* NodeReader::read_typed(const Json& json, Node& node, Names* names, std::string_view product) {
  const StackLevel level;
  if (level.is_last()) return on_fresh_stack([&] { return read_typed(json, node, names, product); });
  const Json* name = json.find("type");
  if (node.type == nullptr && (name == nullptr || !name->is(Json::Kind::string))) {
    const auto misspelt = std::ranges::find_if(
        json.items, [](const Json& member) { return !near_miss(member.key, std::array{std::string("type")}).empty(); });
    const bool has_typo = name == nullptr && misspelt != json.items.end();
    reporter_.add(
        has_typo ? misspelt->key_offset : json.offset, node.label(), {},
        has_typo ? fmt::format("unknown key {}; did you mean \"type\"?", quote(misspelt->key)) : missing_type(product));
    return nullptr;
  }
  if (node.type == nullptr) {
    const auto subgraph = names != nullptr ? find_subgraph(names->file, name->text, names->subgraph) : std::nullopt;
    if (subgraph) return *subgraph != nullptr ? read_use(json, node, **subgraph, names) : nullptr;
    const auto found = node_types().find(name->text);
    if (found == node_types().end() || !found->second.is_node()) {
      if (names != nullptr && !names->file.has_lost_import)
        reporter_.add(name->offset, node.label(), {}, type_problem(name->text, names->file, reporter_));
      return nullptr;
    }
    node.type = &found->second;
  }
  check_keys(node, json, nullptr);
  read_inputs(node, json, names);
  if (node.type->category == "custom") return read_custom(json, node, names);
  finish(node);
  return &node;
}

const Node* NodeReader::read_inline(const Json& json, const Site& site, std::string place, std::string_view product) {
  Node& stored = graph_.nodes.emplace_back(Node{.name = std::move(place), .parent = &site.node});
  note_source(&stored, site);
  const Node* node = read_node(json, stored, site.names, product);
  if (node != nullptr) site.node.height = std::max(site.node.height, node->height + 1);
  return node;
}

// A use of a subgraph has that one's inputs, and of its own type's only those that every shape has.
void NodeReader::check_keys(const Node& node, const Json& object, const Subgraph* subgraph) {
  const NodeType& type = *node.type;
  for (const Json& member : object.items) {
    if (is_note(member) || (member.key == "type" && type.role != Role::settings)) continue;
    const std::optional<std::size_t> index = type.find_input(member.key);
    if (index && (subgraph == nullptr || type.inputs[*index].is_common)) continue;
    if (subgraph != nullptr && subgraph->type.find_input(member.key)) continue;
    reporter_.add(member.key_offset, node.label(), member.key, unknown_input(type, member.key, subgraph));
  }
}

// With a subgraph, the node holds that one's output already, and reads only the common inputs that it left over.
void NodeReader::read_inputs(Node& node, const Json& object, Names* names, const Subgraph* subgraph) {
  const NodeType& type = *node.type;
  node.values.resize(type.inputs.size());
  node.links.resize(type.inputs.size());
  node.items.resize(type.inputs.size());
  node.is_given.resize(type.inputs.size());
  // The shapes inside decide whether this one is flat, and so how its other inputs are read.
  for (const bool is_shapes_turn : {true, false}) {
    for (std::size_t index = 0; index < type.inputs.size(); ++index) {
      const InputType& input = type.inputs[index];
      if (takes_shapes(input) != is_shapes_turn || (subgraph != nullptr && !input.is_common)) continue;
      const bool is_taken = subgraph != nullptr && subgraph->type.find_input(input.name);
      if (const Json* member = is_taken ? nullptr : object.find(input.name)) {
        node.is_given[index] = true;
        read_input(*member, {node, input, names}, index);
      } else if (input.is_required) {
        fail(object.offset, {node, input}, type.name + " needs this input");
      } else if (input.default_value && !is_subgraph(type)) {
        read_input(*input.default_value, {node, input}, index);
      }
    }
    if (is_shapes_turn && type.is_shape()) set_dimension(node);
  }
  check_lists(node, object);
  if (type.find_input("min") && type.find_input("max") && !is_subgraph(type)) {
    const Value low = node.value("min");
    const Value high = node.value("max");
    for (int i = 0; low && high && low.width() > 1 && low.width() == high.width() && i < low.width(); ++i) {
      if ((low - high).range(i).low > 0)
        reporter_.add(node.offset, node.label(), "min", "min must not be above max on any axis");
    }
  }
}

// Works out a value node's result, if all its inputs could be read.
void NodeReader::finish(Node& node) {
  const NodeType& type = *node.type;
  if (type.role != Role::value) return;
  for (std::size_t index = 0; index < type.inputs.size(); ++index) {
    const InputType& input = type.inputs[index];
    if (!node.values[index] && (node.is_given[index] || input.is_required || input.default_value)) return;
  }
  Bindings bindings = node.bindings();
  if (const std::string problem = type.name == "image_3d" && !is_subgraph(type) ? bind_slicing(graph_, bindings) : "";
      !problem.empty())
    return reporter_.add(node.offset, node.label(), "tiles", problem);
  try {
    const Value result = run_body(graph_.values, type, std::move(bindings)).at("result");
    node.result = graph_.values.name(result, node.identifier() + "_value");
  } catch (const std::invalid_argument& error) {
    reporter_.add(node.offset, node.label(), {}, error.what());
  }
}

void NodeReader::read_input(const Json& json, const Site& site, std::size_t index) {
  const InputType& input = site.input;
  std::vector<const Node*>& links = site.node.links[index];
  if (input.type == "code" || input.type == "arguments") return;
  const auto names_list = [&](const Json& name) {
    const Named* named = name.is(Json::Kind::string) ? find(name.text, site) : nullptr;
    return named != nullptr && named->input != nullptr && named->input->is_list();
  };
  if (input.fewest_items > 0) {
    read_list(json, site, index);
  } else if (input.width() || input.is_constant || input.type == "image") {
    site.node.values[index] = read_fitted(json, site);
  } else if (!input.is_list() || names_list(json)) {
    read_links(json, site, input.name, links);
  } else if (json.is(Json::Kind::array)) {
    for (std::size_t i = 0; i < json.items.size(); ++i)
      read_links(json.items[i], site, fmt::format("{}[{}]", input.name, i), links);
  } else {
    fail(json.offset, site, fmt::format("expected a list of {}, not {}", input.type, json.describe()));
  }
}

bool NodeReader::check_product(const Node* node, const std::string& wanted, std::size_t offset, const Site& site) {
  if (node == nullptr || node->type->product() == wanted) return node != nullptr;
  const bool is_inline = node->parent == &site.node;
  fail(offset, site,
       fmt::format("expected {}, but {} is {}", with_article(wanted), is_inline ? node->type->name : quote(node->name),
                   with_article(node->type->product())));
  return false;
}

// Adds one node, or all of those in a subgraph's input.
void NodeReader::read_links(const Json& json, const Site& site, std::string place, std::vector<const Node*>& links) {
  const std::string wanted = site.input.product();
  if (const NodeType* settings = site.input.settings()) {
    // `"shadow": true` asks for the defaults, and `false` for none.
    if (json.is(Json::Kind::boolean) && site.node.type->role == Role::light) {
      if (json.number != 0) links.push_back(&graph_.add_default(wanted));
      return;
    }
    Node& stored = graph_.nodes.emplace_back(Node{.type = settings, .name = std::move(place), .parent = &site.node});
    note_source(&stored, site);
    if (const Node* node = read_node(json, stored, site.names)) links.push_back(node);
    return;
  }
  for (const Node* node : json.is(Json::Kind::object) ? std::vector{read_inline(json, site, std::move(place), wanted)}
                                                      : named_nodes(json, site)) {
    if (!check_product(node, wanted, json.offset, site) || left_out_.contains(node)) continue;
    if (wanted == "shape") check_dimension(*node, links, json.offset, site);
    links.push_back(node);
  }
}

std::vector<const Node*> NodeReader::named_nodes(const Json& json, const Site& site) {
  const auto refuse = [&](const std::string& what) {
    fail(json.offset, site, fmt::format("expected {}{}", with_article(site.input.product()), what));
    return std::vector<const Node*>();
  };
  if (!json.is(Json::Kind::string)) return refuse(fmt::format(" or its name, not {}", json.describe()));
  Named* named = find(json.text, site);
  if (named == nullptr) {
    fail(json.offset, site,
         fmt::format("unknown name {}{}", quote(json.text), near_miss(json.text, names_to_suggest(site))));
    return {};
  }
  if (named->json != nullptr) return {follow(*named, json.offset, site)};
  if (named->parameter != nullptr) return refuse(fmt::format(", but {} is a parameter", quote(json.text)));
  if (named->input->product() != site.input.product() || (named->input->is_list() && !site.input.is_list())) {
    return refuse(fmt::format(", but the input {} has the type {}", quote(json.text), named->input->type));
  }
  note_given(*named, site);
  for (const Node* node : named->nodes) site.node.height = std::max(site.node.height, node->height + 1);
  return named->nodes;
}

}  // namespace raygraph
