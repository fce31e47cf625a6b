// Where a shape can be. Bounds are values, so they follow time and parameters; their ranges hold for all of those.
#pragma once

#include <span>

#include "compiler/analyse/box.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {

/// How a child's space lies in its parent's.
struct Placement {
  Matrix to_local;
  Matrix to_parent;
  Value position;
  Value least_scale;  ///< Multiplies the child's distance.
  Value stretch;      ///< The greatest scale over the least.

  static Placement identity(Values& values);
  /// How the scene lies in an engine's world. Outside an engine, the identity.
  static Placement instance(Values& values);
  static Placement from(Value scale, Value degrees, Value position);

  [[nodiscard]] Value local(Value p) const { return to_local * (p - position); }
  /// Where `inner`, given in this child's space, lies in the parent's.
  [[nodiscard]] Placement operator*(const Placement& inner) const;
  [[nodiscard]] Placement inverse() const;
  [[nodiscard]] bool is_constant() const;
};

/// Some set lies inside both the box and the ball, and outside that set the shape's distance is at least `growth`
/// times the distance to it. So a bound speaks for shadows and occlusion too, which read the distance itself.
struct Bound {
  Value min;
  Value max;
  Value centre;
  Value radius;
  Value growth;

  /// The box, with the ball round it unless `radius` is less.
  static Bound around(Value min, Value max, Value growth, Value radius = {});
  static Bound fixed(Values& values, const Box& box, double growth);
  static Bound hull(std::span<const Bound> bounds);

  /// For a shape whose distance is less by up to `amount`.
  [[nodiscard]] Bound sunk(Value amount) const;
  [[nodiscard]] Bound placed(const Placement& placement) const;
  /// The box over all times and parameter values.
  [[nodiscard]] Box swept() const;
  [[nodiscard]] bool is_constant() const { return min.is_constant() && max.is_constant() && radius.is_constant(); }
  /// Whether it is endless at all times and parameter values.
  [[nodiscard]] bool is_always_endless() const { return radius.range().low >= endless; }
  /// A lower limit of the shape's distance at `p`, for where that is positive.
  [[nodiscard]] Value least_distance(Value p) const;
};

}  // namespace raygraph
