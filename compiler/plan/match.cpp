#include "compiler/plan/match.hpp"

#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

/// Backtracking could take exponential time, and a missed match only costs a little more code.
constexpr int most_attempts = 2000;

// Operands for which the pattern's operation gives `value` back.
std::vector<std::vector<Value>> doing_nothing(Value pattern, Value value) {
  Values& values = *value->owner;
  const auto neutral = [&](std::size_t operand, double x) {
    return widen(values.constant(x), pattern->operands[operand].width());
  };
  switch (pattern->op) {
    case Op::add: return {{value, neutral(1, 0)}, {neutral(0, 0), value}};
    case Op::subtract: return {{value, neutral(1, 0)}};
    case Op::multiply: return {{value, neutral(1, 1)}, {neutral(0, 1), value}};
    case Op::rotate: return {{values.vec3(1, 0, 0), values.vec3(0, 1, 0), values.vec3(0, 0, 1), value}};
    default: return {};
  }
}

}  // namespace

bool Matcher::match(Value pattern, Value value) {
  if (pattern.width() != value.width() || ++attempts_ > most_attempts) return false;
  if (is_slot_(pattern)) return is_slot_(value);
  if (const auto known = matches_.find(pattern); known != matches_.end()) return known->second.value == value;
  const bool is_alike = pattern->op == value->op && pattern->detail == value->detail &&
                        pattern->function == value->function && pattern->operands.size() == value->operands.size();
  if (is_alike && match_operands(pattern, value, value->operands)) return true;
  return std::ranges::any_of(doing_nothing(pattern, value),
                             [&](const auto& operands) { return match_operands(pattern, value, operands); });
}

bool Matcher::match_operands(Value pattern, Value value, std::vector<Value> operands) {
  const std::size_t before = history_.size();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (match(pattern->operands[i], operands[i])) continue;
    for (; history_.size() > before; history_.pop_back()) matches_.erase(history_.back());
    return false;
  }
  matches_[pattern] = {value, std::move(operands)};
  history_.push_back(pattern);
  return true;
}

}  // namespace raygraph
