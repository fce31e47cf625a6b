// Values as GLSL statements. The text is only ever read by glslang, so it is not indented.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/emit/template.hpp"
#include "compiler/values/values.hpp"

namespace raygraph {

/// The shortest literal that reads back as the same float.
std::string literal(double number);

/// The shader's declarations, each after those that it uses.
class Module {
 public:
  /// Writes the definition of an external function, under the given signature.
  using Definer = std::function<std::string(const Function&, const std::string& signature)>;

  explicit Module(Definer define_external) : define_external_(std::move(define_external)) {}

  /// The parameters or arguments that stand for what a function reads besides its own.
  [[nodiscard]] std::vector<std::string> context(const Function& function, bool with_types) const;
  /// One of `samplers`, with its type.
  [[nodiscard]] std::string sampler_parameter(const std::string& sampler) const;
  /// Defines a function unless that is done, and gives its name.
  const std::string& require(const Function& function);
  void add(const std::string& declarations) { text += declarations; }

  /// How many copies of functions a driver makes when it inlines one call of this one, which must be defined.
  [[nodiscard]] double inlined_calls(const Function& function) const {
    return definitions_.at(&function).inlined_calls;
  }

  std::string text;
  std::vector<SurfaceField> surface_fields;
  std::vector<std::string> samplers;  ///< `data` if there is any, then the images. They travel together.
  std::set<std::string> samplers_3d;
  double most_inlined_calls = 0;
  std::map<std::string, std::string> comments;
  std::map<const Function*, std::string> mask_types;  ///< For external functions that take a mask.

 private:
  struct Definition {
    std::string name;
    double inlined_calls = 1;
  };

  Definer define_external_;
  std::map<const Function*, Definition> definitions_;
  std::set<std::string> taken_;
};

/// The statements of one function. A value that has been given a variable is not computed again while it is in scope.
class Block {
 public:
  explicit Block(Module& module);

  /// Adds the statements that these values need, and gives an expression for each.
  std::vector<std::string> operator()(std::span<const Value> values);
  std::string operator()(Value value) { return (*this)({&value, 1})[0]; }
  /// The same for a scalar that is tested.
  std::string test(Value value) {
    (*this)(value);
    return condition(value);
  }
  /// The expression that returns a function's results.
  std::string results(std::span<const Value> values);

  /// Says what to write for a value. A `definition` that is not empty is put in a variable when first needed.
  void bind(Value value, std::string code, std::string definition = {});
  void add(const std::string& statements) { text_ += statements; }
  /// Runs `write` in a scope of its own.
  void scope(const std::function<void()>& write);
  [[nodiscard]] const Module& module() const { return module_; }
  [[nodiscard]] double inlined_calls() const { return inlined_calls_; }
  /// The statements so far, which it then forgets.
  std::string take() { return std::exchange(text_, {}); }

 private:
  struct Code {
    std::string text;
    int precedence = 0;
    std::string definition;
  };

  Code spell(Value value);
  Code spell_operator(Value value);
  Code spell_comparison(Value value);
  std::string spell_call(const Function& function, const std::vector<std::string>& operands);
  void share_calls(const std::vector<Value>& order);
  void spell_calls_as_loop(const std::vector<Value>& calls);
  void spell_loop(Value value, const std::set<unsigned>& wanted);
  const Code& code_of(Value value);
  std::string number(Value value, int least_precedence = 0);
  std::string widened(Value value, int width);
  std::string condition(Value value);
  std::string declare(const std::string& type, std::string_view hint, const std::string& expression);

  Module& module_;
  std::string text_;
  double inlined_calls_ = 0;
  ValueMap<Code> known_;
  std::vector<Value> history_;  ///< The keys of `known_`, oldest first.
  ValueMap<std::vector<std::string>> loop_states_;
  std::map<std::string, int> name_counts_;
};

/// Gives each name in `with` the expression of its value, in brackets. The statements for them go to `block`.
void spell(Fill& with, Block& block, const std::vector<std::pair<std::string, Value>>& named);

}  // namespace raygraph
