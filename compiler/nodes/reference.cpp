#include "raygraph/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "compiler/nodes/node_type.hpp"

namespace raygraph {
namespace {

using Types = std::vector<const NodeType*>;

// Shapes come first and settings last, as a graph is built up.
Types in_reading_order() {
  Types types;
  for (const auto& [name, type] : node_types()) types.push_back(&type);
  std::ranges::stable_sort(types, {}, [](const NodeType* type) { return std::tie(type->role, type->category); });
  return types;
}

/// The inputs that every shape has are listed once, under `every_shape`.
std::vector<InputType> own_inputs(const NodeType& type) {
  std::vector<InputType> inputs = type.inputs;
  if (type.is_shape()) std::erase_if(inputs, [](const InputType& input) { return input.is_common; });
  return inputs;
}

std::string describe_type(const InputType& input) {
  std::string text = input.type;
  if (!input.kind.empty()) text = input.type == "number" ? input.kind : fmt::format("{} {}", input.type, input.kind);
  if (input.min && input.max) {
    text += fmt::format(", {} to {}", *input.min, *input.max);
  } else if (input.min) {
    text += fmt::format(", at least {}", *input.min);
  } else if (input.max) {
    text += fmt::format(", at most {}", *input.max);
  }
  return input.width() && !input.is_uniform ? text + ", may use p" : text;
}

std::string describe_default(const InputType& input) {
  return input.is_required ? "required" : input.default_value ? to_json_text(*input.default_value) : "";
}

std::string text_of(const NodeType& type) {
  std::string text = fmt::format("{} ({})\n  {}\n", type.name, type.category, type.description);
  for (const InputType& input : own_inputs(type)) {
    const std::string fallback = (input.default_value ? "default " : "") + describe_default(input);
    text += fmt::format("\n  {}: {}{}{}\n      {}\n", input.name, describe_type(input), fallback.empty() ? "" : "; ",
                        fallback, input.description);
  }
  return type.is_shape() ? text + "\n" + text_of(node_types().at("every_shape")) : text;
}

std::string markdown_of(const NodeType& type) {
  std::string text = fmt::format("### {}\n\n{}\n", type.name, type.description);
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
  if (input.width()) json["may_use_p"] = !input.is_uniform;
  return json;
}

std::string json_of(const Types& types) {
  auto list = nlohmann::ordered_json::array();
  for (const NodeType* type : types) {
    auto inputs = nlohmann::ordered_json::array();
    for (const InputType& input : type->inputs) inputs.push_back(json_of(input));
    list.push_back({{"type", type->name},
                    {"category", type->category},
                    {"description", type->description},
                    {"gives", type->product()},
                    {"inputs", std::move(inputs)}});
  }
  return list.dump(2) + "\n";
}

constexpr std::string_view markdown_heading = R"(# Nodes

<!-- Generated from nodes/ by `raygraph nodes --markdown > docs/nodes.md`. -->

Every node type and its inputs. [format.md](format.md) says how a graph joins them. Each shape also takes the inputs of
[every_shape](#every_shape). Settings are plain objects with no `type`. A `length`, `angle`, `integer` or `boolean` is one
number, and an input marked "may use p" can vary from place to place.
)";

}  // namespace

std::string node_reference(ReferenceFormat format) {
  Types types = in_reading_order();
  if (format == ReferenceFormat::json) {
    std::erase_if(types, [](const NodeType* type) { return type->role == Role::settings; });
    return json_of(types);
  }
  const bool is_page = format == ReferenceFormat::markdown;
  std::string text(is_page ? markdown_heading : "`raygraph nodes TYPE` lists a type's inputs.\n");
  std::string_view category;
  for (const NodeType* type : types) {
    if (std::exchange(category, type->category) != type->category) {
      text += fmt::format("\n{}{}\n", is_page ? "## " : "", category);
    }
    text += is_page ? "\n" + markdown_of(*type) : fmt::format("  {:<18} {}\n", type->name, type->description);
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
