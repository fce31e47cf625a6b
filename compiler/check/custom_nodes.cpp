// The user's GLSL nodes. Each gets a type of its own: its file under nodes/custom, with the user's inputs and code.
#include <fmt/format.h>

#include "compiler/check/node_reader.hpp"
#include "compiler/check/snippet.hpp"
#include "compiler/values/clock.hpp"

namespace raygraph {
namespace {

/// One argument of the user's function.
struct Argument {
  std::string name;     ///< As the code sees it.
  std::string binding;  ///< As the node's body does.
  int width = 1;
};

bool has_name(const Statement& statement, Token::Kind kind, std::string_view name) {
  return std::ranges::any_of(statement.expression.tokens,
                             [&](const Token& token) { return token.kind == kind && token.text == name; });
}

bool calls_custom(const Statement& statement) { return has_name(statement, Token::Kind::call, "custom"); }

// What the node's file passes to `custom`, and `time`.
std::vector<Argument> fixed_arguments(const NodeType& type) {
  std::vector<Argument> arguments;
  for (const Token& token : std::ranges::find_if(type.body, calls_custom)->expression.tokens) {
    if (token.kind != Token::Kind::name) continue;
    const bool is_planar = token.text == "p" && type.gives == Dimension::flat;
    arguments.push_back({token.text, is_planar ? "p.xy" : token.text, is_planar ? 2 : token.text == "p" ? 3 : 1});
  }
  arguments.push_back({"time", "time"});
  return arguments;
}

int result_width(const Node& node) {
  if (node.type->role == Role::value) return static_cast<int>(node.value("returns").number()) + 1;
  return std::ranges::find_if(node.type->body, calls_custom)->name == "point" ? 3 : 1;
}

// The body without the lines that need an input that was left out, and with every argument passed.
std::vector<Statement> body_for(const Node& node, const std::vector<Argument>& arguments) {
  std::vector<Statement> body = node.type->body;
  for (std::size_t i = 0; i < node.values.size(); ++i) {
    if (node.values[i]) continue;
    std::erase_if(body,
                  [&](const Statement& line) { return has_name(line, Token::Kind::name, node.type->inputs[i].name); });
  }
  std::vector<std::string> bindings;
  bindings.reserve(arguments.size());
  for (const Argument& argument : arguments) bindings.push_back(argument.binding);
  Statement& call = *std::ranges::find_if(body, calls_custom);
  call = read_statement(fmt::format("{} = custom({})", call.name, fmt::join(bindings, ", ")));
  return body;
}

std::string signature_of(const Node& node, const std::vector<Argument>& arguments) {
  std::vector<std::string> parameters;
  parameters.reserve(arguments.size());
  for (const Argument& argument : arguments) parameters.push_back(type_name(argument.width) + ' ' + argument.name);
  return fmt::format("{} rg_custom({})", type_name(result_width(node)), fmt::join(parameters, ", "));
}

Function function_for(const Node& node, const std::vector<Argument>& arguments, const Snippet& snippet,
                      Values& values) {
  Function function = {.name = "rg_" + node.identifier() + "_code",
                       .comment = "The user's own GLSL.",
                       .results = {values.symbol("result", result_width(node), uses::input)},
                       .source = snippet.source()};
  for (const Argument& argument : arguments) {
    function.parameters.push_back(
        values.symbol(argument.name, argument.width, argument.name == "p" ? uses::point : uses::input));
  }
  if (node.type->role == Role::value && node.value("slope")) function.slope = node.value("slope").number();
  return function;
}

// Why the inputs that the node's file declares do not fit together; nothing if they do.
std::string bound_problem(const Node& node) {
  if (!node.type->find_input("min")) return {};
  const Value low = node.value("min");
  const Value high = node.value("max");
  if (node.type->role == Role::value)
    return low && high && low.number() > high.number() ? "min must not be above max" : "";
  return node.is_given[node.index("min")] != node.is_given[node.index("max")] ? "a bound needs both min and max" : "";
}

bool is_code(const Json& json) {
  const auto is_line = [](const Json& line) { return line.is(Json::Kind::string); };
  return is_line(json) || (json.is(Json::Kind::array) && std::ranges::all_of(json.items, is_line));
}

}  // namespace

// `node` has its file's type, and that type's values have been read.
const Node* NodeReader::read_custom(const Json& json, Node& node, Names* names) {
  const NodeType& pattern = *node.type;
  std::vector<Argument> arguments = fixed_arguments(pattern);
  std::vector<InputType> inputs;
  std::vector<Value> given;
  for (const Json& member : named_members(json, "inputs", reporter_)) {
    const InputType input = {.name = member.key, .type = "any"};
    const bool is_taken = std::ranges::count(arguments, member.key, &Argument::name) > 0;
    const std::string problem = is_taken ? "the code has this name already" : name_problem(member.key);
    if (!problem.empty()) fail(member.key_offset, {node, input}, problem);
    given.push_back(problem.empty() ? read_fitted(member, {node, input, names}) : Value{});
    // The prefix keeps it apart from the body's own names.
    arguments.push_back({member.key, "in_" + to_identifier(member.key, "input") + std::to_string(given.size()),
                         given.back() ? given.back().width() : 1});
    inputs.push_back({.name = arguments.back().binding, .type = "any"});
  }
  const Json* code = json.find("code");
  if (code == nullptr) return nullptr;
  const Site code_site = {node, pattern.inputs[node.index("code")]};
  if (!is_code(*code)) fail(code->offset, code_site, "expected GLSL as a string or a list of strings");
  if (const std::string problem = bound_problem(node); !problem.empty())
    reporter_.add(json.offset, node.label(), "min", problem);
  const bool has_width = pattern.role != Role::value || node.value("returns");
  if (!is_code(*code) || !has_width || std::ranges::count(given, Value{}) > 0) return nullptr;

  const Snippet snippet(*code, names->file);
  // A value that does not read the point can stand where no point is known.
  if (pattern.role == Role::value && !snippet.mentions("p")) arguments.erase(arguments.begin());
  const std::string signature = signature_of(node, arguments);
  const Value slope = pattern.role == Role::value ? node.value("slope") : Value{};
  // Nodes with the same code share a function, and so can share a kind of row.
  std::string key =
      fmt::format("{} {} {} {} ", pattern.name, signature, slope ? slope.number() : 0, to_json_text(*code));
  for (const Value value : node.values) key += value ? '1' : '0';
  const auto [known, is_new] = custom_types_.emplace(key, nullptr);
  if (is_new) {
    if (const std::optional<Snippet::Fault> fault = snippet.check(signature, check_glsl_)) {
      fail(fault->offset, code_site, fault->message);
      return nullptr;
    }
    NodeType& type = graph_.custom_types.emplace_back(pattern);
    type.body = body_for(node, arguments);
    type.inputs.insert(type.inputs.end(), inputs.begin(), inputs.end());
    type.inputs[node.index("code")].is_required = false;
    type.custom = &graph_.values.add_function(function_for(node, arguments, snippet, graph_.values));
    known->second = &type;
  }
  if (known->second == nullptr) return nullptr;

  node.is_given[node.index("code")] = node.is_given[node.index("inputs")] = false;
  node.type = known->second;
  node.values.insert(node.values.end(), given.begin(), given.end());
  node.links.resize(node.values.size());
  node.items.resize(node.values.size());
  node.is_given.resize(node.values.size(), true);
  finish(node);
  return &node;
}

}  // namespace raygraph
