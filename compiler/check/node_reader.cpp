#include "compiler/check/node_reader.hpp"

#include <fmt/format.h>

#include "compiler/check/parameters.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

std::string unknown_input(const NodeType& type, const std::string& key) {
  std::vector<std::string> names;
  for (const InputType& input : type.inputs) names.push_back(input.name);
  return fmt::format("{} has no such input{}", type.name, near_miss_or_list(key, names, "it has"));
}

std::string missing_type(std::string_view product) {
  std::vector<std::string> names;
  for (const auto& [name, type] : node_types()) {
    if (type.product() == product) names.push_back(quote(name));
  }
  return fmt::format("a node needs a \"type\", such as {}", product == "shape" ? "\"sphere\"" : names.back());
}

// Why a fixed number cannot stand at an input; nothing if it can.
std::string range_problem(double number, const InputType& input) {
  if (input.min == 0 && number < 0) return fmt::format("it cannot be negative, but is {}", number);
  if (input.min && number < *input.min) return fmt::format("it must be at least {}, but is {}", *input.min, number);
  if (input.max && number > *input.max) return fmt::format("it must be at most {}, but is {}", *input.max, number);
  return {};
}

}  // namespace

NodeReader::NodeReader(Graph& graph, Reporter& reporter, std::span<const Json> named)
    : graph_(graph), reporter_(reporter), members_(named) {
  for (std::size_t i = 0; i < graph.parameters.size(); ++i) {
    named_.emplace(graph.parameters[i].name, Named{.parameter = i});
    names_.push_back(graph.parameters[i].name);
  }
  for (const Json& member : named) {
    const auto [entry, is_new] = named_.emplace(member.key, Named{.json = &member});
    if (!is_new && entry->second.json == nullptr) {
      reporter_.add(member.key_offset, member.key, {}, "a parameter has this name too");
    }
    names_.push_back(member.key);
  }
}

// Each search reads every name, which would take minutes for a large graph whose names are all wrong.
std::span<const std::string> NodeReader::names_to_suggest() const {
  constexpr std::size_t most_searches = 100;
  return reporter_.size() < most_searches ? std::span(names_) : std::span<const std::string>();
}

void NodeReader::fail(std::size_t offset, const Site& site, std::string message) {
  reporter_.add(offset, site.node.label(), site.input.name, std::move(message));
}

void NodeReader::read_named_nodes() {
  Node outside;
  const InputType none;
  for (const Json& member : members_) {
    if (Named& named = named_.at(member.key); named.json != nullptr) follow(named, member.offset, {outside, none});
  }
}

const Node* NodeReader::read_scene(const Json& json) {
  return read_node(json, {.type = &node_types().at("scene"), .name = "scene"});
}

const Node* NodeReader::follow(Named& named, std::size_t offset, const Site& site) {
  const std::string& name = named.json->key;
  if (named.state == Named::reading) {
    std::vector<std::string> cycle;
    for (auto step = std::ranges::find(trail_, name); step != trail_.end(); ++step) cycle.push_back(quote(*step));
    fail(offset, site, fmt::format("this closes a cycle: {} -> {}", fmt::join(cycle, " -> "), quote(name)));
  } else if (named.state == Named::unread) {
    named.state = Named::reading;
    trail_.emplace_back(name);
    named.node = read_node(*named.json, {.name = name});
    trail_.pop_back();
    named.state = Named::read;
  }
  if (named.node != nullptr) site.node.height = std::max(site.node.height, named.node->height + 1);
  return named.node;
}

const NodeType* NodeReader::read_type(const Json& json, const Node& node, std::string_view product) {
  const Json* name = json.find("type");
  if (name == nullptr || !name->is(Json::Kind::string)) {
    const auto misspelt = std::ranges::find_if(
        json.items, [](const Json& member) { return !near_miss(member.key, std::array{std::string("type")}).empty(); });
    const bool has_typo = name == nullptr && misspelt != json.items.end();
    reporter_.add(
        has_typo ? misspelt->key_offset : json.offset, node.label(), {},
        has_typo ? fmt::format("unknown key {}; did you mean \"type\"?", quote(misspelt->key)) : missing_type(product));
    return nullptr;
  }
  const auto found = node_types().find(name->text);
  if (found != node_types().end() && found->second.role != Role::settings) return &found->second;
  reporter_.add(name->offset, node.label(), {},
                found == node_types().end()
                    ? unknown_type(name->text, false)
                    : fmt::format("{} is not a node; write its inputs in place, with no \"type\"", quote(name->text)));
  return nullptr;
}

const Node* NodeReader::read_node(const Json& json, Node node, std::string_view product) {
  if (!json.is(Json::Kind::object)) {
    reporter_.add(json.offset, node.label(), {}, fmt::format("expected an object, not {}", json.describe()));
    return nullptr;
  }
  if (node.type == nullptr) node.type = read_type(json, node, product);
  node.offset = json.offset;
  Node& stored = graph_.nodes.emplace_back(std::move(node));
  if (stored.type != nullptr && depth_ <= max_node_depth) {
    ++depth_;
    read_inputs(stored, json);
    --depth_;
  }
  if (std::max(depth_, stored.height - 1) > max_node_depth && !std::exchange(is_too_deep_, true)) {
    reporter_.add(json.offset, stored.label(), {}, fmt::format("nodes nest more than {} deep", max_node_depth));
  }
  return stored.type != nullptr && !is_too_deep_ ? &stored : nullptr;
}

void NodeReader::read_inputs(Node& node, const Json& object) {
  const NodeType& type = *node.type;
  node.values.resize(type.inputs.size());
  node.links.resize(type.inputs.size());
  node.items.resize(type.inputs.size());
  node.is_given.resize(type.inputs.size());
  for (const Json& member : object.items) {
    const bool is_note = member.key == "description" || member.key == "editor";
    if (is_note || (member.key == "type" && type.role != Role::settings)) continue;
    if (const std::optional<std::size_t> index = type.find_input(member.key)) {
      node.is_given[*index] = true;
      read_input(member, {node, type.inputs[*index]}, *index);
    } else if (type.name == "scene" && member.key == "effects") {
      if (member.is(Json::Kind::array) && member.items.empty()) continue;
      reporter_.add(
          member.key_offset, node.label(), member.key,
          "this version of raygraph has no effects (volumes, fog, caustics); remove them to draw the surface");
    } else {
      reporter_.add(member.key_offset, node.label(), member.key, unknown_input(type, member.key));
    }
  }
  bool is_whole = true;
  for (std::size_t index = 0; index < type.inputs.size(); ++index) {
    const InputType& input = type.inputs[index];
    if (!node.is_given[index] && input.default_value) read_input(*input.default_value, {node, input, true}, index);
    if (!node.is_given[index] && input.is_required) fail(object.offset, {node, input}, type.name + " needs this input");
    is_whole = is_whole && node.values[index];
  }
  if (type.role == Role::value && is_whole) {
    const Value result = run_body(graph_.values, type, node.bindings()).at("result");
    node.result = graph_.values.name(result, node.identifier() + "_value");
  }
  if (type.find_input("min") && type.find_input("max")) check_corners(node);
}

void NodeReader::check_corners(const Node& node) {
  const Value low = node.value("min");
  const Value high = node.value("max");
  if (low && high && low.width() == 3 && greatest(low - high).range().low > 0) {
    reporter_.add(node.offset, node.label(), "min", "min must not be above max on any axis");
  }
}

void NodeReader::read_input(const Json& json, const Site& site, std::size_t index) {
  std::vector<const Node*>& links = site.node.links[index];
  if (site.input.width()) {
    site.node.values[index] = fit(read_value(json, site), json.offset, site);
  } else if (!site.input.is_list()) {
    links.push_back(read_link(json, site, site.input.name));
  } else if (json.is(Json::Kind::array)) {
    for (const Json& item : json.items) {
      links.push_back(read_link(item, site, fmt::format("{}[{}]", site.input.name, links.size())));
    }
  } else {
    fail(json.offset, site, fmt::format("expected a list of {}, not {}", site.input.type, json.describe()));
  }
  std::erase(links, nullptr);
}

bool NodeReader::check_product(const Node* node, const std::string& wanted, std::size_t offset, const Site& site) {
  if (node == nullptr || node->type->product() == wanted) return node != nullptr;
  fail(offset, site,
       fmt::format("expected a {}, but {} is a {}", wanted,
                   node->parent != nullptr ? node->type->name : quote(node->name), node->type->product()));
  return false;
}

const Node* NodeReader::read_link(const Json& json, const Site& site, std::string place) {
  const std::string wanted = site.input.product();
  const Node* node = nullptr;
  if (const NodeType* settings = site.input.settings()) {
    // `"shadow": true` asks for the defaults, and `false` for none.
    const bool is_switch = json.is(Json::Kind::boolean) && site.node.type->role == Role::light;
    if (is_switch) return json.number != 0 ? &graph_.add_default(wanted) : nullptr;
    return read_node(json, {.type = settings, .name = std::move(place), .parent = &site.node});
  }
  if (json.is(Json::Kind::object)) {
    node = read_node(json, {.name = std::move(place), .parent = &site.node}, wanted);
    if (node != nullptr) site.node.height = std::max(site.node.height, node->height + 1);
  } else if (!json.is(Json::Kind::string)) {
    fail(json.offset, site, fmt::format("expected a {} or its name, not {}", wanted, json.describe()));
  } else if (const auto named = named_.find(json.text); named == named_.end()) {
    fail(json.offset, site,
         fmt::format("unknown name {}{}", quote(json.text), near_miss(json.text, names_to_suggest())));
  } else if (named->second.json == nullptr) {
    fail(json.offset, site, fmt::format("expected a {}, but {} is a parameter", wanted, quote(json.text)));
  } else {
    node = follow(named->second, json.offset, site);
  }
  return check_product(node, wanted, json.offset, site) ? node : nullptr;
}

Value NodeReader::read_value(const Json& json, const Site& site) {
  switch (json.kind) {
    case Json::Kind::boolean:
      if (site.input.takes_booleans()) return graph_.values.constant(json.number);
      fail(json.offset, site, "expected a number, not true or false");
      return {};
    case Json::Kind::number: return graph_.values.constant(json.number);
    case Json::Kind::string: return read_text(json, site);
    case Json::Kind::array: return read_vector(json, site);
    case Json::Kind::object: {
      const Node* node = read_link(json, site, site.input.name);
      return node != nullptr ? node->result : Value{};
    }
    default: fail(json.offset, site, "expected a value, not null; leave the input out to get its default"); return {};
  }
}

Value NodeReader::read_vector(const Json& json, const Site& site) {
  const int wanted = site.input.width().value_or(0);
  const auto count = static_cast<int>(json.items.size());
  if (wanted > 0 ? count != wanted || count == 1 : count < 2 || count > 4) {
    fail(json.offset, site,
         fmt::format("expected {}, not a list of {}",
                     wanted == 0   ? "2 to 4 components"
                     : wanted == 1 ? "a number"
                                   : fmt::format("{} components", wanted),
                     count));
    return {};
  }
  std::vector<Value> components;
  for (const Json& item : json.items) {
    const Value component = item.is(Json::Kind::array) ? Value{} : read_value(item, site);
    if (component && component.width() == 1) {
      components.push_back(component);
    } else if (component || item.is(Json::Kind::array)) {
      fail(item.offset, site, "a component must be a number, not a vector");
    }
  }
  return std::ssize(components) == count ? graph_.values.make(Op::construct, std::move(components)) : Value{};
}

std::optional<Value> NodeReader::named_value(const std::string& name, std::size_t offset, const Site& site) {
  const auto found = named_.find(name);
  if (site.is_default || found == named_.end()) return std::nullopt;
  if (found->second.json != nullptr) {
    const Node* node = follow(found->second, offset, site);
    return check_product(node, "value", offset, site) ? node->result : Value{};
  }
  if (graph_.parameters[found->second.parameter].kind.starts_with("texture")) {
    fail(offset, site, fmt::format("expected a value, but {} is a texture", quote(name)));
  }
  return graph_.parameter_values[found->second.parameter];
}

Value NodeReader::read_text(const Json& json, const Site& site) {
  if (const std::optional<Value> named = named_value(json.text, json.offset, site)) return *named;
  if (json.text.starts_with('#')) {
    const auto color = parse_color(json.text);
    if (!color) fail(json.offset, site, bad_color(json.text));
    return color ? graph_.values.constant(*color) : Value{};
  }
  const std::size_t start = json.offset + 1;
  const Expression expression = parse_expression(json.text);
  std::string hint = typography_hint(json.text);
  // A name with spaces or signs in it, misspelt, is no expression.
  if (hint.empty() && !expression.error.empty()) hint = near_miss(json.text, names_to_suggest());
  const Scope scope = {
      .find = [&](const Token& token) { return named_value(token.text, start + token.offset, site); },
      .names = [&] { return std::vector(names_to_suggest().begin(), names_to_suggest().end()); },
      .report = [&](std::size_t offset, const std::string& message) { fail(start + offset, site, message + hint); },
      .guards_division = true};
  return lower(graph_.values, expression, scope);
}

Value NodeReader::fit(Value value, std::size_t offset, const Site& site) {
  if (!value) return {};
  const InputType& input = site.input;
  const auto refuse = [&](std::string message) {
    fail(offset, site, std::move(message));
    return Value{};
  };
  const int wanted = input.width().value_or(0);
  if (wanted > 0 && value.width() > 1 && value.width() != wanted) {
    return refuse(fmt::format("expected {}, not {}", describe_width(wanted), describe_width(value.width())));
  }
  if (input.is_uniform && value.varies_with(uses::place)) return refuse("this input cannot depend on the sample point");
  for (const Value part : schedule({&value, 1})) {
    for (int i = 0; part.is_constant() && i < part.width(); ++i) {
      if (!(std::abs(part.number(i)) <= std::numeric_limits<float>::max()))
        return refuse("this is too large for a float");
    }
  }
  for (int i = 0; (input.min || input.max) && i < value.width(); ++i) {
    std::string problem = value[i].is_constant() ? range_problem(value[i].number(), input) : "";
    if (!problem.empty()) return refuse(std::move(problem));
  }
  if (input.kind == "direction" && value.is(0)) return refuse("a direction cannot be zero");
  if (input.min) value = max(value, *input.min);
  if (input.max) value = min(value, *input.max);
  return wanted > 1 ? widen(value, wanted) : value;
}

}  // namespace raygraph
