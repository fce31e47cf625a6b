#include "compiler/plan/node_calls.hpp"

#include <set>

#include "compiler/check/builtins.hpp"

namespace raygraph {

namespace {

/// With more to pass, as for a long polygon, the body is written out at each use.
constexpr std::size_t most_parameters = 24;

bool is_reserved(const std::string& name) {
  return !builtin_arities(name).empty() || name == "frame" || name == "data";
}

// Whether an input shapes the code: a choice, an image, the length of a list.
bool is_structural(const NodeType& type, const std::string& name) {
  const std::optional<std::size_t> index = type.find_input(name);
  return index && (type.inputs[*index].is_constant || type.inputs[*index].fewest_items > 0);
}

}  // namespace

NodeCalls::Split NodeCalls::split(const NodeType& type, const std::string& output, const Bindings& bindings) {
  Split made;
  Function function = {.name = "rg_" + type.name + (output == "distance" ? "" : "_" + output)};
  function.comment = output == "distance" ? type.description : "How much of b's material shows.";
  Bindings inputs;
  for (const auto& [name, value] : bindings) {
    const bool varies = type.role == Role::combiner ? name == "a" || name == "b" : name == "p";
    if (!is_structural(type, name))
      made.symbols[name] = values_.symbol(name, value.width(), varies ? uses::point : uses::input);
    inputs[name] = is_structural(type, name) ? value : made.symbols[name];
    if (varies) function.parameters.push_back(inputs[name]);
  }
  const Value result = run_body(values_, type, inputs).at(output);

  made.arguments = function.parameters;
  ValueMap<Value> prepared;
  std::set<std::string> names = {"p", "a", "b"};
  int operations = 0;
  for (const Value part : schedule({&result, 1}, [](Value value) { return value.varies_with(uses::place); })) {
    if (part.varies_with(uses::place)) {
      operations += part->op != Op::symbol ? 1 : 0;
    } else if (!part.is_constant()) {
      std::string name(values_.name_of(part));
      if (name.find('.') != std::string::npos || name.empty() || is_reserved(name) || !names.insert(name).second)
        name = "given" + std::to_string(prepared.size());
      function.parameters.push_back(prepared[part] = values_.symbol(name, part.width(), uses::input));
      made.arguments.push_back(part);
    }
  }
  if (operations <= 2 || (function.parameters.size() > most_parameters && !type.has_loop()))
    return {made.symbols, nullptr, {result}};
  function.results = {substitute(result, prepared)};
  made.function = &values_.add_function(std::move(function));
  return made;
}

Value NodeCalls::call(const NodeType& type, const std::string& output, const Bindings& bindings) {
  std::string variant = output;
  for (const auto& [name, value] : bindings)
    variant += ' ' + (is_structural(type, name) ? std::to_string(value.number()) : std::to_string(value.width()));
  auto found = splits_.find({&type, variant});
  if (found == splits_.end()) found = splits_.emplace(std::pair(&type, variant), split(type, output, bindings)).first;
  const Split& made = found->second;

  ValueMap<Value> actual;
  for (const auto& [name, symbol] : made.symbols) actual.emplace(symbol, bindings.at(name));
  std::vector<Value> arguments = substitute(made.arguments, std::move(actual));
  return made.function != nullptr ? values_.call(*made.function, arguments)[0] : arguments[0];
}

}  // namespace raygraph
