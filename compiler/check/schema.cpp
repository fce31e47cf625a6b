// The checker's rules on a graph's shape, as a JSON Schema. Node types are told apart by `if` on their `type`, which
// lets an editor offer just that type's inputs.
#include <nlohmann/json.hpp>

#include "compiler/check/parameters.hpp"
#include "raygraph/reference.hpp"

namespace raygraph {
namespace {

using Schema = nlohmann::ordered_json;

Schema reference_to(const std::string& definition) { return {{"$ref", "#/definitions/" + definition}}; }

Schema of_type(const Schema& type, const char* description) { return {{"type", type}, {"description", description}}; }

Schema object_of(Schema properties, const std::vector<std::string>& required) {
  properties["description"] = {{"description", "A note for people."}};
  properties["editor"] = {{"description", "Any JSON, kept for an editor."}};
  Schema schema = {{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
  if (!required.empty()) schema["required"] = required;
  return schema;
}

/// A literal, a string, a list of those, or an inline value node.
Schema value_schema(const InputType& input, int width) {
  Schema schema = {{"type", {"number", "string", "object"}}};
  if (input.takes_booleans()) schema["type"].push_back("boolean");
  if (input.min) schema["minimum"] = *input.min;
  if (input.max) schema["maximum"] = *input.max;
  schema["allOf"] = Schema::array({reference_to("any_value")});
  if (width == 1) return schema;
  const Schema component = schema;
  schema["type"].push_back("array");
  schema.update({{"items", component}, {"minItems", width > 0 ? width : 2}, {"maxItems", width > 0 ? width : 4}});
  return schema;
}

Schema link_schema(const InputType& input, const NodeType& owner) {
  if (input.settings() != nullptr) {
    const Schema settings = reference_to(input.type);
    if (owner.role == Role::light) return {{"anyOf", {settings, {{"type", "boolean"}}}}};
    return {{"allOf", Schema::array({settings})}};
  }
  const Schema link = {{"type", {"string", "object"}},
                       {"allOf", Schema::array({reference_to("any_" + input.product())})}};
  return input.is_list() ? Schema{{"type", "array"}, {"items", link}} : link;
}

Schema type_schema(const NodeType& type) {
  Schema properties = Schema::object();
  std::vector<std::string> required;
  if (type.role != Role::settings) properties["type"] = {{"const", type.name}, {"description", type.description}};
  for (const InputType& input : type.inputs) {
    if (input.is_required) required.push_back(input.name);
    if (input.is_common && type.is_shape()) {
      properties[input.name] = reference_to("every_shape/properties/" + input.name);
      continue;
    }
    const std::optional<int> width = input.width();
    Schema& schema = properties[input.name] = width ? value_schema(input, *width) : link_schema(input, type);
    schema["description"] = input.description;
    if (input.default_value) schema["default"] = Schema::parse(to_json_text(*input.default_value));
  }
  if (type.name == "scene") properties["effects"] = {{"type", "array"}, {"maxItems", 0}};
  Schema schema = object_of(std::move(properties), required);
  schema["description"] = type.description;
  return schema;
}

/// Lets an object under `choice` be of this type. What is no object passes, so that a name or a number can stand there.
void add_choice(Schema& choice, const std::string& type) {
  const Schema is_this_type = {
      {"type", "object"}, {"properties", {{"type", {{"const", type}}}}}, {"required", Schema::array({"type"})}};
  choice["required"] = Schema::array({"type"});
  choice["properties"]["type"]["enum"].push_back(type);
  choice["allOf"].push_back({{"if", is_this_type}, {"then", reference_to(type)}});
}

Schema parameter_schema() {
  const Schema literal = {"number", "boolean", "string", "array"};
  return object_of({{"default", of_type(literal, "A number, 2 to 4 numbers, true, false or \"#rrggbb\".")},
                    {"min", of_type(literal, "Lower values are clamped to this.")},
                    {"max", of_type(literal, "Higher values are clamped to this.")},
                    {"kind", {{"enum", parameter_kinds()}, {"description", "Picks the widget, units and axes."}}},
                    {"label", of_type("string", "What a user interface calls it.")},
                    {"group", of_type("string", "The heading that it stands under.")}},
                   {"default"});
}

Schema names_for(const Schema& member, const char* description) {
  Schema schema = of_type("object", description);
  schema.update({{"propertyNames", {{"minLength", 1}}}, {"additionalProperties", member}});
  return schema;
}

}  // namespace

std::string graph_schema() {
  Schema definitions = {{"any_node", {{"type", "object"}}}};
  for (const auto& [name, type] : node_types()) {
    definitions[name] = type_schema(type);
    if (type.role == Role::settings) continue;
    add_choice(definitions["any_node"], name);
    add_choice(definitions["any_" + type.product()], name);
  }
  Schema schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A raygraph graph"}};
  schema.update(object_of({{"$schema", {{"type", "string"}}},
                           {"raygraph", {{"const", format_version}, {"description", "The format's version."}}},
                           {"parameters", names_for(parameter_schema(), "Uniforms, by name.")},
                           {"nodes", names_for(reference_to("any_node"), "Nodes, by name, in any order.")},
                           {"scene", reference_to("scene")}},
                          {"raygraph", "scene"}));
  schema["definitions"] = std::move(definitions);
  return schema.dump(2) + "\n";
}

}  // namespace raygraph
