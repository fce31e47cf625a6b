#include "compiler/plan/node_calls.hpp"

#include <set>

namespace raygraph {

NodeCalls::Split NodeCalls::split(const NodeType& type, const std::string& output, const Bindings& bindings) {
  Split made;
  Function function = {.name = "rg_" + type.name + (output == "distance" ? "" : "_" + output)};
  function.comment = output == "distance" ? type.description : "How much of b's material shows.";
  for (const auto& [name, value] : bindings) {
    made.symbols[name] = values_.symbol(name, value.width(), type.find_input(name) ? uses::input : uses::point);
    if (!type.find_input(name)) function.parameters.push_back(made.symbols[name]);
  }
  const Value result = run_body(values_, type, made.symbols).at(output);

  made.arguments = function.parameters;
  ValueMap<Value> prepared;
  std::set<std::string> names;
  int operations = 0;
  for (const Value part : schedule({&result, 1}, [](Value value) { return value.varies_with(uses::place); })) {
    if (part.varies_with(uses::place)) {
      operations += part->op != Op::symbol ? 1 : 0;
    } else if (!part.is_constant()) {
      std::string name(values_.name_of(part));
      if (name.empty() || !names.insert(name).second) name = "given" + std::to_string(prepared.size());
      function.parameters.push_back(prepared[part] = values_.symbol(name, part.width(), uses::input));
      made.arguments.push_back(part);
    }
  }
  if (operations <= 2) return {made.symbols, nullptr, {result}};
  function.results = {substitute(result, prepared)};
  made.function = &values_.add_function(std::move(function));
  return made;
}

Value NodeCalls::call(const NodeType& type, const std::string& output, const Bindings& bindings) {
  auto found = splits_.find({&type, output});
  if (found == splits_.end()) found = splits_.emplace(std::pair(&type, output), split(type, output, bindings)).first;
  const Split& made = found->second;

  ValueMap<Value> actual;
  for (const auto& [name, symbol] : made.symbols) actual.emplace(symbol, bindings.at(name));
  std::vector<Value> arguments = substitute(made.arguments, std::move(actual));
  return made.function != nullptr ? values_.call(*made.function, std::move(arguments))[0] : arguments[0];
}

}  // namespace raygraph
