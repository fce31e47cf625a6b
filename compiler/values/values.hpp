// Values: a typed expression graph that is folded and shared as it is built.
//
// Equal expressions are the same `Value`. Every value knows what it varies with, and a range that holds for all
// times, parameter values and points. Nothing is freed before its `Values`.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/values/interval.hpp"

namespace raygraph {

/// What a value varies with, as bits.
using Uses = unsigned;
namespace uses {
constexpr Uses time = 1;
constexpr Uses parameter = 2;
constexpr Uses point = 4;  ///< The sample point, or any other argument that changes along a ray.
constexpr Uses object_point = 8;
constexpr Uses data = 16;
constexpr Uses input = 32;  ///< A node's input or a record's slot: unknown, but fixed along a ray.
constexpr Uses loop = 64;
constexpr Uses cell = 128;  ///< Which copy of a repeated shape this is.
constexpr Uses hit = 256;   ///< What is only known at a hit, and so only to materials.
constexpr Uses frame = time | parameter;
constexpr Uses place = point | object_point | loop;
}  // namespace uses

struct Term;
struct Function;
class Values;

/// A float or a vector of 2 to 4. A null value marks something whose problem has been reported.
class Value {
 public:
  Value() = default;
  explicit Value(const Term* term) : term_(term) {}

  explicit operator bool() const { return term_ != nullptr; }
  const Term* operator->() const { return term_; }
  bool operator==(const Value&) const = default;

  [[nodiscard]] int width() const;
  [[nodiscard]] bool varies_with(Uses what) const;
  [[nodiscard]] bool is_constant() const;
  /// Whether this is a constant with `x` in every component.
  [[nodiscard]] bool is(double x) const;
  /// A scalar has the same range in every component.
  [[nodiscard]] Interval range(int component = 0) const;
  /// A constant's component.
  [[nodiscard]] double number(int component = 0) const { return range(component).low; }
  Value operator[](int component) const;

  struct Hash {
    std::size_t operator()(Value value) const { return std::hash<const Term*>{}(value.term_); }
  };

 private:
  const Term* term_ = nullptr;
};

template <typename T>
using ValueMap = std::unordered_map<Value, T, Value::Hash>;
using ValueSet = std::unordered_set<Value, Value::Hash>;

struct Term {
  Op op = Op::constant;
  int width = 1;  ///< 0 for a tuple.
  Uses uses = 0;
  unsigned detail = 0;  ///< A swizzle's components (two bits each), a field's index or a symbol's number.
  const Function* function = nullptr;
  std::vector<Value> operands;
  std::array<Interval, 4> range{};
  Values* owner = nullptr;
};

/// A function returns `result` at once if `condition` is not 0.
struct EarlyExit {
  Value condition;
  Value result;
};

/// What a `call` calls. A `loop` keeps its counter and states in `parameters`.
struct Function {
  std::string name;
  std::string comment;
  std::vector<Value> parameters;  ///< Symbols.
  std::vector<Value> results;     ///< Several make a `rg_Surface`.
  std::vector<EarlyExit> exits;   ///< Tried in order, before any other work.
  /// A user's own GLSL statements, which end by returning the result.
  std::string source;
  /// If above 0, the most that the one result changes with each unit of the one parameter. Its range is declared too.
  double slope = 0;
  bool is_random = false;    ///< Whether its slope is far lower almost everywhere, and unrelated from call to call.
  Interval range;            ///< Of each component of the one result, where the body does not show as much.
  bool is_external = false;  ///< The emitter writes its text; the results give only widths and uses.
  int height = 0;            ///< For one shape's own function: how deep such functions nest, counting itself.

  /// The results, and all that the exits read.
  [[nodiscard]] std::vector<Value> roots() const;
};

struct SurfaceField {
  std::string name;
  int width;
};

struct ImageUse {
  std::string identifier;     ///< Of its sampler.
  double steepest = 0;        ///< The most that a channel changes across the whole width or height, at its steepest.
  bool is_read_flat = false;  ///< By `sample` or `extent`.

  /// One node's reading of the image as slices.
  struct Slicing {
    Function* function = nullptr;  ///< It gets its source once all of the image's uses are known.
    Value tiles;
    bool repeats = false;
  };
  std::vector<Slicing> slicings;
  bool is_3d = false;
  bool is_filtered = false;  ///< By the sampler.
};

class Values {
 public:
  /// What `sample` reads, by number.
  std::vector<ImageUse> images;
  /// What a function with several results gives. `coverage` is the share of the point that has a material so far,
  /// and the materials' fields follow, times that share.
  std::vector<SurfaceField> surface_fields = {{"d", 1}, {"coverage", 1}, {"color", 3}};
  /// Functions that are made once and found again by name.
  std::unordered_map<std::string, const Function*> library;

  Values() = default;
  Values(const Values&) = delete;
  Values& operator=(const Values&) = delete;

  Value constant(double x);
  Value constant(std::span<const double> components);
  Value vec3(double x, double y, double z) { return constant(std::array{x, y, z}); }
  /// A variable, spelt `code` in shaders. With no ranges it can be anything.
  Value symbol(const std::string& code, int width, Uses what, std::span<const Interval> ranges = {});
  /// A componentwise operation, `dot`, `length`, `hash3`, `construct` or `rotate`.
  Value make(Op op, std::vector<Value> operands);
  Value swizzle(Value vector, std::span<const int> components);
  /// The function's results.
  std::vector<Value> call(const Function& function, std::vector<Value> arguments);
  /// The states after `count` rounds. `variables` are symbols: the counter, then each state.
  std::vector<Value> loop(const std::vector<Value>& variables, Value count, const std::vector<Value>& first,
                          const std::vector<Value>& next);
  /// The same operation on other operands.
  Value rebuild(Value value, std::vector<Value> operands);
  Function& add_function(Function function) { return functions_.emplace_back(std::move(function)); }

  /// Suggests a variable's name in generated code. The first suggestion stays.
  Value name(Value value, std::string_view identifier);
  /// A symbol's code, a suggested name, or nothing.
  [[nodiscard]] std::string_view name_of(Value value) const;

  Value point() { return symbol("p", 3, uses::point); }
  Value normal() { return symbol("normal", 3, uses::point | uses::hit, unit_ranges); }
  Value view() { return symbol("view", 3, uses::point | uses::hit, unit_ranges); }
  Value steps() { return symbol("step_count", 1, uses::point | uses::hit); }
  /// Where an engine has put the scene in its world: three columns and a position. Empty outside an engine.
  std::vector<Value> to_world;
  bool reads_world = false;  ///< Whether `world_point` has been asked for.
  Value world_point();
  Value object_point() { return symbol("object_p", 3, uses::object_point); }

 private:
  static constexpr std::array<Interval, 3> unit_ranges = {{{-1, 1}, {-1, 1}, {-1, 1}}};

  struct TermHash {
    std::size_t operator()(const Term* term) const;
  };
  struct TermEqual {
    bool operator()(const Term* a, const Term* b) const;
  };

  Value intern(Term term);
  Value finish(Term term);
  Value field(Value tuple, unsigned index);

  std::deque<Term> terms_;
  std::deque<Function> functions_;
  std::unordered_set<const Term*, TermHash, TermEqual> known_;
  std::unordered_map<std::string, unsigned> symbol_numbers_;
  std::unordered_map<std::string, const Function*> loops_;
  ValueMap<std::string> names_;
};

inline int Value::width() const { return term_->width; }
inline bool Value::varies_with(Uses what) const { return (term_->uses & what) != 0; }
inline bool Value::is_constant() const { return term_->op == Op::constant; }
inline Interval Value::range(int component) const { return term_->range[width() == 1 ? 0 : component]; }

inline bool varies_with(std::span<const Value> values, Uses what) {
  return std::ranges::any_of(values, [what](Value value) { return value && value.varies_with(what); });
}

/// GLSL's name for a value of this width.
inline std::string type_name(int width) { return width == 1 ? "float" : "vec" + std::to_string(width); }

constexpr int swizzle_component(unsigned detail, int index) { return static_cast<int>(detail >> (2 * index) & 3U); }

/// The roots and all that they are made of, each once and after its operands. `descend` may stop at a value.
std::vector<Value> schedule(std::span<const Value> roots, const std::function<bool(Value)>& descend = {});

/// The symbols in these values that vary with `what`.
std::vector<Value> symbols_in(std::span<const Value> roots, Uses what);

/// `value` with some symbols replaced.
Value substitute(Value value, ValueMap<Value> replacements);
std::vector<Value> substitute(std::vector<Value> roots, ValueMap<Value> replacements);

}  // namespace raygraph
