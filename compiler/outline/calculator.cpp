#include "compiler/outline/calculator.hpp"

namespace raygraph {
namespace {

Numbers guess(Value value) {
  Numbers numbers{};
  for (int i = 0; i < value.width(); ++i)
    numbers[i] = value.range(i).is_bounded() ? (value.range(i).low + value.range(i).high) / 2 : 0;
  return numbers;
}

struct Calculator {
  const Assignment& global;
  const OpaqueCall& opaque;

  [[nodiscard]] std::vector<Numbers> run(std::span<const Value> roots, const Assignment& local) const {
    Assignment results;
    ValueMap<std::vector<Numbers>> tuples;
    const auto gather = [&](std::span<const Value> values) {
      std::vector<Numbers> numbers;
      for (const Value value : values) numbers.push_back(results.at(value));
      return numbers;
    };
    Doubles domain;
    for (const Value value : schedule(roots, [](Value part) { return part->op != Op::loop; })) {
      const auto operand = [&](std::size_t index) -> const Numbers& { return results.at(value->operands[index]); };
      switch (value->op) {
        case Op::symbol: results[value] = look_up(value, local); break;
        case Op::loop: tuples[value] = loop(value, local); break;
        case Op::call: results[value] = (tuples[value] = call(value, gather(value->operands))).front(); break;
        case Op::field: results[value] = tuples.at(value->operands[0])[value->detail]; break;
        default: results[value] = apply(domain, *value.operator->(), operand);
      }
    }
    return gather(roots);
  }

  [[nodiscard]] Numbers look_up(Value symbol, const Assignment& local) const {
    for (const Assignment* scope : {&local, &global}) {
      if (const auto found = scope->find(symbol); found != scope->end()) return found->second;
    }
    return guess(symbol);
  }

  [[nodiscard]] std::vector<Numbers> call(Value value, const std::vector<Numbers>& arguments) const {
    const Function& function = *value->function;
    if (function.is_external || !function.source.empty()) {
      const std::optional<Numbers> answer = opaque ? opaque(function, arguments) : std::nullopt;
      return {function.results.size(), answer.value_or(guess(value))};
    }
    Assignment inner;
    for (std::size_t i = 0; i < arguments.size(); ++i) inner[function.parameters[i]] = arguments[i];
    return run(function.results, inner);
  }

  [[nodiscard]] std::vector<Numbers> loop(Value value, Assignment local) const {
    const std::vector<Value>& variables = value->function->parameters;
    const std::span<const Value> operands = value->operands;
    std::vector<Numbers> states = run(operands.first(variables.size()), local);
    const double count = states.front()[0];
    states.erase(states.begin());
    for (int round = 0; round < count; ++round) {
      local[variables.front()] = {static_cast<double>(round)};
      for (std::size_t i = 0; i < states.size(); ++i) local[variables[i + 1]] = states[i];
      states = run(operands.subspan(variables.size()), local);
    }
    return states;
  }
};

}  // namespace

std::vector<Numbers> calculate(std::span<const Value> roots, const Assignment& local, const Assignment& global,
                               const OpaqueCall& opaque) {
  return Calculator{global, opaque}.run(roots, local);
}

}  // namespace raygraph
