#include "compiler/values/simplify.hpp"

#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

bool never_above(Value a, Value b) {
  for (int i = 0; i < std::max(a.width(), b.width()); ++i) {
    if (a.range(i).high > b.range(i).low) return a == b;
  }
  return true;
}

bool is_always_true(Value condition) {
  for (int i = 0; i < condition.width(); ++i) {
    if (condition.range(i).contains(0)) return false;
  }
  return true;
}

Value simplify_arithmetic(Op op, Value a, Value b) {
  switch (op) {
    case Op::add:
      if (a->op == Op::negate && a->operands[0] == b) return a->owner->constant(0);
      return a.is(0) ? b : b.is(0) ? a : Value{};
    case Op::subtract: return b.is(0) ? a : a.is(0) ? -b : a == b ? a->owner->constant(0) : Value{};
    case Op::multiply: return a.is(1) ? b : b.is(1) ? a : a.is(-1) ? -b : b.is(-1) ? -a : Value{};
    default: break;
  }
  if (!b.is_constant()) return {};
  return is_always_true(b) ? a * (1.0 / b) : Value{};
}

// `vec3(v.x, v.y, v.z)` is `v`, and any other choice of one vector's components is a swizzle.
Value simplify_construct(const Term& term) {
  if (term.operands.size() == 1) return term.operands[0];
  std::vector<int> components;
  for (const Value part : term.operands) {
    if (part->op != Op::swizzle || part->operands[0] != term.operands[0]->operands[0]) return {};
    for (int i = 0; i < part.width(); ++i) components.push_back(swizzle_component(part->detail, i));
  }
  return term.owner->swizzle(term.operands[0]->operands[0], components);
}

Value simplify_rotate(const Term& term) {
  std::array<double, 3> diagonal{};
  for (int column = 0; column < 3; ++column) {
    if (!term.operands[column].is_constant()) return {};
    diagonal[column] = term.operands[column].number(column);
    for (int row = 0; row < 3; ++row) {
      if (row != column && term.operands[column].number(row) != 0) return {};
    }
  }
  return term.operands[3] * term.owner->constant(diagonal);
}

}  // namespace

Value simplify(const Term& term) {
  const auto operand = [&](std::size_t index) { return term.operands[std::min(index, term.operands.size() - 1)]; };
  const Value a = operand(0);
  const Value b = operand(1);
  const Value c = operand(2);
  switch (term.op) {
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::divide: return simplify_arithmetic(term.op, a, b);
    case Op::negate: return a->op == Op::negate ? a->operands[0] : Value{};
    case Op::abs: return never_above(term.owner->constant(0), a) ? a : Value{};
    case Op::length: return a.width() == 1 ? abs(a) : Value{};
    case Op::dot: return a.width() == 1 ? a * b : Value{};
    case Op::min: return never_above(a, b) ? a : never_above(b, a) ? b : Value{};
    case Op::max: return never_above(b, a) ? a : never_above(a, b) ? b : Value{};
    case Op::clamp: return never_above(b, a) ? min(a, c) : never_above(a, c) ? max(a, b) : Value{};
    case Op::mix: return a == b || c.is(0) ? a : c.is(1) ? b : Value{};
    case Op::select: return b == c || is_always_true(a) ? b : a.is(0) ? c : Value{};
    case Op::construct: return simplify_construct(term);
    case Op::rotate: return simplify_rotate(term);
    default: return {};
  }
}

}  // namespace raygraph
