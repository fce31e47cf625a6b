#include "compiler/nodes/node_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace raygraph {
namespace {

constexpr std::array<std::string_view, 9> role_names = {"primitive", "combiner", "modifier", "material", "light",
                                                        "effect",    "value",    "settings", "function"};
constexpr std::array<std::string_view, 4> mode_names = {"union", "intersect", "subtract", "other"};

template <typename Enum>
Enum named(std::span<const std::string_view> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::logic_error(fmt::format("a node file has the unknown word \"{}\"", name));
  return static_cast<Enum>(found - names.begin());
}

std::optional<double> number_of(const Json& object, std::string_view key) {
  const Json* member = object.find(key);
  return member != nullptr ? std::optional(member->number) : std::nullopt;
}

InputType read_input(const Json& json, Role role) {
  const Json* default_value = json.find("default");
  std::vector<std::string> choices;
  if (const Json* words = json.find("choices")) {
    for (const Json& word : words->items) choices.push_back(word.text);
  }
  const bool is_fixed_choice = !choices.empty() && number_of(json, "drivable") != 1;
  const bool is_constant = number_of(json, "constant") == 1 || is_fixed_choice || json.text_of("type") == "image";
  return {.name = json.key,
          .type = json.text_of("type"),
          .kind = json.text_of("kind"),
          .description = json.text_of("description"),
          .default_value = default_value != nullptr ? std::optional(*default_value) : std::nullopt,
          .min = number_of(json, "min"),
          .max = number_of(json, "max"),
          .is_required = number_of(json, "required") == 1,
          .is_uniform = number_of(json, "uniform") == 1 || role == Role::light || role == Role::settings ||
                        (role == Role::effect && number_of(json, "varies") != 1),
          .is_constant = is_constant,
          .choices = std::move(choices),
          .fewest_items = static_cast<int>(number_of(json, "list").value_or(0))};
}

NodeType read_node_type(const NodeFile& file) {
  Reporter reporter;
  const std::optional<Json> json = parse_json(file.text, reporter);
  if (!json || !reporter.empty()) throw std::logic_error(to_text(reporter.locate(file.name, file.text).front()));

  NodeType type = {.name = std::string(file.name),
                   .category = std::string(file.category),
                   .description = json->text_of("description"),
                   .role = named<Role>(role_names, json->text_of("role")),
                   .is_symmetric = number_of(*json, "symmetric") == 1,
                   .is_exact = number_of(*json, "exact") == 1};
  if (type.role == Role::combiner) type.takes = Dimension::either;
  if (json->find("takes") != nullptr) type.takes = named<Dimension>(dimension_names, json->text_of("takes"));
  type.gives = json->find("gives") != nullptr ? named<Dimension>(dimension_names, json->text_of("gives")) : type.takes;
  if (const Json* example = json->find("example")) type.example = *example;
  if (type.role == Role::combiner) type.mode = named<Mode>(mode_names, json->text_of("mode"));
  if (const Json* inputs = json->find("inputs")) {
    for (const Json& input : inputs->items) type.inputs.push_back(read_input(input, type.role));
  }
  if (const Json* body = json->find("body")) {
    for (const Json& line : body->items) type.body.push_back(read_statement(line.text));
  }
  return type;
}

std::map<std::string, NodeType, std::less<>> read_node_types() {
  std::map<std::string, NodeType, std::less<>> types;
  for (const NodeFile& file : node_files()) types.emplace(file.name, read_node_type(file));
  std::vector<InputType>& common = types.at("every_shape").inputs;
  for (InputType& input : common) input.is_common = true;
  for (auto& [name, type] : types) {
    if (type.is_shape()) type.inputs.insert(type.inputs.end(), common.begin(), common.end());
  }
  return types;
}

}  // namespace

Statement read_statement(const std::string& line) {
  const std::string text = line.substr(line.find_first_not_of(' '));
  if (text == "end") return {Statement::Kind::end};
  const auto kind = text.starts_with("for ")    ? Statement::Kind::loop
                    : text.starts_with("each ") ? Statement::Kind::each
                                                : Statement::Kind::assign;
  const std::string_view separator = kind == Statement::Kind::assign ? " = " : " in ";
  const std::size_t start = kind == Statement::Kind::assign ? 0 : text.find(' ') + 1;
  const std::size_t split = text.find(separator);
  Statement statement = {kind, text.substr(start, split - start),
                         parse_expression(std::string_view(text).substr(split + separator.size()))};
  if (!statement.expression.error.empty()) throw std::logic_error(line + ": " + statement.expression.error);
  return statement;
}

std::optional<int> InputType::width() const {
  if (!choices.empty() && !is_constant) return 1;
  constexpr std::array<std::string_view, 5> names = {"any", "number", "vec2", "vec3", "vec4"};
  const auto* found = std::ranges::find(names, type);
  return found != names.end() ? std::optional(static_cast<int>(found - names.begin())) : std::nullopt;
}

std::string InputType::product() const {
  return width() ? "value" : is_list() ? type.substr(0, type.size() - 1) : type;
}

const NodeType* InputType::settings() const {
  const auto found = node_types().find(type);
  return found != node_types().end() && found->second.role == Role::settings ? &found->second : nullptr;
}

std::string NodeType::product() const {
  if (role == Role::settings) return name;
  return std::string(is_shape() ? "shape" : role_names.at(static_cast<std::size_t>(role)));
}

bool NodeType::assigns(std::string_view output) const { return std::ranges::count(body, output, &Statement::name) > 0; }

bool NodeType::has_loop() const { return std::ranges::count(body, Statement::Kind::loop, &Statement::kind) > 0; }

std::optional<std::size_t> NodeType::find_input(std::string_view input) const {
  const auto found = std::ranges::find(inputs, input, &InputType::name);
  return found != inputs.end() ? std::optional<std::size_t>(found - inputs.begin()) : std::nullopt;
}

const std::map<std::string, NodeType, std::less<>>& node_types() {
  static const auto types = read_node_types();
  return types;
}

std::string unknown_type(std::string_view name, bool offers_settings) {
  std::vector<std::string> known;
  for (const auto& [key, type] : node_types()) {
    if (offers_settings || type.is_node()) known.push_back(key);
  }
  const std::string hint = near_miss(name, known);
  return fmt::format("unknown type {}{}", quote(name), hint.empty() ? "; `raygraph nodes` lists them" : hint);
}

}  // namespace raygraph
