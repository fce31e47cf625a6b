#include "tests/nodes/specimen.hpp"

#include <algorithm>

namespace raygraph::testing {
namespace {

using nlohmann::json;

json converted(const Json& value) { return json::parse(to_json_text(value)); }

bool is_literal(const json& value) {
  const auto is_number = [](const json& part) { return part.is_number() || part.is_boolean(); };
  return value.is_array() ? std::ranges::all_of(value, is_number) : is_number(value);
}

double number_of(const json& value) {
  return value.is_boolean() ? static_cast<double>(value.get<bool>()) : value.get<double>();
}

const InputType& input_of(const std::string& type, std::string_view input) {
  const NodeType& found = node_types().at(type);
  return found.inputs.at(found.find_input(input).value());
}

json stand_in(const InputType& input) {
  if (input.type != "shapes") return 0.5;
  return {{{"type", "box"}}, {{"type", "sphere"}, {"position", {0.4, 0.3, 0.2}}}};
}

const Node& subject_of(const Graph& graph) { return *std::ranges::find(graph.nodes, "subject", &Node::name); }

std::unique_ptr<Graph> read_or_throw(const std::string& text) {
  Reporter reporter;
  std::unique_ptr<Graph> graph = read_graph(text, example_options(true), reporter);
  if (!graph) throw std::runtime_error(printed(reporter.locate("g.json", text)) + text);
  return graph;
}

}  // namespace

GraphOptions example_options(bool optimize) {
  const Picture tiles = {{2, 2}, {200, 60, 40, 255, 90, 180, 60, 255, 70, 90, 220, 255, 128, 128, 250, 255}};
  return {.optimize = optimize, .read_file = [bytes = encode_png(tiles)](const std::string&) { return bytes; }};
}

double Promises::least_distance(Vec p) const {
  const auto beyond = [](double x, double low, double high) { return std::max({low - x, x - high, 0.0}); };
  const double to_box = std::hypot(beyond(p.x, min.x, max.x), beyond(p.y, min.y, max.y), beyond(p.z, min.z, max.z));
  return growth * std::max(to_box, radius < endless ? ball(p - centre, radius) : 0);
}

Specimen::Specimen(const NodeType& type, std::optional<Dimension> probe) {
  node_ = type.role == Role::function ? json{{"type", "value"}, {"value", type.name + "(3 * p)"}}
                                      : driven_node(type, probe);
  const json ball = {{"type", "sphere"}};
  if (!type.is_shape()) {
    needs_hit_ = subject_of(*read_or_throw(document(ball))).result.varies_with(uses::hit);
    values_[type.name + "_node"] = node_;
    // A vector counts by the sum of its components.
    const std::string sum = "dot(" + type.name + "_node, 0.3)";
    node_ = needs_hit_ ? json{{"type", "sphere"}, {"material", {{"type", "lambert"}, {"color", "0.5 + " + sum}}}}
                       : json{{"type", "displace"}, {"shape", ball}, {"amount", sum}};
  }
  graph_ = read_or_throw(document(ball));
  shape_ = &subject_of(*graph_);
  shapes_ = std::make_unique<Shapes>(*graph_);
}

json Specimen::drive(const std::string& name, const json& value, const InputType& input) {
  if (!is_literal(value)) return value;
  std::vector<double> numbers;
  for (const json& part : value.is_array() ? value : json::array({value})) numbers.push_back(number_of(part));
  numbers.resize(std::max<std::size_t>(numbers.size(), input.width().value_or(1)), numbers.front());

  const bool is_whole = input.kind == "integer" || input.kind == "boolean";
  const double usual = std::abs(std::ranges::max(numbers, {}, [](double x) { return std::abs(x); }));
  const double most = std::max(2 * usual, is_whole ? 3 : 0.5);
  const Interval range = input.kind == "boolean"
                             ? Interval{0, 1}
                             : Interval{input.min.value_or(-most), std::min(input.max.value_or(most), most)};
  std::string parameter = parameter_of(name);
  knobs_.push_back({parameter, numbers.size(), range, is_whole});
  parameters_[parameter] = {{"default", numbers.size() == 1 ? json(numbers[0]) : json(numbers)}};
  return parameter;
}

json Specimen::driven_node(const NodeType& type, std::optional<Dimension> probe) {
  json node = type.example ? converted(*type.example) : json::object();
  node["type"] = type.name;
  // The bound and slope of a user's code are inputs, and only the example's are true of it.
  const bool has_code = std::ranges::count(type.inputs, "code", &InputType::type) > 0;
  for (const InputType& input : type.inputs) {
    if (has_code || input.is_common || input.is_constant) continue;
    if (!node.contains(input.name) && !input.default_value && !input.is_required) continue;
    json& value = node[input.name];
    if (value.is_null()) value = input.default_value ? converted(*input.default_value) : stand_in(input);
    // Tiles must fit their image.
    if (!input.width() || input.name == "tiles") continue;
    if (input.fewest_items == 0) {
      value = drive(input.name, value, input);
      continue;
    }
    for (std::size_t i = 0; i < value.size(); ++i) value[i] = drive(item_name(input.name, i), value[i], input);
  }
  if (probe) {
    const bool is_solid = probe == Dimension::solid;
    const std::string child = is_solid ? "box" : "rectangle";
    const std::string place = drive("child_position", {0.3, 0.2, 0.1}, input_of("every_shape", "position"));
    node["shape"] = {{"type", child},
                     {"size", drive("child_size", 0.6, input_of(child, "size"))},
                     {"position", is_solid ? place : "vec3(" + place + ".xy, 0)"}};
  }
  return node;
}

std::string Specimen::document(const json& surface) const {
  json nodes = values_;
  nodes["subject"] = node_;
  return json{{"raygraph", 1}, {"parameters", parameters_}, {"nodes", nodes}, {"scene", {{"surface", surface}}}}.dump();
}

std::string Specimen::graph() const {
  return document(is_flat() ? json{{"type", "extrude"}, {"shape", "subject"}, {"depth", 200}} : json("subject"));
}

Inputs Specimen::least_inputs() const {
  Inputs inputs;
  for (const Knob& knob : knobs_) {
    inputs.parameters[knob.name].assign(knob.width, static_cast<float>(std::max(knob.range.low, 0.0)));
  }
  return inputs;
}

Inputs Specimen::random_inputs(std::mt19937& random) const {
  Inputs inputs = least_inputs();
  inputs.time = std::uniform_real_distribution(0.0, 3.0)(random);
  for (const Knob& knob : knobs_) {
    for (float& component : inputs.parameters[knob.name]) {
      // Some stay at 0, where the special cases are.
      if (random() % 8 == 0) continue;
      const double number = std::uniform_real_distribution(knob.range.low, knob.range.high)(random);
      component = static_cast<float>(knob.is_whole ? std::round(number) : number);
    }
  }
  return inputs;
}

Promises Specimen::promises(const Inputs& inputs) const {
  ValueMap<Components<Interval>> symbols;
  const Clock clock(graph_->values);
  symbols[clock.time][0] = symbols[clock.seconds][0] = Intervals::constant(inputs.time);
  symbols[clock.laps][0] = Intervals::constant(0);
  for (std::size_t index = 0; index < graph_->parameters.size(); ++index) {
    const Parameter& parameter = graph_->parameters[index];
    const auto given = inputs.parameters.find(parameter.name);
    for (int i = 0; i < parameter.components; ++i) {
      const double number = given != inputs.parameters.end() ? given->second[i] : parameter.default_value[i];
      symbols[graph_->parameter_values[index]][i] = Intervals::constant(number);
    }
  }
  const auto vector = [&](Value value, double Interval::*end) {
    const Components<Interval> range = range_with(widen(value, 3), symbols);
    return Vec{range[0].*end, range[1].*end, range[2].*end};
  };

  const Placed placed = shapes_->analyse(*shape_, Placement::identity(graph_->values)).value();
  const Bound bound = placed.bound();
  const Slope& slope = placed.shape->slope;
  const double steepest = vector(slope.local + slope.object, &Interval::high).x;
  // The analysis stops counting here, so that a frame ends.
  constexpr double cap = 256;
  return {.min = vector(bound.min, &Interval::low),
          .max = vector(bound.max, &Interval::high),
          .centre = vector(bound.centre, &Interval::low),
          .radius = vector(bound.radius, &Interval::high).x,
          .growth = vector(bound.growth, &Interval::low).x,
          .slope = steepest,
          .is_global = slope.is_global,
          .is_rough = slope.is_rough || steepest >= cap};
}

}  // namespace raygraph::testing
