// The operations that values are made of, and what each means for plain numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace raygraph {

/// Stands for "nothing there". It is finite because Metal and WebGL may assume that there are no infinities.
constexpr double far_away = 1e18;
/// From here on a size counts as endless, which leaves room to scale `far_away`.
constexpr double endless = 1e12;

enum class Op : std::uint8_t {
  constant,
  symbol,
  // These work on each component, and widen scalars. Comparisons give 0 or 1.
  add,
  subtract,
  multiply,
  divide,
  negate,
  abs,
  sign,
  floor,
  fract,
  mod,
  min,
  max,
  clamp,
  mix,
  sqrt,
  exp,
  log,
  pow,
  sin,
  cos,
  atan,
  ease,  ///< smoothstep from 0 to 1
  hash,  ///< Three whole numbers to one from 0 to 1, the same on every device. It serves `hash3`.
  less,
  less_equal,
  equal,
  select,  ///< (condition, if not 0, if 0)
  // These mix components.
  dot,
  length,
  hash3,  ///< The `hash` of a vec3, and what is left of it after its first 8 and 16 bits.
  swizzle,
  construct,
  rotate,  ///< (three columns, vector): any 3x3 matrix
  // These make and take tuples.
  call,
  loop,  ///< (count, first states..., next states...)
  field,
};

constexpr bool is_componentwise(Op op) { return op >= Op::add && op <= Op::select; }
constexpr bool is_comparison(Op op) { return op >= Op::less && op <= Op::equal; }

/// The x of `rg_hash` in the shader is the same.
template <typename Real>
inline Real hash_of(Real x, Real y, Real z) {
  const auto whole = [](Real v) {
    return static_cast<std::uint32_t>(std::abs(v) < Real{2e9} ? static_cast<std::int32_t>(std::floor(v)) : 0);
  };
  std::uint32_t n = whole(x) * 0x8da6b343U + whole(y) * 0xd8163841U + whole(z) * 0xcb1ab31fU + 0x9e3779b9U;
  n = (n ^ n >> 16U) * 0x7feb352dU;
  n = (n ^ n >> 15U) * 0x846ca68bU;
  return static_cast<Real>(n >> 8U) / Real{16777216};
}

template <typename Real>
inline Real compute(Op op, Real a, Real b, Real c) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::negate: return -a;
    case Op::abs: return std::abs(a);
    case Op::sign: return static_cast<Real>((a > 0) - (a < 0));
    case Op::floor: return std::floor(a);
    case Op::fract: return a - std::floor(a);
    case Op::mod: return a - b * std::floor(a / b);
    case Op::min: return b < a ? b : a;
    case Op::max: return a < b ? b : a;
    case Op::clamp: return compute(Op::min, compute(Op::max, a, b, b), c, c);
    case Op::mix: return a * (1 - c) + b * c;
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::pow: return std::pow(a, b);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::atan: return std::atan2(a, b);
    case Op::ease: return a <= 0 ? Real{0} : a >= 1 ? Real{1} : a * a * (3 - 2 * a);
    case Op::hash: return hash_of(a, b, c);
    case Op::less: return a < b ? Real{1} : Real{0};
    case Op::less_equal: return a <= b ? Real{1} : Real{0};
    case Op::equal: return a == b ? Real{1} : Real{0};
    case Op::select: return a != 0 ? b : c;
    default: return a;
  }
}

}  // namespace raygraph
