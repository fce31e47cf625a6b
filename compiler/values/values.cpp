#include "compiler/values/values.hpp"

#include <bit>

#include "compiler/values/evaluate.hpp"
#include "compiler/values/maths.hpp"
#include "compiler/values/simplify.hpp"

namespace raygraph {
namespace {

Components<double> fold(const Term& term) {
  Doubles domain;
  Components<Components<double>> operands{};
  for (std::size_t index = 0; index < term.operands.size(); ++index) {
    for (int i = 0; i < term.operands[index].width(); ++i) operands[index][i] = term.operands[index].number(i);
  }
  return apply(domain, term, [&](std::size_t index) -> const Components<double>& { return operands[index]; });
}

Uses uses_of(std::span<const Value> values) {
  Uses all = 0;
  for (const Value value : values) all |= value->uses;
  return all;
}

int result_width(Op op, std::span<const Value> operands) {
  if (op == Op::dot || op == Op::length) return 1;
  int width = 0;
  for (const Value operand : operands) {
    width = op == Op::construct ? width + operand.width() : std::max(width, operand.width());
  }
  return width;
}

std::uint64_t bits(double x) { return std::bit_cast<std::uint64_t>(x); }

}  // namespace

bool Value::is(double x) const {
  for (int i = 0; i < width(); ++i) {
    if (number(i) != x) return false;
  }
  return is_constant();
}

Value Value::operator[](int component) const { return term_->owner->swizzle(*this, {&component, 1}); }

std::vector<Value> Function::roots() const {
  std::vector<Value> all = results;
  for (const EarlyExit& exit : exits) all.insert(all.end(), {exit.condition, exit.result});
  return all;
}

std::size_t Values::TermHash::operator()(const Term* term) const {
  std::uint64_t hash = static_cast<std::uint64_t>(term->op) + (std::uint64_t{term->detail} << 8U);
  const auto add = [&](std::uint64_t word) { hash = std::rotl((hash ^ word) * 0x9e3779b97f4a7c15ULL, 29); };
  add(std::hash<const Function*>{}(term->function));
  for (const Value operand : term->operands) add(Value::Hash{}(operand));
  for (int i = 0; i < term->width; ++i) add(bits(term->range[i].low));
  return hash;
}

bool Values::TermEqual::operator()(const Term* a, const Term* b) const {
  const auto same = [](Interval x, Interval y) { return bits(x.low) == bits(y.low) && bits(x.high) == bits(y.high); };
  return a->op == b->op && a->width == b->width && a->uses == b->uses && a->detail == b->detail &&
         a->function == b->function && a->operands == b->operands && std::ranges::equal(a->range, b->range, same);
}

Value Values::intern(Term term) {
  term.owner = this;
  if (const auto found = known_.find(&term); found != known_.end()) return Value(*found);
  const Term* stored = &terms_.emplace_back(std::move(term));
  known_.insert(stored);
  return Value(stored);
}

Value Values::constant(double x) { return constant({&x, 1}); }

Value Values::constant(std::span<const double> components) {
  Term term{.width = static_cast<int>(components.size())};
  // Adding zero turns -0 into 0.
  for (int i = 0; i < term.width; ++i) term.range[i] = Intervals::constant(components[i] + 0.0);
  return intern(std::move(term));
}

Value Values::symbol(const std::string& code, int width, Uses what, std::span<const Interval> ranges) {
  const unsigned number = symbol_numbers_.emplace(code, symbol_numbers_.size()).first->second;
  Term term{.op = Op::symbol, .width = width, .uses = what, .detail = number};
  std::ranges::copy(ranges, term.range.begin());
  const Value value = intern(std::move(term));
  names_.try_emplace(value, code);
  return value;
}

Value Values::finish(Term term) {
  term.owner = this;
  term.uses = uses_of(term.operands);
  if (term.uses == 0) return constant(std::span<const double>(fold(term)).first(term.width));
  if (const Value simpler = simplify(term)) return widen(simpler, term.width);

  Intervals domain;
  term.range = apply(
      domain, term, [&](std::size_t index) -> const auto& { return term.operands[index]->range; });
  Components<double> only{};
  bool is_fixed = true;
  for (int i = 0; i < term.width; ++i) {
    only[i] = term.range[i].low;
    is_fixed = is_fixed && term.range[i].is_point();
  }
  return is_fixed ? constant(std::span(only).first(term.width)) : intern(std::move(term));
}

Value Values::make(Op op, std::vector<Value> operands) {
  const int width = result_width(op, operands);
  return finish({.op = op, .width = width, .operands = std::move(operands)});
}

Value Values::swizzle(Value vector, std::span<const int> components) {
  const int width = static_cast<int>(components.size());
  if (vector.width() == 1) return widen(vector, width);
  if (vector->op == Op::construct && std::ssize(vector->operands) == vector.width()) {
    std::vector<Value> chosen;
    for (const int component : components) chosen.push_back(vector->operands[component]);
    return make(Op::construct, std::move(chosen));
  }
  const bool is_nested = vector->op == Op::swizzle;
  const Value source = is_nested ? vector->operands[0] : vector;
  unsigned detail = 0;
  bool is_identity = width == source.width();
  for (int i = 0; i < width; ++i) {
    const int component = is_nested ? swizzle_component(vector->detail, components[i]) : components[i];
    detail |= static_cast<unsigned>(component) << (2 * i);
    is_identity = is_identity && component == i;
  }
  return is_identity ? source : finish({.op = Op::swizzle, .width = width, .detail = detail, .operands = {source}});
}

Value Values::field(Value tuple, unsigned index) {
  const Function& function = *tuple->function;
  const Value like = tuple->op == Op::loop ? function.parameters[index + 1] : function.results[index];
  if (like.is_constant()) return like;
  return intern({.op = Op::field,
                 .width = like.width(),
                 .uses = tuple->uses,
                 .detail = index,
                 .operands = {tuple},
                 .range = like->range});
}

std::vector<Value> Values::call(const Function& function, std::vector<Value> arguments) {
  const bool is_tuple = function.results.size() > 1;
  const Value first = function.results.front();
  if (!is_tuple && first.is_constant()) return {first};
  // What the body reads besides its parameters travels with every call.
  const Uses body = uses_of(function.roots());
  const Uses all = uses_of(arguments) | (body & (uses::frame | uses::object_point | uses::data));
  Term term{.op = Op::call,
            .width = is_tuple ? 0 : first.width(),
            .uses = all != 0 ? all : uses::data,
            .function = &function,
            .operands = std::move(arguments)};
  for (int i = 0; i < term.width && function.exits.empty(); ++i) {
    term.range[i] = {std::max(first.range(i).low, function.range.low),
                     std::min(first.range(i).high, function.range.high)};
  }
  const Value made = intern(std::move(term));
  if (!is_tuple) return {made};
  std::vector<Value> results;
  results.reserve(function.results.size());
  for (unsigned index = 0; index < function.results.size(); ++index) results.push_back(field(made, index));
  return results;
}

std::vector<Value> Values::loop(const std::vector<Value>& variables, Value count, const std::vector<Value>& first,
                                const std::vector<Value>& next) {
  std::string key;
  for (const Value variable : variables) key += std::string(name_of(variable)) + ' ' + std::to_string(variable.width());
  const Function*& function = loops_[key];
  if (function == nullptr) function = &add_function({.parameters = variables});

  std::vector<Value> operands = {count};
  operands.insert(operands.end(), first.begin(), first.end());
  operands.insert(operands.end(), next.begin(), next.end());
  const Uses all = (uses_of(operands) & ~uses::loop) | uses::input;
  const Value tuple = intern({.op = Op::loop, .width = 0, .uses = all, .function = function, .operands = operands});
  std::vector<Value> results;
  results.reserve(first.size());
  for (unsigned index = 0; index < first.size(); ++index) results.push_back(field(tuple, index));
  return results;
}

Value Values::rebuild(Value value, std::vector<Value> operands) {
  if (operands == value->operands) return value;
  Value result;
  if (value->op == Op::swizzle) {
    Components<int> components{};
    for (int i = 0; i < value.width(); ++i) components[i] = swizzle_component(value->detail, i);
    result = swizzle(operands[0], std::span(components).first(value.width()));
  } else if (value->op == Op::field) {
    result = field(operands[0], value->detail);
  } else if (value->op == Op::call || value->op == Op::loop) {
    Term term = *value.operator->();
    const Uses kept = value->op == Op::call ? uses::frame | uses::object_point | uses::data : uses::input;
    term.uses = (uses_of(operands) & ~(value->op == Op::loop ? uses::loop : 0)) | (term.uses & kept);
    if (term.uses == 0) term.uses = uses::data;
    term.operands = std::move(operands);
    result = intern(std::move(term));
  } else {
    result = make(value->op, std::move(operands));
  }
  return name(result, name_of(value));
}

Value Values::name(Value value, std::string_view identifier) {
  if (!value.is_constant() && !identifier.empty()) names_.try_emplace(value, identifier);
  return value;
}

std::string_view Values::name_of(Value value) const {
  const auto found = names_.find(value);
  return found != names_.end() ? std::string_view(found->second) : std::string_view();
}

std::vector<Value> schedule(std::span<const Value> roots, const std::function<bool(Value)>& descend) {
  // A stack of our own, since a fold over 20,000 shapes is that deep.
  std::vector<Value> order;
  std::vector<std::pair<Value, std::size_t>> stack;
  ValueSet seen;
  const auto enter = [&](Value value) {
    if (seen.insert(value).second) stack.emplace_back(value, !descend || descend(value) ? 0 : value->operands.size());
  };
  for (const Value root : roots) {
    enter(root);
    while (!stack.empty()) {
      auto& [value, next] = stack.back();
      if (next < value->operands.size()) {
        enter(value->operands[next++]);
      } else {
        order.push_back(value);
        stack.pop_back();
      }
    }
  }
  return order;
}

std::vector<Value> symbols_in(std::span<const Value> roots, Uses what) {
  std::vector<Value> found = schedule(roots, [what](Value part) { return part.varies_with(what); });
  std::erase_if(found, [what](Value part) { return part->op != Op::symbol || !part.varies_with(what); });
  return found;
}

Value Values::world_point() {
  reads_world = true;
  if (to_world.empty()) return object_point();
  return make(Op::add, {make(Op::rotate, {to_world[0], to_world[1], to_world[2], object_point()}), to_world[3]});
}

std::vector<Value> substitute(std::vector<Value> roots, ValueMap<Value> replacements) {
  Uses replaced = 0;
  for (const auto& [symbol, replacement] : replacements) replaced |= symbol->uses;
  const auto is_affected = [&](Value part) { return part.varies_with(replaced) && !replacements.contains(part); };
  const auto updated = [&](std::vector<Value> parts) {
    for (Value& part : parts) {
      if (const auto found = replacements.find(part); found != replacements.end()) part = found->second;
    }
    return parts;
  };
  for (const Value part : schedule(roots, is_affected)) {
    if (is_affected(part)) replacements.emplace(part, part->owner->rebuild(part, updated(part->operands)));
  }
  return updated(std::move(roots));
}

Value substitute(Value value, ValueMap<Value> replacements) {
  if (value.is_constant()) return value;
  return substitute(std::vector{value}, std::move(replacements))[0];
}

}  // namespace raygraph
