#include "raygraph/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "compiler/nodes/node_type.hpp"

namespace raygraph {
namespace {

using Types = std::vector<const NodeType*>;

// Shapes come first and settings last, as a graph is built up. A category that is not listed comes after them all.
Types in_reading_order() {
  static constexpr std::array<std::string_view, 11> categories = {"solids", "flat",      "combiners", "domain",
                                                                  "custom", "materials", "lights",    "effects",
                                                                  "values", "functions", "settings"};
  Types types;
  for (const auto& [name, type] : node_types()) types.push_back(&type);
  std::ranges::stable_sort(types, {}, [](const NodeType* type) {
    return std::pair<std::ptrdiff_t, std::string_view>(
        std::ranges::find(categories, type->category) - categories.begin(), type->category);
  });
  return types;
}

/// The inputs that every shape has are listed once, under `every_shape`.
std::vector<InputType> own_inputs(const NodeType& type) {
  std::vector<InputType> inputs = type.inputs;
  if (type.is_shape()) std::erase_if(inputs, [](const InputType& input) { return input.is_common; });
  return inputs;
}

std::string_view word_for(Dimension dimension) { return dimension_names.at(static_cast<std::size_t>(dimension)); }

/// The description, and what it leaves to the type's other keys.
std::string describe(const NodeType& type) {
  std::string text = type.description;
  if (type.role == Role::function) {
    std::vector<std::string_view> arguments(type.inputs.size());
    std::ranges::transform(type.inputs, arguments.begin(), &InputType::name);
    text += fmt::format(" In an expression: `{}({})`.", type.name, fmt::join(arguments, ", "));
  } else if (type.role == Role::primitive) {
    if (type.gives == Dimension::flat) text += " Flat.";
    if (type.is_exact) text += " Exact distance.";
  } else if (type.is_shape()) {
    constexpr std::array<std::string_view, 3> operands = {"solids", "flat shapes", "solids or flat shapes"};
    text += fmt::format(" Takes {}", operands.at(static_cast<std::size_t>(type.takes)));
    text += type.gives == type.takes ? "." : fmt::format(", and gives a {} shape.", word_for(type.gives));
  }
  return text;
}

/// A whole node: the type with its example's inputs.
std::string example_of(const NodeType& type) {
  Json node = type.example.value_or(Json{.kind = Json::Kind::object});
  node.items.insert(node.items.begin(), {.kind = Json::Kind::string, .text = type.name, .key = "type"});
  return to_json_text(node);
}

bool has_example(const NodeType& type) { return type.role != Role::function && (type.is_shape() || type.example); }

std::string describe_type(const InputType& input) {
  if (!input.choices.empty()) {
    return fmt::format("one of {}{}", fmt::join(input.choices, ", "),
                       input.is_constant ? "" : "; or a value that counts them from 0");
  }
  if (input.type == "image") return "image file or texture parameter";
  if (input.type == "code") return "GLSL, as a string or a list of lines";
  if (input.type == "arguments") return "object of values";
  std::string text = input.type;
  if (!input.kind.empty()) text = input.type == "number" ? input.kind : fmt::format("{} {}", input.type, input.kind);
  if (input.fewest_items > 0) text = fmt::format("list of {} or more: {}", input.fewest_items, text);
  if (input.min && input.max) {
    text += fmt::format(", {} to {}", *input.min, *input.max);
  } else if (input.min) {
    text += fmt::format(", at least {}", *input.min);
  } else if (input.max) {
    text += fmt::format(", at most {}", *input.max);
  }
  if (input.is_constant) return text + ", constant";
  return input.width() && !input.is_uniform ? text + ", may use p" : text;
}

std::string describe_default(const InputType& input) {
  return input.is_required ? "required" : input.default_value ? to_json_text(*input.default_value) : "";
}

std::string text_of(const NodeType& type) {
  std::string text = fmt::format("{} ({})\n  {}\n", type.name, type.category, describe(type));
  if (has_example(type)) text += fmt::format("  Example: {}\n", example_of(type));
  for (const InputType& input : own_inputs(type)) {
    const std::string fallback = (input.default_value ? "default " : "") + describe_default(input);
    text += fmt::format("\n  {}: {}{}{}\n      {}\n", input.name, describe_type(input), fallback.empty() ? "" : "; ",
                        fallback, input.description);
  }
  return type.is_shape() ? text + "\n" + text_of(node_types().at("every_shape")) : text;
}

std::string markdown_of(const NodeType& type) {
  std::string text = fmt::format("### {}\n\n", type.name);
  if (type.is_shape()) text += fmt::format("![{0}](pictures/nodes/{0}.png)\n\n", type.name);
  text += describe(type) + '\n';
  if (has_example(type)) text += fmt::format("\n```json\n{}\n```\n", example_of(type));
  const std::vector<InputType> inputs = own_inputs(type);
  if (!inputs.empty()) text += "\n| input | takes | default | meaning |\n|---|---|---|---|\n";
  for (const InputType& input : inputs) {
    text += fmt::format("| `{0}` | {1} | {4}{2}{4} | {3} |\n", input.name, describe_type(input),
                        describe_default(input), input.description, input.default_value ? "`" : "");
  }
  return text;
}

nlohmann::ordered_json json_of(const InputType& input) {
  nlohmann::ordered_json json = {
      {"name", input.name}, {"type", input.type}, {"description", input.description}, {"required", input.is_required}};
  if (!input.kind.empty()) json["kind"] = input.kind;
  if (input.default_value) json["default"] = nlohmann::ordered_json::parse(to_json_text(*input.default_value));
  if (input.min) json["min"] = *input.min;
  if (input.max) json["max"] = *input.max;
  if (!input.choices.empty()) json["choices"] = input.choices;
  if (input.fewest_items > 0) json["min_items"] = input.fewest_items;
  if (input.is_constant) json["constant"] = true;
  if (input.width()) json["may_use_p"] = !input.is_uniform && !input.is_constant;
  return json;
}

std::string json_of(const Types& types) {
  auto list = nlohmann::ordered_json::array();
  for (const NodeType* type : types) {
    auto inputs = nlohmann::ordered_json::array();
    for (const InputType& input : type->inputs) inputs.push_back(json_of(input));
    nlohmann::ordered_json json = {{"type", type->name},
                                   {"category", type->category},
                                   {"description", type->description},
                                   {"gives", type->product()}};
    if (type->is_shape()) json["dimension"] = word_for(type->gives);
    if (type->is_shape() && type->role != Role::primitive) json["takes"] = word_for(type->takes);
    if (type->role == Role::primitive) json["exact"] = type->is_exact;
    if (has_example(*type)) json["example"] = nlohmann::ordered_json::parse(example_of(*type));
    json["inputs"] = std::move(inputs);
    list.push_back(std::move(json));
  }
  return list.dump(2) + "\n";
}

constexpr std::string_view markdown_heading = R"(# Nodes

<!-- Generated from nodes/ by scripts/pictures.sh. -->

Every node type and its inputs. [format.md](format.md) says how a graph joins them. Each shape also takes the inputs of
[every_shape](#every_shape). Settings are plain objects with no `type`. A `length`, `angle`, `integer` or `boolean` is one
number. An input marked "may use p" can vary from place to place, and one marked "constant" cannot depend on a
parameter or `time`. Each picture shows the example under it, extruded a little if it is flat.
)";

/// A table of links, a row a category.
std::string markdown_index(const Types& types) {
  std::string text = "\n| category | types |\n|---|---";
  std::string_view category;
  for (const NodeType* type : types) {
    if (std::exchange(category, type->category) != type->category) text += fmt::format("|\n| {} | ", category);
    text += fmt::format("[{0}](#{0}) ", type->name);
  }
  return text + "|\n";
}

}  // namespace

std::string node_reference(ReferenceFormat format) {
  Types types = in_reading_order();
  if (format == ReferenceFormat::json) {
    std::erase_if(types, [](const NodeType* type) { return !type->is_node(); });
    return json_of(types);
  }
  const bool is_page = format == ReferenceFormat::markdown;
  std::string text(is_page ? markdown_heading : "`raygraph nodes TYPE` lists a type's inputs.\n");
  if (is_page) text += markdown_index(types);
  std::string_view category;
  for (const NodeType* type : types) {
    if (std::exchange(category, type->category) != type->category) {
      text += fmt::format("\n{}{}\n", is_page ? "## " : "", category);
    }
    text += is_page ? "\n" + markdown_of(*type) : fmt::format("  {:<20} {}\n", type->name, type->description);
  }
  return text;
}

std::string node_reference(ReferenceFormat format, std::string_view type) {
  const auto found = node_types().find(type);
  if (found == node_types().end()) throw std::invalid_argument(unknown_type(type, true));
  switch (format) {
    case ReferenceFormat::json: return json_of({&found->second});
    case ReferenceFormat::markdown: return markdown_of(found->second);
    default: return text_of(found->second);
  }
}

}  // namespace raygraph
