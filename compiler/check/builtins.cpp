#include "compiler/check/builtins.hpp"

#include <algorithm>
#include <array>

namespace raygraph {
namespace {

// Names that start with `raw_` are the bare operations, for definitions only.
constexpr auto builtins = std::to_array<Builtin>({
    {"+", 2, Op::add},
    {"-", 2, Op::subtract},
    {"*", 2, Op::multiply},
    {"/", 2, Op::divide},
    {"%", 2, Op::mod},
    {"negate", 1, Op::negate},
    {"<", 2, Op::less},
    {"<=", 2, Op::less_equal},
    {">", 2, {}, "b < a"},
    {">=", 2, {}, "b <= a"},
    {"==", 2, {}, "all(equal(a, b))"},
    {"!=", 2, {}, "!(a == b)"},
    {"!", 1, {}, "equal(a, 0)"},
    {"&&", 2, {}, "a ? bool(b) : 0"},
    {"||", 2, {}, "a ? 1 : bool(b)"},
    {"^^", 2, {}, "a ? !b : bool(b)"},
    {"?", 3, Op::select},
    {"raw_atan", 2, Op::atan},
    {"raw_hash", 1, Op::hash3},
    {"raw_log", 1, Op::log},
    {"raw_pow", 2, Op::pow},
    {"raw_sqrt", 1, Op::sqrt},
    {"abs", 1, Op::abs},
    {"acos", 1, {}, "radians(90) - asin(a)"},
    {"acosh", 1, {}, "log(max(a, 1) + sqrt(a * a - 1))"},
    {"all", 1, {}, "!any(!a)"},
    {"any", 1, {}, "0 < dot(abs(a), abs(a))"},
    {"asin", 1, {}, "raw_atan(clamp(a, -1, 1), sqrt(1 - a * a))"},
    {"asinh", 1, {}, "sign(a) * log(abs(a) + sqrt(a * a + 1))"},
    {"atan", 1, {}, "raw_atan(a, 1)"},
    {"atan", 2, {}, "raw_atan(a, abs(b) < 1e-20 ? 1e-20 : b)"},
    {"atanh", 1, {}, "(log(1 + a) - log(1 - a)) / 2"},
    {"bool", 1, {}, "a ? 1 : 0"},
    {"ceil", 1, {}, "-floor(-a)"},
    {"clamp", 3, Op::clamp},
    {"cos", 1, Op::cos},
    {"cosh", 1, {}, "(exp(a) + exp(-a)) / 2"},
    {"cross", 2, {}, "a.yzx * b.zxy - a.zxy * b.yzx"},
    {"degrees", 1, {}, "a * 57.29577951308232"},
    {"distance", 2, {}, "length(a - b)"},
    {"dot", 2, Op::dot},
    {"equal", 2, Op::equal},
    {"exp", 1, Op::exp},
    {"exp2", 1, {}, "exp(a * 0.6931471805599453)"},
    {"faceforward", 3, {}, "dot(c, b) < 0 ? a : -a"},
    {"float", 1, {}, "a.x"},
    {"floor", 1, Op::floor},
    {"fract", 1, Op::fract},
    {"greaterThan", 2, {}, "a > b"},
    {"greaterThanEqual", 2, {}, "a >= b"},
    {"int", 1, {}, "trunc(a.x)"},
    {"hash", 1, {}, "raw_hash(floor(vec3(a)))"},
    {"inversesqrt", 1, {}, "1 / sqrt(max(a, 1e-30))"},
    {"length", 1, Op::length},
    {"lessThan", 2, Op::less},
    {"lessThanEqual", 2, Op::less_equal},
    {"log", 1, {}, "raw_log(max(a, 1e-30))"},
    {"log2", 1, {}, "log(a) * 1.4426950408889634"},
    {"max", 2, Op::max},
    {"min", 2, Op::min},
    {"mix", 3, Op::mix},
    {"mod", 2, Op::mod},
    {"normalize", 1, {}, "a / max(length(a), 1e-18)"},
    {"not", 1, {}, "!a"},
    {"notEqual", 2, {}, "!equal(a, b)"},
    {"pow",
     2,
     {},
     "(a < 0 && equal(b, floor(b)) ? 1 - 2 * mod(b, 2) : 1) * "
     "raw_pow(max(equal(b, floor(b)) ? abs(a) : a, 1e-30), b)"},
    {"radians", 1, {}, "a * 0.017453292519943295"},
    {"reflect", 2, {}, "a - 2 * dot(b, a) * b"},
    {"refract",
     3,
     {},
     "1 < c * c * (1 - dot(b, a) * dot(b, a)) ? 0 * a : "
     "c * a - (c * dot(b, a) + sqrt(1 - c * c * (1 - dot(b, a) * dot(b, a)))) * b"},
    {"round", 1, {}, "floor(a + 0.5)"},
    {"roundEven", 1, {}, "round(a) - equal(mod(a, 2), 0.5)"},
    {"sign", 1, Op::sign},
    {"sin", 1, Op::sin},
    {"sinh", 1, {}, "(exp(a) - exp(-a)) / 2"},
    {"smoothstep", 3, {}, "raw_ease((c - a) / (abs(b - a) < 1e-20 ? 1e-20 : b - a))"},
    {"raw_ease", 1, Op::ease},
    {"sqrt", 1, {}, "raw_sqrt(max(a, 0))"},
    {"step", 2, {}, "a <= b"},
    {"tan", 1, {}, "sin(a) / (abs(cos(a)) < 1e-12 ? 1e-12 : cos(a))"},
    {"tanh", 1, {}, "1 - 2 / (exp(2 * clamp(a, -20, 20)) + 1)"},
    {"trunc", 1, {}, "sign(a) * floor(abs(a))"},
});

}  // namespace

std::span<const Builtin> all_builtins() { return builtins; }

const Builtin* find_builtin(std::string_view name, int arity) {
  const auto* found =
      std::ranges::find_if(builtins, [&](const Builtin& b) { return b.arity == arity && b.name == name; });
  return found != builtins.end() ? found : nullptr;
}

std::vector<int> builtin_arities(std::string_view name) {
  std::vector<int> arities;
  for (const Builtin& builtin : builtins) {
    if (builtin.name == name) arities.push_back(builtin.arity);
  }
  return arities;
}

std::vector<std::string> builtin_names() {
  std::vector<std::string> names = {"vec2", "vec3", "vec4"};
  for (const Builtin& builtin : builtins) {
    const bool is_word = builtin.name[0] >= 'a' && builtin.name[0] <= 'z';
    if (is_word && !builtin.name.starts_with("raw_") && builtin.name != "negate") names.emplace_back(builtin.name);
  }
  return names;
}

}  // namespace raygraph
