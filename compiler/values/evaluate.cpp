#include "compiler/values/evaluate.hpp"

namespace raygraph {

Components<Interval> range_with(Value value, const ValueMap<Components<Interval>>& symbols) {
  Intervals domain;
  Evaluator evaluate(domain, [&](Value part, Components<Interval>& result) {
    if (part->op != Op::symbol) return false;
    const auto found = symbols.find(part);
    result = found != symbols.end() ? found->second : part->range;
    return true;
  });
  return evaluate(value);
}

}  // namespace raygraph
