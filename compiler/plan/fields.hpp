// Shapes as values: the distance at a point, and the material there.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "compiler/analyse/shape.hpp"
#include "compiler/plan/node_calls.hpp"

namespace raygraph {

struct Query {
  Value p;
  /// The distance must be exact where it is nearer to 0 than this. Elsewhere any safe step down to this will do.
  Value reach;
  bool wants_material = false;
};

/// A distance, or all the fields of `rg_Surface`.
using Sample = std::vector<Value>;

class Fields {
 public:
  /// Gives the sample of a shape in its own space, or declines.
  using Shortcut = std::function<std::optional<Sample>(const Shape&, const Query&)>;

  /// With `skips_far_shapes`, long unions are cut into runs that each test their bound first.
  Fields(Values& values, const Shapes& shapes, bool skips_far_shapes, Shortcut shortcut);

  /// Fields that write out every shape.
  [[nodiscard]] Fields plain() const { return {values_, shapes_, false, {}}; }
  /// The symbols `p` and `reach`.
  Query query(bool wants_material = false);
  /// A shape in its parent's space; `absent` while it is disabled. `shortcut` is asked first, for this shape only.
  Sample sample(const Placed& placed, const Query& query, double absent = far_away, const Shortcut& shortcut = {});
  /// One step of a combiner's fold, in a space where the combiner's lengths count `scale` times.
  Sample join(const Shape& combiner, const Sample& a, const Sample& b, Value p, Value scale);
  /// Gives a material to the share of a sample at `p` that has none.
  void paint(Sample& sample, const Paint& coat, Value p);
  /// A distance with no material yet.
  static Sample unpainted(Value distance);

  /// What a disabled operand counts as, so that it changes nothing.
  static double absent_in(const Shape& combiner) {
    return combiner.type().mode == Mode::intersect ? -far_away : far_away;
  }

 private:
  struct Operand {
    const Placed* placed;
    Bound bound;
    Box box;
  };

  void turn_to_parent(Sample& sample, const Placement& placement);
  Sample inside(const Shape& shape, const Query& query);
  Sample body(const Shape& shape, const Query& query);
  Sample modify(const Shape& shape, const Query& query);
  std::optional<Sample> coarse_first(const Shape& shape, const Query& query);
  Sample combine(const Shape& shape, const Query& query);
  Sample fold(const Shape& shape, Sample total, std::span<Operand> operands, const Query& query);
  Sample fold_in_function(const Shape& shape, const Sample& total, std::span<Operand> operands, const Query& query);
  const Function& add_function(Function function, const std::vector<Value>& possible_parameters);
  Sample call(const Function& function, const Query& query, ValueMap<Value> arguments = {});

  Values& values_;
  const Shapes& shapes_;
  bool skips_far_shapes_;
  Shortcut shortcut_;
  int nesting_ = 0;  ///< Of the runs being built.
  NodeCalls calls_;
  std::map<std::pair<const Shape*, bool>, const Function*> functions_;
  std::map<const Shape*, const Function*> detailed_;
};

}  // namespace raygraph
