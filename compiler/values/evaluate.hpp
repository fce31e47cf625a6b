// Runs values in any number domain, so that one text of a node gives its floats, its ranges and its slopes.
//
// A domain has a `Number` type and `constant`, `compute`, `square`, `length`, `is_exact` and `declared`, as `Intervals`
// does.
#pragma once

#include <array>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "compiler/values/loops.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {

/// A scalar fills the first component only.
template <typename Number>
using Components = std::array<Number, 4>;

/// The domain of plain numbers, which is enough for `apply`.
struct Doubles {
  using Number = double;
  static double constant(double x) { return x; }
  static double compute(Op op, double a, double b, double c) { return raygraph::compute(op, a, b, c); }
  static double square(double a) { return a * a; }
  static double length(std::span<const double> v) {
    return std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), 0.0));
  }
};

/// One operation other than a call or a loop; `operand(i)` gives the components of the term's operand.
template <typename Domain, typename Lookup>
Components<typename Domain::Number> apply(Domain& domain, const Term& term, Lookup operand) {
  using Number = typename Domain::Number;
  const auto at = [&](std::size_t index, int component) -> Number {
    index = std::min(index, term.operands.size() - 1);
    return operand(index)[term.operands[index].width() == 1 ? 0 : component];
  };
  const auto times = [&](std::size_t a, int i, std::size_t b, int j) {
    if (term.operands[a] == term.operands[b] && i == j) return domain.square(at(a, i));
    return domain.compute(Op::multiply, at(a, i), at(b, j), at(b, j));
  };
  const auto sum = [&](int count, auto addend) {
    Number total = addend(0);
    for (int i = 1; i < count; ++i) total = domain.compute(Op::add, total, addend(i), total);
    return total;
  };

  Components<Number> result{};
  if (term.op == Op::construct) {
    int next = 0;
    for (std::size_t index = 0; index < term.operands.size(); ++index) {
      for (int i = 0; i < term.operands[index].width(); ++i) result[next++] = at(index, i);
    }
    return result;
  }
  if (term.op == Op::hash3) {
    result[0] = domain.compute(Op::hash, at(0, 0), at(0, 1), at(0, 2));
    for (int i = 1; i < 3; ++i) {
      const Number shifted = domain.compute(Op::multiply, result[i - 1], domain.constant(256), result[0]);
      result[i] = domain.compute(Op::fract, shifted, shifted, shifted);
    }
    return result;
  }
  for (int i = 0; i < term.width; ++i) {
    switch (term.op) {
      case Op::constant: result[i] = domain.constant(term.range[i].low); break;
      case Op::swizzle: result[i] = at(0, swizzle_component(term.detail, i)); break;
      case Op::multiply: result[i] = times(0, i, 1, i); break;
      case Op::dot: result[i] = sum(term.operands[0].width(), [&](int j) { return times(0, j, 1, j); }); break;
      case Op::rotate: result[i] = sum(3, [&](int j) { return times(j, i, 3, j); }); break;
      case Op::length: result[i] = domain.length(std::span(operand(0)).first(term.operands[0].width())); break;
      default: result[i] = domain.compute(term.op, at(0, i), at(1, i), at(2, i));
    }
  }
  return result;
}

/// Evaluates values, following calls. Functions with no body or with a declared slope give what is declared.
template <typename Domain>
class Evaluator {
 public:
  using Result = Components<typename Domain::Number>;
  /// Gives a value's components directly and returns true, or leaves it to be worked out. It must know all symbols.
  using Known = std::function<bool(Value, Result&)>;

  /// With `rounds_left`, it follows loops of a constant count while they fit in that. Other loops give what is
  /// declared.
  Evaluator(Domain& domain, Known known, int* rounds_left = nullptr)
      : domain_(domain), known_(std::move(known)), rounds_left_(rounds_left) {}

  Result operator()(Value root) {
    const auto is_open = [&](Value value) {
      if (results_.contains(value)) return false;
      Result result{};
      if (known_(value, result)) results_.emplace(value, result);
      return !results_.contains(value) && value->op != Op::loop;
    };
    for (const Value value : schedule({&root, 1}, is_open)) {
      if (value.width() > 0 && !results_.contains(value)) results_.emplace(value, work_out(value));
    }
    return results_.at(root);
  }

 private:
  Result work_out(Value value) {
    if (value->op == Op::call) return call(value, 0);
    if (value->op == Op::field) {
      const Value tuple = value->operands[0];
      return tuple->op == Op::loop && rounds_left_ != nullptr ? loop(tuple, value->detail) : call(tuple, value->detail);
    }
    return apply(domain_, *value.operator->(),
                 [&](std::size_t index) -> const Result& { return results_.at(value->operands[index]); });
  }

  Result call(Value tuple, unsigned index) {
    const StackLevel level;
    if (level.is_last()) return on_fresh_stack([&] { return call(tuple, index); });
    const Function& function = *tuple->function;
    std::vector<typename Domain::Number> arguments;
    for (std::size_t i = 0; tuple->op == Op::call && i < tuple->operands.size(); ++i) {
      const Result& argument = results_.at(tuple->operands[i]);
      arguments.insert(arguments.end(), argument.begin(), argument.begin() + tuple->operands[i].width());
    }
    const bool has_body = tuple->op == Op::call && !function.is_external && function.source.empty();
    if (!has_body || (function.slope > 0 && !std::ranges::all_of(arguments, Domain::is_exact))) {
      Result result{};
      for (int i = 0; i < 4; ++i)
        result[i] = domain_.declared(tuple.width() > 0 ? tuple.range(i) : Interval{}, function.slope, arguments);
      return result;
    }
    Evaluator inner(domain_, known_, rounds_left_);
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      inner.results_.emplace(function.parameters[i], results_.at(tuple->operands[i]));
    }
    return inner(function.results[index]);
  }

  Result loop(Value tuple, unsigned index) {
    const Loop loop(tuple, {index});
    const Loop::State& wanted = loop.states.front();
    std::vector<Result> states;
    states.reserve(loop.states.size());
    for (const Loop::State& state : loop.states) states.push_back((*this)(state.first));
    if (loop.count.is_constant() && loop.count.number() <= *rounds_left_) {
      const auto count = static_cast<int>(loop.count.number());
      *rounds_left_ -= count;
      for (int counter = 0; counter < count; ++counter) states = round(loop, counter, states);
      return states.front();
    }

    // A search for the nearest copy of a shape ends no higher than its first try.
    Result result = call(tuple, index);
    const Value next = wanted.next;
    if (next.width() > 1 || next->op != Op::min || std::ranges::count(next->operands, wanted.symbol) == 0)
      return result;
    const auto one = domain_.constant(1);
    const auto is_empty = domain_.compute(Op::less, (*this)(loop.count)[0], one, one);
    const auto tried = domain_.compute(Op::min, result[0], round(loop, 0, states).front()[0], one);
    result[0] = domain_.compute(Op::select, is_empty, result[0], tried);
    return result;
  }

  std::vector<Result> round(const Loop& loop, int counter, const std::vector<Result>& states) {
    Evaluator inner(domain_, known_, rounds_left_);
    for (const Value fixed : loop.fixed) inner.results_.emplace(fixed, (*this)(fixed));
    inner.results_.emplace(loop.counter, Result{domain_.constant(counter)});
    for (std::size_t i = 0; i < states.size(); ++i) inner.results_.emplace(loop.states[i].symbol, states[i]);
    std::vector<Result> next;
    next.reserve(states.size());
    for (const Loop::State& state : loop.states) next.push_back(inner(state.next));
    return next;
  }

  Domain& domain_;
  Known known_;
  int* rounds_left_;
  ValueMap<Result> results_;
};

/// A value's range when some symbols are held to narrower ranges than their own.
Components<Interval> range_with(Value value, const ValueMap<Components<Interval>>& symbols);

}  // namespace raygraph
