#include "compiler/emit/printer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "compiler/values/loops.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

enum Precedence { conditional = 1, comparison, sum, product, prefix, primary };

/// A longer expression gets a variable.
constexpr std::size_t longest_inline = 70;

// Built-in functions, and the variables of the hand-written code that blocks are set into.
constexpr std::array taken_names = {
    "abs",        "all",    "any",       "at",     "atan",     "bits",    "clamp",  "cos",    "data",   "dot",
    "exp",        "floor",  "fract",     "frame",  "index",    "length",  "list",   "log",    "mask",   "max",
    "min",        "mix",    "mod",       "next",   "p",        "part",    "pow",    "ray",    "reach",  "sign",
    "sin",        "sqrt",   "total",     "word",   "object_p", "hit",     "color",  "pixel",  "normal", "view",
    "step_count", "equal",  "input",     "output", "sample",   "half",    "fixed",  "smooth", "flat",   "filter",
    "active",     "common", "partition", "patch",  "buffer",   "shared",  "short",  "long",   "double", "external",
    "interface",  "class",  "union",     "this",   "cast",     "in",      "out",    "do",     "use",    "origin",
    "way",        "cone",   "margin",    "along",  "first",    "nearest", "words",  "found",  "result", "joined",
    "address",    "cap",    "place",     "inside", "facing",   "light",   "screen", "span"};

std::string_view function_name(Op op) {
  constexpr std::array<std::pair<Op, std::string_view>, 18> names = {{{Op::abs, "abs"},
                                                                      {Op::sign, "sign"},
                                                                      {Op::floor, "floor"},
                                                                      {Op::fract, "fract"},
                                                                      {Op::mod, "mod"},
                                                                      {Op::min, "min"},
                                                                      {Op::max, "max"},
                                                                      {Op::clamp, "clamp"},
                                                                      {Op::mix, "mix"},
                                                                      {Op::sqrt, "sqrt"},
                                                                      {Op::exp, "exp"},
                                                                      {Op::log, "log"},
                                                                      {Op::pow, "pow"},
                                                                      {Op::sin, "sin"},
                                                                      {Op::cos, "cos"},
                                                                      {Op::atan, "atan"},
                                                                      {Op::hash3, "rg_hash"},
                                                                      {Op::dot, "dot"}}};
  const auto* found = std::ranges::find(names, op, [](const auto& entry) { return entry.first; });
  return found != names.end() ? found->second : "length";
}

// The one number in every component of a value, or the value itself.
Value narrowed(Value value) {
  for (int i = 1; i < value.width(); ++i) {
    if ((!value.is_constant() && value->op != Op::construct) || value[i] != value[0]) return value;
  }
  return value.width() > 1 ? value[0] : value;
}

}  // namespace

std::string literal(double number) {
  constexpr double largest = std::numeric_limits<float>::max();
  const bool is_tiny = !(std::abs(number) >= std::numeric_limits<float>::min());
  std::string text = fmt::format("{}", is_tiny ? 0.0F : static_cast<float>(std::clamp(number, -largest, largest)));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string Module::sampler_parameter(const std::string& sampler) const {
  return (samplers_3d.contains(sampler) ? "sampler3D " : "sampler2D ") + sampler;
}

std::vector<std::string> Module::context(const Function& function, bool with_types) const {
  Uses all = 0;
  for (const Value result : function.roots()) all |= result->uses;
  std::vector<std::string> parts;
  if ((all & uses::frame) != 0) parts.emplace_back(with_types ? "const rg_Frame frame" : "frame");
  for (const std::string& sampler : samplers) {
    if ((all & uses::data) != 0) parts.push_back(with_types ? sampler_parameter(sampler) : sampler);
  }
  if ((all & uses::object_point) != 0) parts.emplace_back(with_types ? "const vec3 object_p" : "object_p");
  return parts;
}

const std::string& Module::require(const Function& function) {
  const StackLevel level;
  if (level.is_last()) return *on_fresh_stack([&] { return &require(function); });
  if (const auto known = definitions_.find(&function); known != definitions_.end()) return known->second.name;
  std::string name = function.name;
  for (std::size_t number = definitions_.size(); !taken_.insert(name).second; ++number)
    name = fmt::format("{}_{}", function.name, number);

  Block block(*this);
  std::vector<std::string> parameters = context(function, true);
  for (const Value parameter : function.parameters) {
    const std::string code(parameter->owner->name_of(parameter));
    parameters.push_back(fmt::format(
        "{}{} {}", function.source.empty() ? "const " : "",
        code == "mask" && function.is_external ? mask_types.at(&function) : type_name(parameter.width()), code));
    block.bind(parameter, code);
  }
  const std::string type = function.results.size() > 1 ? "rg_Surface" : type_name(function.results[0].width());
  const std::string signature = fmt::format("{} {}({})", type, name, fmt::join(parameters, ", "));
  if (!function.comment.empty()) comments[name] = function.comment;
  if (function.is_external) {
    add(define_external_(function, signature));
  } else if (!function.source.empty()) {
    add(fmt::format("{} {{\n{}\n}}\n", signature, function.source));
  } else {
    for (const EarlyExit& exit : function.exits) {
      const std::string condition = block.test(exit.condition);
      const std::string result = block(exit.result);
      block.add(fmt::format("if ({}) return {};\n", condition, result));
    }
    const std::string result = block.results(function.results);
    add(fmt::format("{} {{\n{}return {};\n}}\n", signature, block.take(), result));
  }
  most_inlined_calls = std::max(most_inlined_calls, block.inlined_calls());
  return (definitions_[&function] = {name, 1 + block.inlined_calls()}).name;
}

Block::Block(Module& module) : module_(module) {
  for (const char* name : taken_names) name_counts_[name] = 1;
}

void Block::bind(Value value, std::string code, std::string definition) {
  name_counts_.try_emplace(code, 1);
  known_[value] = {std::move(code), primary, std::move(definition)};
  history_.push_back(value);
}

void Block::scope(const std::function<void()>& write) {
  const std::size_t outside = history_.size();
  std::vector<std::pair<Value, Code>> undefined;
  for (const Value value : history_) {
    if (value->op == Op::symbol && !known_.at(value).definition.empty())
      undefined.emplace_back(value, known_.at(value));
  }
  write();
  for (; history_.size() > outside; history_.pop_back()) known_.erase(history_.back());
  for (auto& [value, code] : undefined) known_[value] = std::move(code);
}

std::string Block::declare(const std::string& type, std::string_view hint, const std::string& expression) {
  const std::string base(hint.empty() ? "v" : hint);
  std::string name = base;
  while (!name_counts_.try_emplace(name, 1).second) name = fmt::format("{}{}", base, ++name_counts_[base]);
  text_ += fmt::format("{} {}{}{};\n", type, name, expression.empty() ? "" : " = ", expression);
  return name;
}

const Block::Code& Block::code_of(Value value) {
  if (!known_.contains(value)) {
    Code code = spell(value);
    known_[value] = std::move(code);
    history_.push_back(value);
  }
  Code& code = known_.at(value);
  if (!code.definition.empty())
    text_ += fmt::format("{} {} = {};\n", type_name(value.width()), code.text, std::exchange(code.definition, {}));
  return code;
}

// Comparisons are kept as booleans until a number is wanted.
std::string Block::number(Value value, int least_precedence) {
  const Code& code = code_of(value);
  if (is_comparison(value->op)) return fmt::format("{}({})", type_name(value.width()), code.text);
  return code.precedence < least_precedence ? "(" + code.text + ")" : code.text;
}

std::string Block::widened(Value value, int width) {
  return value.width() == width ? number(value) : fmt::format("{}({})", type_name(width), number(value));
}

std::string Block::condition(Value value) {
  if (is_comparison(value->op)) return code_of(value).text;
  if (value.width() == 1) return number(value, sum) + " != 0.0";
  return fmt::format("notEqual({}, {}(0.0))", number(value), type_name(value.width()));
}

Block::Code Block::spell_operator(Value value) {
  Value a = value->operands[0];
  Value b = value->operands[1];
  if (narrowed(b).is_constant() && a.width() == value.width()) b = narrowed(b);
  if (narrowed(a).is_constant() && b.width() == value.width()) a = narrowed(a);
  const bool is_sum = value->op == Op::add || value->op == Op::subtract;
  bool is_plus = value->op == Op::add;
  if (is_sum && b.width() == 1 && b.is_constant() && b.number() < 0) {
    b = b->owner->constant(-b.number());
    is_plus = !is_plus;
  }
  const int precedence = is_sum ? sum : product;
  const std::string left = number(a, precedence);
  const char sign = is_sum ? (is_plus ? '+' : '-') : value->op == Op::multiply ? '*' : '/';
  return {fmt::format("{} {} {}", left, sign, number(b, precedence + 1)), precedence};
}

Block::Code Block::spell_comparison(Value value) {
  const auto which = static_cast<std::size_t>(value->op) - static_cast<std::size_t>(Op::less);
  const int width = value.width();
  const std::string a = width == 1 ? number(value->operands[0], sum) : widened(value->operands[0], width);
  const std::string b = width == 1 ? number(value->operands[1], sum) : widened(value->operands[1], width);
  if (width == 1) return {fmt::format("{} {} {}", a, std::array{"<", "<=", "=="}.at(which), b), comparison};
  return {fmt::format("{}({}, {})", std::array{"lessThan", "lessThanEqual", "equal"}.at(which), a, b), primary};
}

std::string Block::spell_call(const Function& function, const std::vector<std::string>& operands) {
  std::vector<std::string> arguments = module_.context(function, false);
  arguments.insert(arguments.end(), operands.begin(), operands.end());
  const std::string& name = module_.require(function);
  inlined_calls_ += module_.inlined_calls(function);
  return fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

// Drivers inline every call, so a shape that is used twice at each of many levels must be called once at each.
void Block::share_calls(const std::vector<Value>& order) {
  constexpr double most_inlined_again = 32;
  std::vector<std::vector<Value>> batches;
  ValueSet waiting;  // Whatever needs the result of a large call.
  for (const Value value : order) {
    if (known_.contains(value)) continue;
    const bool waits = value->op == Op::loop ||
                       std::ranges::any_of(value->operands, [&](Value operand) { return waiting.contains(operand); });
    if (value->op == Op::call) module_.require(*value->function);
    const bool is_large = value->op == Op::call && module_.inlined_calls(*value->function) > most_inlined_again;
    if (waits || is_large) waiting.insert(value);
    if (waits || !is_large) continue;
    const auto batch =
        std::ranges::find(batches, value->function, [](const auto& calls) { return calls[0]->function; });
    (batch != batches.end() ? *batch : batches.emplace_back()).push_back(value);
  }
  for (const std::vector<Value>& calls : batches) {
    if (calls.size() > 1) spell_calls_as_loop(calls);
  }
}

void Block::spell_calls_as_loop(const std::vector<Value>& calls) {
  const auto declare_array = [&](const std::string& type, std::string_view hint,
                                 const std::vector<std::string>& items) {
    const std::string array = fmt::format("{}[{}]", type, calls.size());
    return declare(array, hint, items.empty() ? "" : fmt::format("{}({})", array, fmt::join(items, ", ")));
  };
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < calls[0]->operands.size(); ++i) {
    std::vector<Value> column;
    column.reserve(calls.size());
    for (const Value call : calls) column.push_back(call->operands[i]);
    const std::vector<std::string> items = (*this)(column);
    arguments.push_back(declare_array(type_name(column[0].width()), "arguments", items) + "[use]");
  }
  const std::string results =
      declare_array(calls[0].width() > 0 ? type_name(calls[0].width()) : "rg_Surface", "results", {});
  const std::string call = spell_call(*calls[0]->function, arguments);
  text_ +=
      fmt::format("[[dont_unroll]] for (int use = 0; use < {}; ++use) {}[use] = {};\n", calls.size(), results, call);
  for (std::size_t i = 0; i < calls.size(); ++i) bind(calls[i], fmt::format("{}[{}]", results, i));
}

Block::Code Block::spell(Value value) {
  const std::vector<Value>& operands = value->operands;
  const int width = value.width();
  std::vector<std::string> parts;
  if (value->op >= Op::add && value->op <= Op::divide) return spell_operator(value);
  if (is_comparison(value->op)) return spell_comparison(value);
  switch (value->op) {
    case Op::constant:
      if (width == 1) return {literal(value.number()), value.number() < 0 ? sum : primary};
      for (int i = 0; i < narrowed(value).width(); ++i) parts.push_back(literal(value.number(i)));
      return {fmt::format("vec{}({})", width, fmt::join(parts, ", ")), primary};
    case Op::symbol: return {std::string(value->owner->name_of(value)), primary};
    case Op::ease: return {fmt::format("smoothstep(0.0, 1.0, {})", number(operands[0])), primary};
    case Op::negate: return {"-" + number(operands[0], primary), prefix};
    case Op::swizzle: {
      std::string text = number(operands[0], primary) + ".";
      for (int i = 0; i < width; ++i) text += "xyzw"[swizzle_component(value->detail, i)];
      return {text, primary};
    }
    case Op::construct:
      for (const Value operand : operands) parts.push_back(number(operand));
      if (std::ranges::count(operands, operands[0]) == width) parts.resize(1);
      return {fmt::format("vec{}({})", width, fmt::join(parts, ", ")), primary};
    case Op::rotate:
      for (const Value operand : operands) parts.push_back(number(operand, prefix));
      return {fmt::format("mat3({}, {}, {}) * {}", parts[0], parts[1], parts[2], parts[3]), product};
    case Op::select:
      parts = {condition(operands[0]), widened(operands[1], width), widened(operands[2], width)};
      if (operands[0].width() == 1) return {fmt::format("{} ? {} : {}", parts[0], parts[1], parts[2]), conditional};
      return {fmt::format("mix({}, {}, {})", parts[2], parts[1], parts[0]), primary};
    case Op::call:
      for (const Value operand : operands) parts.push_back(number(operand));
      return {spell_call(*value->function, parts), primary};
    case Op::field:
      if (operands[0]->op == Op::loop) return {loop_states_.at(operands[0])[value->detail], primary};
      return {fmt::format("{}.{}", code_of(operands[0]).text, module_.surface_fields.at(value->detail).name), primary};
    default: break;
  }
  for (const Value operand : operands) {
    // The last argument of these may stay a scalar.
    const bool takes_scalar = parts.size() + 1 == operands.size() && (value->op == Op::min || value->op == Op::max ||
                                                                      value->op == Op::mod || value->op == Op::mix);
    parts.push_back(takes_scalar || !is_componentwise(value->op) ? number(operand) : widened(operand, width));
  }
  return {fmt::format("{}({})", function_name(value->op), fmt::join(parts, ", ")), primary};
}

void Block::spell_loop(Value value, const std::set<unsigned>& wanted) {
  const Loop loop(value, wanted);
  const Values& values = *value->owner;
  std::vector<Value> before = {loop.count};
  std::vector<Value> next;
  for (const Loop::State& state : loop.states) {
    before.push_back(state.first);
    next.push_back(state.next);
  }
  before.insert(before.end(), loop.fixed.begin(), loop.fixed.end());
  const std::vector<std::string> first = (*this)(before);
  std::vector<std::string> names;
  loop_states_[value].resize(value->function->parameters.size());
  for (const Loop::State& state : loop.states) {
    names.push_back(declare(type_name(state.symbol.width()), values.name_of(state.symbol), first[names.size() + 1]));
    loop_states_[value][state.index] = names.back();
  }
  const std::string rounds = declare("int", "rounds", fmt::format("int({})", first[0]));
  text_ += "[[dont_unroll]] for (";
  const std::string counter = declare("int", values.name_of(loop.counter), "0");
  text_ += fmt::format("{0} < {1}; ++{0}) {{\n", counter, rounds);
  scope([&] {
    bind(loop.counter, fmt::format("float({})", counter));
    for (std::size_t k = 0; k < names.size(); ++k) bind(loop.states[k].symbol, names[k]);
    // Every new state is worked out before any old one changes.
    if (loop.settled) next.push_back(loop.settled);
    std::vector<std::string> updates = (*this)(next);
    const std::string is_last = loop.settled ? declare("bool", "is_last", condition(loop.settled)) : "";
    for (std::size_t k = 0; k + 1 < names.size(); ++k)
      updates[k] = declare(type_name(next[k].width()), "next_" + names[k], updates[k]);
    for (std::size_t k = names.size(); k-- > 0;) text_ += fmt::format("{} = {};\n", names[k], updates[k]);
    if (loop.settled) text_ += fmt::format("if ({}) break;\n", is_last);
  });
  text_ += "}\n";
}

std::vector<std::string> Block::operator()(std::span<const Value> values) {
  const auto is_open = [&](Value value) { return !known_.contains(value) && value->op != Op::loop; };
  share_calls(schedule(values, is_open));
  const std::vector<Value> order = schedule(values, is_open);
  ValueMap<int> use_counts;
  ValueMap<std::set<unsigned>> wanted_fields;
  for (const Value root : values) ++use_counts[root];
  for (const Value value : order) {
    if (!is_open(value)) continue;
    for (const Value operand : value->operands) ++use_counts[operand];
    if (value->op == Op::field) wanted_fields[value->operands[0]].insert(value->detail);
  }
  for (const Value value : order) {
    if (value->op == Op::loop) spell_loop(value, wanted_fields[value]);
    if (!is_open(value) || value.is_constant()) continue;
    const Code code = code_of(value);
    const std::string_view name = value->owner->name_of(value);
    const bool is_simple =
        value->op == Op::symbol || value->op == Op::field || (value->op == Op::swizzle && code.text.size() < 32);
    const bool is_final =
        std::ranges::find(values, value) != values.end() && use_counts[value] == 1 && value.width() > 0;
    if (is_simple || is_final ||
        (use_counts[value] == 1 && name.empty() && value->op != Op::call && code.text.size() <= longest_inline))
      continue;
    const std::string type = value.width() == 0          ? "rg_Surface"
                             : !is_comparison(value->op) ? type_name(value.width())
                             : value.width() == 1        ? "bool"
                                                         : fmt::format("bvec{}", value.width());
    known_[value] = {declare(type, name, code.text), primary};
  }
  std::vector<std::string> expressions;
  for (const Value value : values) expressions.push_back(number(value, comparison));
  return expressions;
}

std::string Block::results(std::span<const Value> values) {
  const std::vector<std::string> parts = (*this)(values);
  return parts.size() == 1 ? parts[0] : fmt::format("rg_Surface({})", fmt::join(parts, ", "));
}

void spell(Fill& with, Block& block, const std::vector<std::pair<std::string, Value>>& named) {
  std::vector<Value> values;
  values.reserve(named.size());
  for (const auto& [name, value] : named) values.push_back(value);
  const std::vector<std::string> parts = block(values);
  for (std::size_t i = 0; i < parts.size(); ++i) with[named[i].first] = "(" + parts[i] + ")";
}

}  // namespace raygraph
