#include "compiler/check/lower.hpp"

#include <fmt/format.h>

#include <numbers>
#include <stdexcept>

#include "compiler/check/builtins.hpp"
#include "compiler/values/loops.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

const Expression& definition_of(const Builtin& builtin) {
  static const auto parsed = [] {
    std::map<const Builtin*, Expression> all;
    for (const Builtin& each : all_builtins()) all.emplace(&each, parse_expression(each.definition));
    return all;
  }();
  return parsed.at(&builtin);
}

Value whole_power(Value base, int exponent) {
  if (exponent == 0) return widen(base->owner->constant(1), base.width());
  const Value root = whole_power(base, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * base;
}

const NodeType* function_named(std::string_view name) {
  const auto found = node_types().find(name);
  return found != node_types().end() && found->second.role == Role::function ? &found->second : nullptr;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names = builtin_names();
  for (const auto& [name, type] : node_types()) {
    if (type.role == Role::function) names.push_back(name);
  }
  return names;
}

// A function that declares its slope is called, since its body would show jumps that cancel out. Others are inlined.
const Function* declared_function(Values& values, const NodeType& type) {
  if (!type.assigns("result_slope")) return nullptr;
  const std::string name = "rg_" + type.name;
  if (!values.library.contains(name)) {
    const Value parameter = values.symbol(type.inputs[0].name, 3, uses::point);
    const Bindings body = run_body(values, type, {{type.inputs[0].name, parameter}});
    values.library[name] =
        &values.add_function({.name = name,
                              .comment = type.description,
                              .parameters = {parameter},
                              .results = {body.at("result")},
                              .slope = body.at("result_slope").number(),
                              .is_random = body.contains("result_random"),
                              .range = {body.at("result_min").number(), body.at("result_max").number()}});
  }
  return values.library.at(name);
}

// `sample(image, uv)` or `extent(image)`.
Value read_image(Values& values, bool is_sample, const std::vector<Value>& arguments) {
  ImageUse& image = values.images.at(static_cast<std::size_t>(arguments[0].number()));
  image.is_read_flat = true;
  const std::string name = fmt::format("rg_{}_{}", is_sample ? "sample" : "extent", image.identifier);
  const Function*& function = values.library[name];
  if (function == nullptr && is_sample) {
    function = &values.add_function({.name = name,
                                     .parameters = {values.symbol("uv", 2, uses::point)},
                                     .results = {values.symbol("texel", 4, uses::data)},
                                     .source = fmt::format("return rg_sample({}, uv);", image.identifier),
                                     .slope = std::numbers::sqrt2 * image.steepest + 1e-6,
                                     .range = {0, 1}});
  } else if (function == nullptr) {
    function = &values.add_function({.name = name,
                                     .results = {values.symbol("extent", 2, uses::data)},
                                     .source = fmt::format("return vec2(textureSize({}, 0));", image.identifier),
                                     .range = {1, 16384}});
  }
  return values.call(*function, {arguments.begin() + 1, arguments.end()})[0];
}

// `sample_3d(image, slicing, uvw)`.
Value read_slices(Values& values, const std::vector<Value>& arguments) {
  const auto index = [&](std::size_t argument) { return static_cast<std::size_t>(arguments.at(argument).number()); };
  const ImageUse::Slicing& slicing = values.images.at(index(0)).slicings.at(index(1));
  return values.call(*slicing.function, {arguments.at(2), slicing.tiles})[0];
}

class Lowerer {
 public:
  Lowerer(Values& values, const Scope& scope) : values_(values), scope_(scope) {}

  Value run(const Expression& expression) {
    if (!expression.error.empty()) return fail(expression.error_offset, expression.error);
    std::vector<Value> stack;
    for (const Token& token : expression.tokens) {
      std::vector<Value> arguments(stack.end() - token.arity, stack.end());
      stack.resize(stack.size() - token.arity);
      stack.push_back(step(token, std::move(arguments)));
    }
    return stack.back();
  }

 private:
  Value fail(std::size_t offset, const std::string& message) {
    scope_.report(offset, message);
    return {};
  }

  Value step(const Token& token, std::vector<Value> arguments) {
    if (token.kind == Token::Kind::number) return values_.constant(token.number);
    if (token.kind == Token::Kind::name) return name(token);
    if (token.kind == Token::Kind::call && scope_.call) {
      if (const std::optional<Value> result = scope_.call(token, arguments)) return *result;
    }
    if (token.kind == Token::Kind::call && !is_callable(token)) return {};
    if (std::ranges::find(arguments, Value{}) != arguments.end()) return {};
    if (token.kind == Token::Kind::member) return swizzle(token, arguments[0]);
    if (token.text == "[]") return index(token, arguments[0], arguments[1]);
    if (const NodeType* function = function_named(token.text))
      return call_library(token, *function, std::move(arguments));
    if (vector_width(token) != 0) return construct(token, std::move(arguments));
    return call(token, std::move(arguments));
  }

  Value name(const Token& token) {
    if (const std::optional<Value> found = scope_.find(token)) return *found;
    if (token.text == "time") return Clock(values_).time;
    if (token.text == "p") return values_.point();
    if (token.text == "object_p") return values_.object_point();
    if (token.text == "world_p") return values_.world_point();
    if (token.text == "normal") return values_.normal();
    if (token.text == "view") return values_.view();
    if (token.text == "steps") return values_.steps();
    if (token.text == "pi" || token.text == "PI") return values_.constant(std::numbers::pi);
    if (token.text == "true" || token.text == "false") return values_.constant(token.text == "true" ? 1 : 0);
    std::vector<std::string> names = scope_.names();
    names.insert(names.end(), {"time", "p", "object_p", "world_p", "normal", "view", "steps", "pi", "true", "false"});
    return fail(token.offset, fmt::format("unknown name {}{}", quote(token.text), near_miss(token.text, names)));
  }

  static int vector_width(const Token& token) {
    return token.text == "vec2" ? 2 : token.text == "vec3" ? 3 : token.text == "vec4" ? 4 : 0;
  }

  bool is_callable(const Token& token) {
    if (token.text == "[]" || vector_width(token) != 0) return true;
    if (const NodeType* function = function_named(token.text)) {
      if (std::ssize(function->inputs) == token.arity) return true;
      fail(token.offset, fmt::format("{} takes {} argument{}, not {}", token.text, function->inputs.size(),
                                     function->inputs.size() == 1 ? "" : "s", token.arity));
      return false;
    }
    const bool is_hidden = scope_.guards_division && token.text.starts_with("raw_");
    if (!is_hidden && find_builtin(token.text, token.arity) != nullptr) return true;
    const std::vector<int> arities = builtin_arities(token.text);
    if (is_hidden || arities.empty()) {
      fail(token.offset,
           fmt::format("unknown function {}{}", quote(token.text), near_miss(token.text, function_names())));
    } else {
      fail(token.offset, fmt::format("{} takes {} argument{}, not {}", token.text, fmt::join(arities, " or "),
                                     arities.back() == 1 ? "" : "s", token.arity));
    }
    return false;
  }

  Value swizzle(const Token& token, Value vector) {
    for (const std::string_view letters : {"xyzw", "rgba", "stpq"}) {
      std::vector<int> components;
      for (const char letter : token.text) {
        const std::size_t component = letters.substr(0, vector.width()).find(letter);
        if (component != std::string_view::npos) components.push_back(static_cast<int>(component));
      }
      if (components.size() == token.text.size() && components.size() <= 4) return values_.swizzle(vector, components);
    }
    return fail(token.offset,
                fmt::format("{} has no components {}", describe_width(vector.width()), quote(token.text)));
  }

  Value index(const Token& token, Value vector, Value which) {
    const bool is_outside = which.is_constant() && (which.number() < 0 || which.number() >= vector.width());
    if (which.width() != 1 || is_outside) {
      return fail(token.offset, fmt::format("the index must be a number from 0 to {}", vector.width() - 1));
    }
    Value chosen = vector[vector.width() - 1];
    for (int i = vector.width() - 2; i >= 0; --i) chosen = select(less(which, i + 1), vector[i], chosen);
    return chosen;
  }

  Value construct(const Token& token, std::vector<Value> arguments) {
    const int width = vector_width(token);
    int given = 0;
    for (const Value argument : arguments) given += argument.width();
    if (arguments.size() == 1 && (given == 1 || given > width)) {
      return values_.swizzle(arguments[0], std::span<const int>(std::array{0, 1, 2, 3}).first(width));
    }
    if (given != width)
      return fail(token.offset, fmt::format("{} needs {} components, not {}", token.text, width, given));
    return values_.make(Op::construct, std::move(arguments));
  }

  Value call(const Token& token, std::vector<Value> arguments) {
    const int width = std::ranges::max(arguments, {}, &Value::width).width();
    for (const Value argument : arguments) {
      if (argument.width() == 1 || argument.width() == width) continue;
      return fail(token.offset,
                  fmt::format("{} cannot mix a vec{} with a vec{}", quote(token.text), argument.width(), width));
    }
    if (token.text == "hash" && width == 2) arguments[0] = build(Op::construct, arguments[0], 0);
    if (token.text == "cross" && (arguments[0].width() != 3 || arguments[1].width() != 3)) {
      return fail(token.offset, "cross takes two vec3");
    }
    const Builtin& builtin = *find_builtin(token.text, token.arity);
    if (builtin.op) return operation(token, *builtin.op, std::move(arguments), width);
    if (token.text == "pow" && arguments[1].width() == 1 && arguments[1].is_constant()) {
      const double exponent = arguments[1].number();
      constexpr double most_multiplied_out = 32;
      if (exponent >= 0 && exponent <= most_multiplied_out && exponent == std::floor(exponent)) {
        return whole_power(arguments[0], static_cast<int>(exponent));
      }
    }
    const Scope inner = {.find = [&](const Token& argument) { return arguments.at(argument.text[0] - 'a'); },
                         .report = [&](std::size_t, const std::string& message) { fail(token.offset, message); }};
    return Lowerer(values_, inner).run(definition_of(builtin));
  }

  Value call_library(const Token& token, const NodeType& type, std::vector<Value> arguments) {
    Bindings bindings;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const int wanted = type.inputs[i].width().value_or(0);
      if (wanted == 3 && arguments[i].width() == 2) arguments[i] = build(Op::construct, arguments[i], 0);
      if (wanted > 0 && arguments[i].width() > 1 && arguments[i].width() != wanted) {
        return fail(token.offset, fmt::format("{} takes {}, not {}", token.text, describe_width(wanted),
                                              describe_width(arguments[i].width())));
      }
      bindings[type.inputs[i].name] = arguments[i] = widen(arguments[i], wanted);
    }
    const Function* function =
        std::ranges::all_of(arguments, &Value::is_constant) ? nullptr : declared_function(values_, type);
    try {
      if (function != nullptr) return values_.call(*function, std::move(arguments))[0];
      return run_body(values_, type, std::move(bindings)).at("result");
    } catch (const std::invalid_argument& error) {
      return fail(token.offset, error.what());
    }
  }

  Value operation(const Token& token, Op op, std::vector<Value> arguments, int width) {
    if ((op == Op::divide || op == Op::mod) && scope_.guards_division) {
      Value& divisor = arguments[1];
      for (int i = 0; i < divisor.width(); ++i) {
        const bool is_zero =
            divisor[i].is_constant() && divisor[i].range().magnitude() < std::numeric_limits<float>::min();
        if (is_zero) return fail(token.offset, "this divides by zero");
      }
      constexpr double tiny = 1e-12;
      if (!divisor.is_constant()) divisor = select(less(abs(divisor), tiny), tiny, divisor);
    }
    if (op == Op::dot) arguments = {widen(arguments[0], width), widen(arguments[1], width)};
    if (arguments[0].varies_with(uses::time)) {
      const Value period = period_of(values_, op, arguments);
      if (period) arguments[0] = Clock(values_).wrap(arguments[0], period);
    }
    return values_.make(op, std::move(arguments));
  }

  Values& values_;
  const Scope& scope_;
};

class BodyRunner {
 public:
  BodyRunner(Values& values, const NodeType& type, Bindings& bindings, const std::string& prefix,
             const ShapeCall& shape)
      : values_(values), type_(type), bindings_(bindings), prefix_(prefix), shape_(shape) {
    scope_.find = [this](const Token& token) -> std::optional<Value> {
      if (const auto found = bindings_.find(token.text); found != bindings_.end()) return found->second;
      if (type_.is_shape() && (token.text == "p" || token.text == "a" || token.text == "b")) return Value{};
      if (token.text == "far") return values_.constant(far_away);
      if (token.text == "endless") return values_.constant(endless);
      return std::nullopt;
    };
    scope_.names = [] { return std::vector<std::string>(); };
    scope_.report = [&type](std::size_t, const std::string& message) {
      throw std::invalid_argument(fmt::format("the inputs of {} do not fit: {}", type.name, message));
    };
    scope_.call = [this](const Token& token, const std::vector<Value>& arguments) {
      return call(token.text, arguments);
    };
  }

  void run(std::span<const Statement> body) {
    for (auto statement = body.begin(); statement != body.end(); ++statement) {
      const Value value = lower(values_, statement->expression, scope_);
      if (statement->kind == Statement::Kind::assign) {
        bindings_[statement->name] = value ? values_.name(value, prefix_ + statement->name) : value;
        continue;
      }
      auto end = statement + 1;
      for (int depth = 0; depth > 0 || end->kind != Statement::Kind::end; ++end) {
        depth += end->kind == Statement::Kind::end ? -1 : end->kind != Statement::Kind::assign ? 1 : 0;
      }
      const std::span<const Statement> inner(statement + 1, end);
      if (statement->kind == Statement::Kind::each) {
        for (int i = 0; i < static_cast<int>(value.number()); ++i) {
          bindings_[statement->name] = values_.constant(i);
          run(inner);
        }
      } else if (!type_.is_shape() || bindings_.contains("p")) {
        loop(statement->name, value, inner);
      } else {
        for (const Statement& skipped : inner) bindings_[skipped.name] = {};
      }
      statement = end;
    }
  }

 private:
  std::optional<Value> call(const std::string& name, const std::vector<Value>& arguments) {
    const bool is_item = bindings_.contains(item_name(name, 0)) && type_.find_input(name);
    const bool is_image = name == "sample" || name == "extent" || name == "sample_3d";
    if (!is_item && !is_image && name != "shape" && name != "custom") return std::nullopt;
    if (std::ranges::count(arguments, Value{}) > 0) return Value{};
    if (name == "sample_3d") return read_slices(values_, arguments);
    if (is_image) return read_image(values_, name == "sample", arguments);
    if (name == "shape") return shape_ ? shape_(arguments[0], bindings_) : Value{};
    if (name == "custom") return values_.call(*type_.custom, arguments)[0];
    const double index = compute(Op::mod, arguments[0].number(), bindings_.at(name).number(), 0.0);
    return bindings_.at(item_name(name, static_cast<std::size_t>(index)));
  }

  // The states are the names that the body assigns and that had a value before it.
  void loop(const std::string& counter, Value count, std::span<const Statement> body) {
    if (count.is(1)) {
      bindings_[counter] = values_.constant(0);
      return run(body);
    }
    Bindings outside = bindings_;
    outside.emplace(Loop::settled_name, values_.constant(0));
    std::vector<std::string> names;
    std::vector<Value> variables = {bindings_[counter] = values_.symbol(counter, 1, uses::loop)};
    std::vector<Value> first;
    for (const Statement& statement : body) {
      if (statement.kind != Statement::Kind::assign || !outside.contains(statement.name) ||
          std::ranges::count(names, statement.name) > 0)
        continue;
      names.push_back(statement.name);
      first.push_back(outside.at(statement.name));
      variables.push_back(bindings_[statement.name] = values_.symbol(statement.name, first.back().width(), uses::loop));
    }
    run(body);
    std::vector<Value> next;
    next.reserve(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) next.push_back(widen(bindings_.at(names[i]), first[i].width()));
    const std::vector<Value> results = values_.loop(variables, count, first, next);
    for (std::size_t i = 0; i < names.size(); ++i) outside[names[i]] = results[i];
    bindings_ = std::move(outside);
  }

  Values& values_;
  const NodeType& type_;
  Bindings& bindings_;
  const std::string& prefix_;
  const ShapeCall& shape_;
  Scope scope_;
};

}  // namespace

Value lower(Values& values, const Expression& expression, const Scope& scope) {
  return Lowerer(values, scope).run(expression);
}

Value period_of(Values& values, Op op, std::span<const Value> operands) {
  if (op == Op::sin || op == Op::cos) return values.constant(2 * std::numbers::pi);
  if (op == Op::fract) return values.constant(1);
  return op == Op::mod ? operands[1] : Value{};
}

std::string describe_width(int width) { return width == 1 ? "a number" : fmt::format("a vec{}", width); }

Bindings run_body(Values& values, const NodeType& type, Bindings bindings, const std::string& prefix,
                  const ShapeCall& shape) {
  BodyRunner(values, type, bindings, prefix, shape).run(type.body);
  return bindings;
}

Value bound_or(const Bindings& bindings, std::string_view name, Value otherwise) {
  const auto found = bindings.find(name);
  return found != bindings.end() ? found->second : otherwise;
}

}  // namespace raygraph
