#include "compiler/values/clock.hpp"

#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

// Nothing below any other operation matters, and a long chain of waves would be walked once for each.
bool may_be_linear(Value value) {
  constexpr std::array ops = {Op::add, Op::subtract, Op::negate, Op::swizzle, Op::construct, Op::multiply, Op::divide};
  return value.varies_with(uses::time) && std::ranges::count(ops, value->op) > 0;
}

// The rate of one operation from its operands' rates; null where it is not linear in time.
Value rate_of(Value value, const std::vector<Value>& rates) {
  const std::vector<Value>& operands = value->operands;
  switch (value->op) {
    case Op::multiply:
      return rates[0].is(0) ? operands[0] * rates[1] : rates[1].is(0) ? rates[0] * operands[1] : Value{};
    case Op::divide: return rates[1].is(0) ? rates[0] / operands[1] : Value{};
    default: return value->owner->rebuild(value, rates);
  }
}

}  // namespace

Clock::Clock(Values& values)
    : time(values.symbol("frame.time", 1, uses::time)),
      laps(values.symbol("frame.laps", 1, uses::time)),
      seconds(values.symbol("frame.seconds", 1, uses::time)) {}

Value Clock::wrap(Value phase, Value period) const {
  if (!phase.varies_with(uses::time) || period.varies_with(uses::time)) return phase;
  Values& values = *phase->owner;

  // Parts that are not linear in time, such as another wave, stay as they are and count as standing still.
  ValueMap<Value> rates = {{time, values.constant(1)}};
  ValueMap<Value> in_lap = {{time, seconds}};
  for (const Value part : schedule({&phase, 1}, may_be_linear)) {
    if (part == time || part.width() == 0) continue;
    Value rate;
    std::vector<Value> operand_rates;
    std::vector<Value> operands;
    if (may_be_linear(part)) {
      for (const Value operand : part->operands) {
        operand_rates.push_back(rates.at(operand));
        operands.push_back(in_lap.at(operand));
      }
      rate = rate_of(part, operand_rates);
    }
    const bool is_linear = rate && !rate.varies_with(uses::time);
    rates[part] = is_linear ? rate : widen(values.constant(0), part.width());
    in_lap[part] = is_linear ? values.rebuild(part, operands) : part;
  }
  const Value per_lap = rates.at(phase) * lap_seconds;
  const Value left_over = per_lap - period * build(Op::floor, per_lap / period + 0.5);
  return in_lap.at(phase) + left_over * laps;
}

}  // namespace raygraph
