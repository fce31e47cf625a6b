#include "tests/values/expressions.hpp"

#include <algorithm>
#include <numbers>

#include "compiler/values/op.hpp"

namespace raygraph::testing {
namespace {

double truth(bool condition) { return condition ? 1 : 0; }
double mod(double a, double b) { return a - b * std::floor(a / b); }

double smoothstep(double from, double to, double x) {
  const double t = std::clamp((x - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

Vec refract(Vec ray, Vec normal, double ratio) {
  const double k = 1 - ratio * ratio * (1 - std::pow(normal.dot(ray), 2));
  return k < 0 ? Vec{} : ray * ratio - normal * (ratio * normal.dot(ray) + std::sqrt(k));
}

}  // namespace

std::vector<Worked> worked_expressions(Vec u, Vec v) {
  constexpr double pi = std::numbers::pi;
  const auto [x, y, z] = u;
  const double half = std::floor(x) + 0.5;
  const bool same = std::floor(x) == std::floor(y);
  return {
      {"u.x + u.y * u.z - v.x / v.y", x + y * z - v.x / v.y},
      {"u.x - u.y - -u.z + +1/2", x - y + z + 0.5},
      {"(u.x + 1.5f) * .5e1 / 2 / 4", (x + 1.5) * 5 / 8},
      {"u.x % u.y", mod(x, y)},
      {"mod(u, 0.75).y", mod(y, 0.75)},
      {"(u.x < u.y) + 2 * (u.x > u.z)", truth(x < y) + 2 * truth(x > z)},
      {"(floor(u.x) <= floor(u.y)) + 2 * (floor(u.x) >= floor(u.y))", truth(x < y || same) + 2 * truth(x > y || same)},
      {"(floor(u.x) == floor(u.y)) + 2 * (floor(u.xz) != floor(u.yz))", same ? 1.0 : 2.0},
      {"u.x > 0 || u.y > 0 && !(u.z > 0)", truth(x > 0 || (y > 0 && z <= 0))},
      {"u.x > 0 ^^ u.y > 0", truth((x > 0) != (y > 0))},
      {"u.x > 0 ? u.y : u.y > 0 ? u.z : true + false", x > 0   ? y
                                                       : y > 0 ? z
                                                               : 1},
      {"u.zyx[0] + u.rg.t + u[v.x > 0] + vec4(u.xy, v.zx).w", z + y + (v.x > 0 ? y : x) + v.x},
      {"vec3(u.x).z + vec2(v).y + float(u) + pi", 2 * x + v.y + pi},
      {"int(u.x) + bool(floor(u.y))", std::trunc(x) + truth(std::floor(y) != 0)},
      {"all(lessThan(u, v))", truth(x < v.x && y < v.y && z < v.z)},
      {"any(greaterThan(u.xy, v.xy))", truth(x > v.x || y > v.y)},
      {"lessThanEqual(floor(u), floor(u.y)).x", truth(x < y || same)},
      {"greaterThanEqual(floor(u), floor(u.y)).x", truth(x > y || same)},
      {"not(equal(floor(u), floor(u.y))).x + notEqual(floor(u), floor(u.y)).x", same ? 0.0 : 2.0},
      {"abs(u.x) + sign(u.y)", std::abs(x) + std::copysign(1.0, y)},
      {"floor(u.x)", std::floor(x)},
      {"ceil(u.x)", std::ceil(x)},
      {"trunc(u.x)", std::trunc(x)},
      {"fract(u.x)", mod(x, 1)},
      {"round(u.x) + round(floor(u.x) + 0.5)", std::round(x) + half + 0.5},
      {"roundEven(u.y) + roundEven(floor(u.x) + 0.5)", std::nearbyint(y) + std::nearbyint(half)},
      {"min(u.x, u.y) + 2 * max(u, v.x).z", std::min(x, y) + 2 * std::max(z, v.x)},
      {"clamp(u.x, -1, abs(u.y))", std::clamp(x, -1.0, std::abs(y))},
      {"mix(u, v, u.z).x", std::lerp(x, v.x, z)},
      {"step(u.x, u.y)", truth(y >= x)},
      {"hash(u * 40).x", hash_of(40 * x, 40 * y, 40 * z)},
      {"smoothstep(u.x, u.y, u.z)", smoothstep(x, y, z)},
      {"sin(u.x * 3)", std::sin(x * 3)},
      {"cos(u.x * 3)", std::cos(x * 3)},
      {"tan(u.x)", std::tan(x)},
      {"asin(u.x / 3)", std::asin(x / 3)},
      {"acos(u.x / 3)", std::acos(x / 3)},
      {"atan(u.x)", std::atan(x)},
      {"atan(u.x, u.y)", std::atan2(x, y)},
      {"sinh(u.x)", std::sinh(x)},
      {"cosh(u.x)", std::cosh(x)},
      {"tanh(u.x * 20)", std::tanh(x * 20)},
      {"asinh(u.x)", std::asinh(x)},
      {"acosh(u.x + 4)", std::acosh(x + 4)},
      {"atanh(u.x / 4)", std::atanh(x / 4)},
      {"radians(u.x * 90) + degrees(u.y)", x * pi / 2 + y * 180 / pi},
      {"exp(u.x)", std::exp(x)},
      {"exp2(u.x)", std::exp2(x)},
      {"log(abs(u.x))", std::log(std::abs(x))},
      {"log2(abs(u.x))", std::log2(std::abs(x))},
      {"sqrt(u.x)", std::sqrt(std::max(x, 0.0))},
      {"inversesqrt(abs(u.x))", 1 / std::sqrt(std::abs(x))},
      {"pow(abs(u.x), u.y)", std::pow(std::abs(x), y)},
      {"pow(u.x, floor(u.y))", std::pow(x, std::floor(y))},
      {"pow(u.x, 3) + pow(u, 2).y + pow(u.z, 0) + pow(u.z, -1)", x * x * x + y * y + 1 + 1 / z},
      {"length(u) + distance(u, v)", u.length() + (u - v).length()},
      {"dot(u, v) + dot(u, u)", u.dot(v) + u.dot(u)},
      {"dot(cross(u, v), vec3(1, 2, 3))", y * v.z - z * v.y + 2 * (z * v.x - x * v.z) + 3 * (x * v.y - y * v.x)},
      {"normalize(u).y", u.unit().y},
      {"faceforward(u.zyx, u, v).x", v.dot(u) < 0 ? z : -z},
      {"reflect(u, normalize(v)).z", (u - v.unit() * (2 * u.dot(v.unit()))).z},
      {"refract(normalize(u), normalize(v), 1.2).x", refract(u.unit(), v.unit(), 1.2).x},
  };
}

Vec random_vector(std::mt19937& random) {
  std::uniform_real_distribution<float> within(-3, 3);
  return {within(random), within(random), within(random)};
}

}  // namespace raygraph::testing
