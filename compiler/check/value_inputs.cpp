// The inputs that take values: literals, expressions, lists, choices and images.
#include <fmt/format.h>

#include "compiler/check/images.hpp"
#include "compiler/check/node_reader.hpp"
#include "compiler/check/parameters.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

/// Lists are written out in the shader.
constexpr int most_items = 256;

// Why a fixed number cannot stand at an input; nothing if it can.
std::string range_problem(double number, const InputType& input) {
  if (input.min == 0 && number < 0) return fmt::format("it cannot be negative, but is {}", number);
  if (input.min && number < *input.min) return fmt::format("it must be at least {}, but is {}", *input.min, number);
  if (input.max && number > *input.max) return fmt::format("it must be at most {}, but is {}", *input.max, number);
  return {};
}

// Why an input cannot vary as a value does; nothing if it can.
std::string_view use_problem(Value value, const InputType& input, Role role) {
  if (input.is_constant && !value.is_constant()) {
    return "this input shapes the shader's code, so it must be a constant; no parameter, time or point can drive it";
  }
  if (value.varies_with(uses::hit) && role != Role::material && role != Role::value) {
    return "normal, view and steps are known only at a hit, so only a material can use them";
  }
  return input.is_uniform && value.varies_with(uses::place | uses::hit) ? "this input cannot depend on the sample point"
                                                                        : "";
}

}  // namespace

Value NodeReader::read_fitted(const Json& json, const Site& site) {
  if (!site.input.choices.empty()) return read_choice(json, site);
  if (site.input.type == "image") return read_image(json, site);
  const bool is_planar = site.input.type == "vec3" && (site.node.is_flat || hollow_.contains(&site.node));
  return fit(is_planar ? read_planar(json, site) : read_value(json, site), json.offset, site);
}

void NodeReader::read_list(const Json& json, const Site& site, std::size_t index) {
  const auto count = static_cast<int>(json.items.size());
  if (!json.is(Json::Kind::array))
    return fail(json.offset, site, fmt::format("expected a list, not {}", json.describe()));
  if (count < site.input.fewest_items || count > most_items) {
    return fail(json.offset, site,
                fmt::format("expected {} to {} items, not {}", site.input.fewest_items, most_items, count));
  }
  std::vector<Value> items;
  int width = 1;
  for (const Json& each : json.items) {
    const Value item = read_fitted(each, site);
    if (item && item.width() > 1 && width > 1 && item.width() != width) {
      fail(each.offset, site,
           fmt::format("expected {} like the items before, not {}", describe_width(width),
                       describe_width(item.width())));
    } else if (item) {
      width = std::max(width, item.width());
      items.push_back(item);
    }
  }
  if (std::ssize(items) < count) return;
  for (Value& item : items) item = widen(item, width);
  site.node.items[index] = std::move(items);
  site.node.values[index] = graph_.values.constant(count);
}

void NodeReader::check_lists(Node& node, const Json& object) {
  std::optional<std::size_t> first;
  for (std::size_t index = 0; index < node.items.size(); ++index) {
    if (node.items[index].empty()) continue;
    if (!first) first = index;
    if (node.items[index].size() == node.items[*first].size()) continue;
    const InputType& input = node.type->inputs[index];
    const Json* member = object.find(input.name);
    fail(member != nullptr ? member->offset : object.offset, {node, input},
         fmt::format("it has {} items{}, but {} has {}; give lists of one length", node.items[index].size(),
                     member != nullptr ? "" : " by default", quote(node.type->inputs[*first].name),
                     node.items[*first].size()));
    node.values[index] = {};
  }
}

Value NodeReader::read_choice(const Json& json, const Site& site) {
  const std::vector<std::string>& choices = site.input.choices;
  const auto found = std::ranges::find(choices, json.text);
  if (found != choices.end()) return graph_.values.constant(static_cast<double>(found - choices.begin()));
  // A lone word that names nothing is a misspelt choice, not an expression.
  const bool is_word =
      json.is(Json::Kind::string) && json.text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
  if (!site.input.is_constant && (!is_word || json.text == "time" || find(json.text, site) != nullptr)) {
    InputType index = site.input;
    index.min = 0;
    index.max = choices.size() - 1;
    const Site as_index = {site.node, index, site.names};
    const Value value = fit(read_value(json, as_index), json.offset, as_index);
    return value ? build(Op::floor, value + 0.5) : value;
  }
  fail(json.offset, site,
       fmt::format("unknown choice {}{}", excerpt(to_json_text(json)),
                   near_miss_or_list(json.text, choices, "the choices are")));
  return {};
}

Value NodeReader::read_image(const Json& json, const Site& site) {
  const auto refuse = [&](std::string message) {
    fail(json.offset, site, std::move(message));
    return Value{};
  };
  if (!json.is(Json::Kind::string) || site.names == nullptr) {
    return refuse(fmt::format("expected an image's path or a texture parameter, not {}", json.describe()));
  }
  const Named* named = find(json.text, site);
  if (named != nullptr) note_given(*named, site);
  if (named != nullptr && named->input != nullptr && named->input->type == "image") return named->value;
  const Parameter* parameter = named != nullptr ? named->parameter : nullptr;
  if (named != nullptr && (parameter == nullptr || !parameter->kind.starts_with("texture"))) {
    return refuse(fmt::format("expected an image, but {} is no texture parameter", quote(json.text)));
  }
  const std::string path =
      parameter != nullptr ? main_file_->resolve(parameter->default_file) : site.names->file.resolve(json.text);
  const ImageResult image = add_image(path, parameter, options_, graph_);
  if (image.problem.empty()) return graph_.values.constant(static_cast<double>(image.index));
  return refuse(image.problem + (parameter == nullptr ? near_miss(json.text, names_to_suggest(site)) : ""));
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
      const Node* node = read_inline(json, site, site.input.name, "value");
      return check_product(node, "value", json.offset, site) ? node->result : Value{};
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
  Named* named = find(name, site);
  if (named == nullptr) return std::nullopt;
  if (named->json != nullptr) {
    const Node* node = follow(*named, offset, site);
    return check_product(node, "value", offset, site) ? node->result : Value{};
  }
  if (named->parameter != nullptr && named->parameter->kind.starts_with("texture")) {
    fail(offset, site, fmt::format("expected a value, but {} is a texture", quote(name)));
  } else if (named->input != nullptr && !named->input->width()) {
    fail(offset, site,
         fmt::format("expected a value, but the input {} has the type {}", quote(name), named->input->type));
    return Value{};
  }
  note_given(*named, site);
  return named->value;
}

// Drops each `.cell` that follows a node's name, and gives the cells by that name's offset. The node is not read, since
// it is usually the one being read.
std::map<std::size_t, Value> NodeReader::join_cells(Expression& expression, const StringOffsets& offsets,
                                                    const Site& site) {
  std::map<std::size_t, Value> cells;
  std::vector<Token> kept;
  for (Token& token : expression.tokens) {
    const bool is_cell =
        token.kind == Token::Kind::member && token.text == "cell" && kept.back().kind == Token::Kind::name;
    Named* named = is_cell ? find(kept.back().text, site) : nullptr;
    if (named == nullptr || named->json == nullptr) {
      kept.push_back(std::move(token));
      continue;
    }
    const std::string name = named->json->text_of("type");
    const auto type = node_types().find(name);
    Value& cell = cells[kept.back().offset];
    if (type != node_types().end() && has_cell(type->second) &&
        !find_subgraph(named->home->file, name, named->home->subgraph)) {
      cell = cells_.of(place_of(*named), graph_.values);
    } else {
      fail(offsets.at(token.offset), site,
           fmt::format("{} has no cell; only a node that repeats a shape has one", quote(kept.back().text)));
    }
  }
  expression.tokens = std::move(kept);
  return cells;
}

Value NodeReader::read_text(const Json& json, const Site& site) {
  if (const std::optional<Value> named = named_value(json.text, json.offset, site)) return *named;
  if (json.text.starts_with('#')) {
    const auto color = parse_color(json.text);
    if (!color) fail(json.offset, site, bad_color(json.text));
    return color ? graph_.values.constant(*color) : Value{};
  }
  Expression expression = parse_expression(json.text);
  const StringOffsets offsets = site.names != nullptr ? site.names->file.offsets_in(json) : StringOffsets(json, {});
  const std::map<std::size_t, Value> cells = join_cells(expression, offsets, site);
  std::string hint = typography_hint(json.text);
  // A name with spaces or signs in it, misspelt, is no expression.
  if (hint.empty() && !expression.error.empty()) hint = near_miss(json.text, names_to_suggest(site));
  const auto report = [&](std::size_t index, const std::string& message) {
    fail(site.names != nullptr ? offsets.at(index) : site.node.offset, site, message + hint);
  };
  const auto find_name = [&](const Token& token) -> std::optional<Value> {
    const auto cell = cells.find(token.offset);
    return cell != cells.end() ? cell->second : named_value(token.text, offsets.at(token.offset), site);
  };
  return lower(
      graph_.values, expression,
      {.find = find_name, .names = [&] { return names_to_suggest(site); }, .report = report, .guards_division = true});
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
  if (const std::string_view problem = use_problem(value, input, site.node.type->role); !problem.empty())
    return refuse(std::string(problem));
  cells_.note(value, site.node, input.name, offset);
  for (const Value part : schedule({&value, 1}, [&](Value each) { return !within_floats_.contains(each); })) {
    for (int i = 0; part.is_constant() && i < part.width(); ++i) {
      if (!(std::abs(part.number(i)) <= std::numeric_limits<float>::max()))
        return refuse("this is too large for a float");
    }
    within_floats_.insert(part);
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
