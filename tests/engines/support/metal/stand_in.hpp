// Enough of Metal's standard library for clang to run generated MSL on the CPU. It checks types and arithmetic, and
// knows nothing of attributes or address spaces.
#pragma once

#include <type_traits>

namespace metal {

template <typename T, int N>
using Vector = T __attribute__((ext_vector_type(N)));

// Comparing vectors gives `int`s of -1, so those stand for booleans, and `wchar_t` for the integers.
using Boolean = int;
using Integer = wchar_t;

// NOLINTBEGIN(readability-identifier-naming): these are Metal's names.
using uint = unsigned;
using float2 = Vector<float, 2>;
using float3 = Vector<float, 3>;
using float4 = Vector<float, 4>;
using int2 = Vector<Integer, 2>;
using int3 = Vector<Integer, 3>;
using int4 = Vector<Integer, 4>;
using uint2 = Vector<uint, 2>;
using uint3 = Vector<uint, 3>;
using uint4 = Vector<uint, 4>;
using bool2 = Vector<Boolean, 2>;
using bool3 = Vector<Boolean, 3>;
using bool4 = Vector<Boolean, 4>;

struct packed_float3 {
  float x, y, z;
  operator float3() const { return float3{x, y, z}; }
};

template <typename T>
constexpr int size_of = 1;
template <typename T, int N>
constexpr int size_of<Vector<T, N>> = N;
template <>
inline constexpr int size_of<packed_float3> = 3;

/// A component. A scalar has the same one everywhere.
template <typename T>
auto at(T value, int /*index*/) {
  return value;
}
template <typename T, int N>
auto at(Vector<T, N> vector, int index) {
  return static_cast<std::conditional_t<std::is_same_v<T, Boolean>, bool, T>>(vector[index]);
}
inline float at(packed_float3 vector, int index) { return static_cast<float3>(vector)[index]; }

template <typename T, int N, typename... Parts>
Vector<T, N> construct(Parts... parts) {
  constexpr int given = (size_of<Parts> + ...);
  static_assert(given == 1 || given == N, "a vector is made of one number, or of all its components");
  Vector<T, N> result{};
  int next = 0;
  const auto append = [&](auto part) {
    for (int i = 0; i < (given == 1 ? N : size_of<decltype(part)>); ++i) result[next++] = static_cast<T>(at(part, i));
  };
  (append(parts), ...);
  return result;
}

/// Applies a function of scalars to each component.
template <typename Function, typename T, typename... Rest>
T each(Function function, T first, Rest... rest) {
  static_assert(((size_of<Rest> == size_of<T>)&&...), "the arguments differ in size");
  if constexpr (size_of<T> == 1) {
    return function(first, rest...);
  } else {
    for (int i = 0; i < size_of<T>; ++i) first[i] = function(first[i], at(rest, i)...);
    return first;
  }
}

#define STAND_IN_EACH(name, parameters, expression)                                           \
  template <typename... T>                                                                    \
  auto name(T... arguments) {                                                                 \
    return each([] parameters { return expression; }, arguments...); /* NOLINT(bugprone-*) */ \
  }
STAND_IN_EACH(abs, (auto x), x < 0 ? -x : x)
STAND_IN_EACH(sign, (float x), static_cast<float>((x > 0) - (x < 0)))
STAND_IN_EACH(floor, (float x), __builtin_floorf(x))
STAND_IN_EACH(ceil, (float x), __builtin_ceilf(x))
STAND_IN_EACH(fract, (float x), __builtin_fminf(x - __builtin_floorf(x), 0x1.fffffep-1F))
STAND_IN_EACH(fmod, (float x, float y), __builtin_fmodf(x, y))
STAND_IN_EACH(sqrt, (float x), __builtin_sqrtf(x))
STAND_IN_EACH(rsqrt, (float x), 1 / __builtin_sqrtf(x))
STAND_IN_EACH(sin, (float x), __builtin_sinf(x))
STAND_IN_EACH(cos, (float x), __builtin_cosf(x))
STAND_IN_EACH(tan, (float x), __builtin_tanf(x))
STAND_IN_EACH(asin, (float x), __builtin_asinf(x))
STAND_IN_EACH(acos, (float x), __builtin_acosf(x))
STAND_IN_EACH(atan2, (float y, float x), __builtin_atan2f(y, x))
STAND_IN_EACH(exp, (float x), __builtin_expf(x))
STAND_IN_EACH(exp2, (float x), __builtin_exp2f(x))
STAND_IN_EACH(log, (float x), __builtin_logf(x))
STAND_IN_EACH(log2, (float x), __builtin_log2f(x))
STAND_IN_EACH(pow, (float x, float y), __builtin_powf(x, y))
STAND_IN_EACH(min, (auto x, auto y), y < x ? y : x)
STAND_IN_EACH(max, (auto x, auto y), x < y ? y : x)
STAND_IN_EACH(clamp, (auto x, auto low, auto high), min(max(x, low), high))
STAND_IN_EACH(mix, (float x, float y, float share), x + (y - x) * share)
STAND_IN_EACH(step, (float edge, float x), x < edge ? 0.0F : 1.0F)
STAND_IN_EACH(select, (auto no, auto yes, bool which), which ? yes : no)
#undef STAND_IN_EACH

template <typename T>
T smoothstep(T low, T high, T x) {
  const T t = each([](float share) { return clamp(share, 0.0F, 1.0F); }, (x - low) / (high - low));
  return t * t * (3 - 2 * t);
}

template <int N>
float dot(Vector<float, N> a, Vector<float, N> b) {
  float sum = 0;
  for (int i = 0; i < N; ++i) sum += a[i] * b[i];
  return sum;
}

template <int N>
bool any(Vector<Boolean, N> flags) {
  bool found = false;
  for (int i = 0; i < N; ++i) found = found || flags[i] != 0;
  return found;
}

template <int N>
bool all(Vector<Boolean, N> flags) {
  return !any(flags == 0);
}

float length(auto v) { return sqrt(dot(v, v)); }
float distance(auto a, auto b) { return length(a - b); }
auto normalize(auto v) { return v / length(v); }
auto reflect(auto way, auto normal) { return way - 2 * dot(way, normal) * normal; }
inline float3 cross(float3 a, float3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

template <typename T>
T refract(T way, T normal, float ratio) {
  const float cosine = dot(way, normal);
  const float square = 1 - ratio * ratio * (1 - cosine * cosine);
  return square < 0 ? T{} : ratio * way - (ratio * cosine + sqrt(square)) * normal;
}

template <typename To, typename From>
To as_type(From bits) {
  return __builtin_bit_cast(To, bits);
}

template <int N>
struct Matrix {
  using Column = Vector<float, N>;
  Column columns[N];

  Matrix() = default;
  Matrix(auto... given) requires(sizeof...(given) == N) : columns{given...} {}
  Column& operator[](int index) { return columns[index]; }
  Column operator[](int index) const { return columns[index]; }

  friend Column operator*(const Matrix& matrix, Column vector) {
    Column sum{};
    for (int i = 0; i < N; ++i) sum += matrix[i] * vector[i];
    return sum;
  }
  friend Column operator*(Column vector, const Matrix& matrix) { return transpose(matrix) * vector; }
  friend Matrix operator*(const Matrix& left, Matrix right) {
    for (Column& column : right.columns) column = left * column;
    return right;
  }
  friend Matrix operator*(Matrix matrix, float factor) {
    for (Column& column : matrix.columns) column *= factor;
    return matrix;
  }
  friend Matrix transpose(const Matrix& matrix) {
    Matrix result;
    for (int i = 0; i < N * N; ++i) result[i / N][i % N] = matrix[i % N][i / N];
    return result;
  }
};
using float2x2 = Matrix<2>;
using float3x3 = Matrix<3>;
using float4x4 = Matrix<4>;

struct sampler {};

/// Only unfiltered reads, which stop the program if they stray outside.
template <typename T>
struct texture2d {
  uint width;
  uint height;
  const Vector<T, 4>* texels;

  [[nodiscard]] uint get_width(uint /*level*/ = 0) const { return width; }
  [[nodiscard]] uint get_height(uint /*level*/ = 0) const { return height; }
  [[nodiscard]] Vector<T, 4> read(uint2 place, uint /*level*/) const {
    if (place.x >= width || place.y >= height) __builtin_trap();
    return texels[place.y * width + place.x];
  }
};
// NOLINTEND(readability-identifier-naming)

namespace fast = metal;
namespace precise = metal;

}  // namespace metal

// Clang's vectors have no constructors in C++.
#define float2(...) metal::construct<float, 2>(__VA_ARGS__)
#define float3(...) metal::construct<float, 3>(__VA_ARGS__)
#define float4(...) metal::construct<float, 4>(__VA_ARGS__)
#define int2(...) metal::construct<metal::Integer, 2>(__VA_ARGS__)
#define int3(...) metal::construct<metal::Integer, 3>(__VA_ARGS__)
#define int4(...) metal::construct<metal::Integer, 4>(__VA_ARGS__)
#define uint2(...) metal::construct<unsigned, 2>(__VA_ARGS__)
#define uint3(...) metal::construct<unsigned, 3>(__VA_ARGS__)
#define uint4(...) metal::construct<unsigned, 4>(__VA_ARGS__)
#define bool2(...) (metal::construct<float, 2>(__VA_ARGS__) != 0)
#define bool3(...) (metal::construct<float, 3>(__VA_ARGS__) != 0)
#define bool4(...) (metal::construct<float, 4>(__VA_ARGS__) != 0)

#define constant const
#define thread
#define fragment
