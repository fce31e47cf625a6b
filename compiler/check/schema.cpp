// The checker's rules on a graph's shape, as a JSON Schema. Node types are told apart by `if` on their `type`, which
// lets an editor offer just that type's inputs.
#include <nlohmann/json.hpp>

#include "compiler/check/library.hpp"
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

Schema names_for(const Schema& member, const char* description) {
  Schema schema = of_type("object", description);
  schema.update({{"propertyNames", {{"minLength", 1}}}, {"additionalProperties", member}});
  return schema;
}

bool may_be_flat(const NodeType& type) { return type.is_shape() && type.gives != Dimension::solid; }

/// A literal, a string, a list of those, or an inline value node. In a flat shape a vec3 may leave out its z.
Schema value_schema(const InputType& input, bool is_flat = false) {
  const int width = input.width().value_or(0);
  Schema schema = {{"type", {"number", "string", "object"}}};
  if (input.takes_booleans()) schema["type"].push_back("boolean");
  if (input.min) schema["minimum"] = *input.min;
  if (input.max) schema["maximum"] = *input.max;
  schema["allOf"] = Schema::array({reference_to("any_value")});
  if (width == 1) return schema;
  const Schema component = schema;
  schema["type"].push_back("array");
  const int fewest = width == 0 || (width == 3 && is_flat) ? 2 : width;
  schema.update({{"items", component}, {"minItems", fewest}, {"maxItems", width > 0 ? width : 4}});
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

Schema input_schema(const InputType& input, const NodeType& owner, bool is_flat) {
  if (!input.choices.empty()) {
    const Schema words = {{"enum", input.choices}};
    const Schema index = value_schema({.type = "number", .min = 0, .max = input.choices.size() - 1});
    return input.is_constant ? words : Schema{{"anyOf", {words, index}}};
  }
  if (input.type == "image") return {{"type", "string"}};
  if (input.type == "code") return {{"type", {"string", "array"}}, {"items", {{"type", "string"}}}};
  if (input.type == "arguments") return names_for(value_schema({.type = "any"}), "");
  if (!input.width()) return link_schema(input, owner);
  if (input.fewest_items == 0) return value_schema(input, is_flat);
  return {{"type", "array"}, {"items", value_schema(input, is_flat)}, {"minItems", input.fewest_items}};
}

Schema type_schema(const NodeType& type, bool is_flat) {
  Schema properties = Schema::object();
  std::vector<std::string> required;
  if (type.is_node()) properties["type"] = {{"const", type.name}, {"description", type.description}};
  for (const InputType& input : type.inputs) {
    if (input.is_required) required.push_back(input.name);
    if (input.is_common && type.is_shape()) {
      const std::string common = is_flat ? "every_flat_shape" : "every_shape";
      properties[input.name] = reference_to(common + "/properties/" + input.name);
      continue;
    }
    Schema& schema = properties[input.name] = input_schema(input, type, is_flat);
    schema["description"] = input.description;
    if (input.default_value) schema["default"] = Schema::parse(to_json_text(*input.default_value));
  }
  Schema schema = object_of(std::move(properties), required);
  schema["description"] = type.description;
  return schema;
}

/// Lets an object under `choice` be of this type. What is no object passes, so that a name or a number can stand there.
void add_choice(Schema& choice, const std::string& type) {
  const Schema is_this_type = {
      {"type", "object"}, {"properties", {{"type", {{"const", type}}}}}, {"required", Schema::array({"type"})}};
  choice["required"] = Schema::array({"type"});
  Schema& names = choice["properties"]["type"]["anyOf"];
  if (names.is_null()) names = {{{"enum", Schema::array()}}, reference_to("subgraph_name")};
  names[0]["enum"].push_back(type);
  choice["allOf"].push_back({{"if", is_this_type}, {"then", reference_to(type)}});
}

Schema parameter_schema() {
  const Schema literal = {"number", "boolean", "string", "array"};
  return object_of({{"default", of_type(literal, "A number, 2 to 4 numbers, true, false or \"#rrggbb\".")},
                    {"min", of_type(literal, "Lower values are clamped to this.")},
                    {"max", of_type(literal, "Higher values are clamped to this.")},
                    {"kind", {{"enum", parameter_kinds()}, {"description", "Picks the widget, units and axes."}}},
                    {"tiles", of_type("array", "The columns and rows of the sheet that is a texture3d's default.")},
                    {"label", of_type("string", "What a user interface calls it.")},
                    {"group", of_type("string", "The heading that it stands under.")}},
                   {"default"});
}

Schema subgraph_schema() {
  const Schema input = object_of({{"type", {{"enum", subgraph_input_types()}, {"description", "What it takes."}}},
                                  {"default", {{"description", "Without one, a use must give this input."}}},
                                  {"min", of_type("number", "The least value.")},
                                  {"max", of_type("number", "The greatest value.")}},
                                 {});
  const Schema output = {{"description", "A node, a node's name or a value."},
                         {"if", {{"type", "object"}}},
                         {"then", reference_to("any_node")}};
  return object_of({{"inputs", names_for(input, "What a use can set, by name.")},
                    {"nodes", names_for(reference_to("any_node"), "Its own nodes, by name.")},
                    {"output", output}},
                   {"output"});
}

Schema variant_schema() {
  return object_of({{"parameters", of_type("object", "A new default, or changed keys, for some parameters.")},
                    {"nodes", of_type("object", "Changed inputs, or a whole new node, by name.")},
                    {"scene", of_type("object", "Changed settings. null removes one.")}},
                   {});
}

/// Holds every `type` at any depth to the built-in ones, for a graph that has no subgraphs to name.
Schema built_in_schema() {
  const Schema again = reference_to("built_in_throughout");
  const Schema by_name = {{"additionalProperties", again}};
  return {{"properties",
           {{"type", reference_to("built_in_name")}, {"inputs", by_name}, {"description", true}, {"editor", true}}},
          {"additionalProperties", again},
          {"items", again}};
}

Schema all_definitions() {
  Schema definitions = {{"any_node", {{"type", "object"}}},
                        {"subgraph_name", {{"type", "string"}, {"not", reference_to("built_in_name")}}},
                        {"built_in_throughout", built_in_schema()},
                        {"every_flat_shape", type_schema(node_types().at("every_shape"), true)}};
  for (const auto& [name, type] : node_types()) {
    if (type.role != Role::function) definitions[name] = type_schema(type, may_be_flat(type));
    if (!type.is_node()) continue;
    definitions["built_in_name"]["enum"].push_back(name);
    add_choice(definitions["any_node"], name);
    add_choice(definitions["any_" + type.product()], name);
  }
  return definitions;
}

}  // namespace

std::string graph_schema() {
  Schema imports = of_type("array", "Files whose subgraphs this one may use, relative to it.");
  imports["items"] = {{"type", "string"}};
  Schema schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A raygraph graph"}};
  schema.update(object_of({{"$schema", {{"type", "string"}}},
                           {"raygraph", {{"const", format_version}, {"description", "The format's version."}}},
                           {"imports", imports},
                           {"parameters", names_for(parameter_schema(), "Uniforms, by name.")},
                           {"subgraphs", names_for(subgraph_schema(), "Node types of your own, by name.")},
                           {"nodes", names_for(reference_to("any_node"), "Nodes, by name, in any order.")},
                           {"scene", reference_to("scene")},
                           {"variants", names_for(variant_schema(), "Sets of overrides, by name.")}},
                          {"raygraph"}));
  const auto has = [](const char* key) { return Schema{{"required", Schema::array({key})}}; };
  const Schema built_in = reference_to("built_in_throughout");
  // A file of subgraphs needs no scene.
  schema["anyOf"] = Schema::array({has("scene"), has("subgraphs")});
  schema["if"] = {{"anyOf", Schema::array({has("subgraphs"), has("imports")})}};
  schema["else"] = {{"properties", {{"nodes", {{"additionalProperties", built_in}}}, {"scene", built_in}}}};
  schema["definitions"] = all_definitions();
  return schema.dump(2) + "\n";
}

}  // namespace raygraph
