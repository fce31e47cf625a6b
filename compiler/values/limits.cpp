#include "compiler/values/limits.hpp"

#include "compiler/values/evaluate.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

/// The number domain of intervals whose ends are values.
class SymbolicIntervals {
 public:
  using Number = Limits;

  explicit SymbolicIntervals(Values& values) : values_(values) {}

  static bool is_exact(const Limits& a) { return a.low == a.high; }
  Limits constant(double x) { return within({x, x}); }
  Limits declared(Interval range, double /*slope*/, std::span<const Limits> /*arguments*/) { return within(range); }

  Limits square(const Limits& a) {
    const Limits size = compute(Op::abs, a, a, a);
    return {size.low * size.low, size.high * size.high};
  }

  Limits length(std::span<const Limits> components) {
    Limits sum = constant(0);
    for (const Limits& component : components) sum = compute(Op::add, sum, square(component), sum);
    return compute(Op::sqrt, sum, sum, sum);
  }

  Limits compute(Op op, const Limits& a, const Limits& b, const Limits& c) {
    switch (op) {
      case Op::add:
      case Op::min:
      case Op::max: return {build(op, a.low, b.low), build(op, a.high, b.high)};
      case Op::clamp: return {build(op, a.low, b.low, c.low), build(op, a.high, b.high, c.high)};
      case Op::sqrt: return {build(op, max(a.low, 0)), build(op, a.high)};
      case Op::ease:
      case Op::exp: return {build(op, a.low), build(op, a.high)};
      case Op::negate: return {-a.high, -a.low};
      case Op::subtract: return {a.low - b.high, a.high - b.low};
      case Op::abs: return {max(max(a.low, -a.high), 0), max(-a.low, a.high)};
      case Op::multiply: {
        if (range_of(a).low >= 0 && range_of(b).low >= 0) return {a.low * b.low, a.high * b.high};
        if (is_exact(a) && range_of(a).low >= 0) return {a.low * b.low, a.low * b.high};
        if (is_exact(b) && range_of(b).low >= 0) return {a.low * b.low, a.high * b.low};
        const std::array corners = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
        return {min(min(corners[0], corners[1]), min(corners[2], corners[3])),
                max(max(corners[0], corners[1]), max(corners[2], corners[3]))};
      }
      case Op::divide:
        if (!is_exact(b)) break;
        return compute(Op::multiply, a, {1.0 / b.low, 1.0 / b.low}, c);
      case Op::less:
      case Op::less_equal: return {build(op, a.high, b.low), build(op, a.low, b.high)};
      case Op::mix: return compute(Op::add, a, compute(Op::multiply, compute(Op::subtract, b, a, a), c, c), c);
      case Op::pow:
        if (!is_exact(b) || range_of(b).low < 0 || range_of(a).low < 0) break;
        return {build(op, a.low, b.low), build(op, a.high, b.low)};
      case Op::select:
        if (!is_exact(a)) break;
        return {select(a.low, b.low, c.low), select(a.low, b.high, c.high)};
      default: break;
    }
    return within(Intervals::compute(op, range_of(a), range_of(b), range_of(c)));
  }

 private:
  static Interval range_of(const Limits& a) { return {a.low.range().low, a.high.range().high}; }
  Limits within(Interval range) {
    return {values_.constant(std::max(range.low, -far_away)), values_.constant(std::min(range.high, far_away))};
  }

  Values& values_;
};

}  // namespace

Limits limits_without(Value value, std::span<const Value> calls) {
  ValueSet unsure(calls.begin(), calls.end());
  for (const Value part : schedule({&value, 1})) {
    if (std::ranges::any_of(part->operands, [&](Value operand) { return unsure.contains(operand); }))
      unsure.insert(part);
  }
  SymbolicIntervals domain(*value->owner);
  Evaluator evaluate(domain, [&](Value part, Components<Limits>& result) {
    const bool is_left_out = unsure.contains(part) && part->op == Op::call;
    if (part.width() == 0 || (unsure.contains(part) && !is_left_out)) return false;
    for (int i = 0; i < part.width(); ++i)
      result[i] = is_left_out ? domain.declared(part.range(i), 0, {}) : Limits{part[i], part[i]};
    return true;
  });
  return evaluate(value)[0];
}

}  // namespace raygraph
