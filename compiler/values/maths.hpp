// Operators and functions that let C++ build values the way a shader would spell them.
#pragma once

#include <concepts>

#include "compiler/values/values.hpp"

namespace raygraph {

template <typename T>
concept Operand = std::same_as<T, Value> || std::is_arithmetic_v<T>;

/// An operation on values and numbers, of which at least one is a value.
template <Operand... T>
requires(std::same_as<T, Value> || ...) Value build(Op op, T... operands) {
  Values* owner = nullptr;
  const auto find_owner = [&](auto operand) {
    if constexpr (std::same_as<decltype(operand), Value>) owner = operand->owner;
  };
  const auto to_value = [&](auto operand) {
    if constexpr (std::same_as<decltype(operand), Value>) {
      return operand;
    } else {
      return owner->constant(static_cast<double>(operand));
    }
  };
  (find_owner(operands), ...);
  return owner->make(op, {to_value(operands)...});
}

inline Value operator+(Value a, Operand auto b) { return build(Op::add, a, b); }
inline Value operator-(Value a, Operand auto b) { return build(Op::subtract, a, b); }
inline Value operator*(Value a, Operand auto b) { return build(Op::multiply, a, b); }
inline Value operator/(Value a, Operand auto b) { return build(Op::divide, a, b); }
inline Value operator-(double a, Value b) { return build(Op::subtract, a, b); }
inline Value operator/(double a, Value b) { return build(Op::divide, a, b); }
inline Value operator-(Value a) { return build(Op::negate, a); }
inline Value abs(Value a) { return build(Op::abs, a); }
inline Value min(Value a, Operand auto b) { return build(Op::min, a, b); }
inline Value max(Value a, Operand auto b) { return build(Op::max, a, b); }
inline Value less(Operand auto a, Operand auto b) { return build(Op::less, a, b); }
inline Value mix(Value a, Value b, Value share) { return build(Op::mix, a, b, share); }
inline Value select(Value condition, Operand auto a, Operand auto b) { return build(Op::select, condition, a, b); }
inline Value dot(Value a, Value b) { return build(Op::dot, a, b); }
inline Value length(Value a) { return build(Op::length, a); }
inline Value least(Value vec3) { return min(min(vec3[0], vec3[1]), vec3[2]); }
inline Value greatest(Value vec3) { return max(max(vec3[0], vec3[1]), vec3[2]); }

/// A scalar repeated to the given width; a vector as it is.
inline Value widen(Value a, int width) {
  return a.width() == 1 && width > 1 ? a->owner->make(Op::construct, std::vector<Value>(width, a)) : a;
}

/// Three columns.
using Matrix = std::array<Value, 3>;
inline Value operator*(const Matrix& m, Value v) { return build(Op::rotate, m[0], m[1], m[2], v); }
inline Matrix operator*(const Matrix& a, const Matrix& b) { return {a * b[0], a * b[1], a * b[2]}; }
inline Matrix transpose(const Matrix& m) {
  const auto row = [&](int i) { return build(Op::construct, m[0][i], m[1][i], m[2][i]); };
  return {row(0), row(1), row(2)};
}

}  // namespace raygraph
