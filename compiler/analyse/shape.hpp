// The graph's shapes with what the planner must know of each: its bound and its slope.
#pragma once

#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/analyse/bound.hpp"
#include "compiler/check/graph.hpp"
#include "compiler/values/evaluate.hpp"

namespace raygraph {

struct Shape;

/// A material, and the space that its `p` is in.
struct Paint {
  const Node* material = nullptr;
  Placement placement;
};

/// A shape as its parent uses it: with the inputs that every shape has.
struct Placed {
  const Shape* shape = nullptr;
  Placement placement;
  Value enabled;
  Paint paint;         ///< For what has no material further in.
  Paint forced_paint;  ///< For everything.

  /// A child of this shape, as this shape's parent sees it.
  [[nodiscard]] Placed operator*(const Placed& child) const;
  [[nodiscard]] Bound bound() const;
};

/// A step of distance / slope never passes the surface.
struct Slope {
  /// Steeper shapes take longer than any frame may.
  static constexpr double steepest = 256;

  Value local;            ///< With `p`.
  Value object;           ///< With `object_p`, in the shape's own units.
  Value stretch;          ///< How many times the distance may understate the way to the surface, from uneven scale.
  bool is_global = true;  ///< Whether it holds between any two points, not just near the surface.
  bool is_rough = false;  ///< Whether it is a guess or ignores jumps, so that a step may overshoot.
};

/// Boxes round the bounded shapes; empty if there are none.
struct Framed {
  Box widest;              ///< For any value of the parameters that have limits.
  Box usual;               ///< For their defaults.
  bool is_hidden = false;  ///< Whether the parameters' defaults switch it off.

  /// What a camera should show.
  [[nodiscard]] Box shown() const;
};

/// A shape in its own space, before its transform.
struct Shape {
  const Node* node = nullptr;
  std::vector<Placed> children;
  Bound bound;
  /// For a union or a cut: a bound that leaves out the blends, and how far they sink the distance in all. A long
  /// chain of blends sinks by one reach at most, not by a part of one at each link.
  Bound core;
  Value depth;
  Slope slope;
  Value reach;  ///< A combiner's blend distance, or by how much a modifier may lower its child's distance, at most.
  Value reach_factor;  ///< How many times further than it is asked a modifier needs its child exactly.
  Value outer_reach;   ///< How far from it the operators round it read its distance. Null until `pass_reach_down`.
  Value normal;        ///< Set if this is a half-space through the origin.
  Framed framed;
  double primitives = 1;  ///< With shared shapes counted at each use.
  double copies = 1;      ///< The most of any shape inside that repeats and mirrors try at one point.
  int loops = 0;          ///< How deep those nest.
  unsigned height = 1;
  bool has_material = false;  ///< On anything inside.
  bool is_opaque = false;     ///< Whether a user's GLSL leaves its distance unknown until the shader runs.

  [[nodiscard]] const NodeType& type() const { return *node->type; }
  [[nodiscard]] bool is(Role role) const { return type().role == role; }
  [[nodiscard]] bool loops_over_copies() const { return is(Role::modifier) && type().has_loop(); }
};

class Shapes {
 public:
  explicit Shapes(Graph& graph);

  /// None if the node is never enabled. `to_world` is how its parent lies in the world.
  std::optional<Placed> analyse(const Node& node, const Placement& to_world);
  /// How many shapes a node comes to, if shapes that hold one in the world's space cannot be shared; 0 if it has none.
  double unshared_size(const Node& node);
  /// A combiner or modifier over these children, with no transform or material.
  Placed make(const Node& node, std::vector<Placed> children);
  /// Once all are analysed.
  void pass_reach_down();

  /// Each comes after those inside it.
  [[nodiscard]] const std::deque<Shape>& all() const { return shapes_; }
  [[nodiscard]] bool is_shared(const Shape& shape) const { return uses_.contains(&shape) && uses_.at(&shape) > 1; }
  /// A value's range at time 0 and the parameters' defaults.
  [[nodiscard]] Components<Interval> at_defaults(Value value) const { return range_with(value, defaults_); }
  [[nodiscard]] Box at_defaults(const Bound& bound) const;
  /// The bound itself where following time and parameters is cheap and gains much; else its sweep.
  [[nodiscard]] Bound affordable(const Bound& bound) const;
  /// The bounded shapes, in the parent's space.
  [[nodiscard]] Framed framed(const Placed& placed) const;
  /// A modifier's inputs, and the `shape_` names that tell its body about the child.
  [[nodiscard]] Bindings modifier_bindings(const Shape& shape) const;

  /// One of `Values::surface_fields`, as a material sets it.
  [[nodiscard]] Value surface_field(const Node& material, const SurfaceField& field) const;

 private:
  // materials.cpp
  void add_surface_fields(const Node& material);
  [[nodiscard]] const Bindings& body_of(const Node& material) const;

  // roles.cpp
  [[nodiscard]] Bound child_bound(const Shape& shape) const;
  void analyse_other_combiner(Shape& shape, const Bindings& body);
  void analyse_primitive(Shape& shape);
  void analyse_combiner(Shape& shape);
  void analyse_modifier(Shape& shape);
  [[nodiscard]] double copies_tried(const Shape& shape) const;
  [[nodiscard]] Bound overlap(const std::vector<Bound>& certain) const;

  // varying_inputs.cpp
  void add_varying_inputs(Shape& shape);
  void add_slope_of(Value input, Value gain, Shape& shape);

  // framing.cpp
  [[nodiscard]] Framed framed(const Bound& widest, const Bound& usual) const;
  void frame(Shape& shape, const Bound& at_point) const;

  Values& values_;
  ValueMap<Components<Interval>> default_parameters_;  ///< For framing: those with limits are as the file has them.
  ValueMap<Components<Interval>> defaults_;            ///< With time 0, and the first copy of each repeat.
  ValueMap<Components<Interval>> nonzero_;  ///< The same with ones for zeros, which could hide an endless factor.
  std::deque<Shape> shapes_;
  std::unordered_map<const Node*, std::optional<Placed>> analysed_;
  std::unordered_map<const Node*, double> unshared_sizes_;
  std::unordered_map<const Shape*, int> uses_;
  mutable std::unordered_map<const Node*, Bindings> materials_;
};

/// Whether a shape is a minimum or a maximum, blended alike everywhere, so that far operands can be left out.
bool is_prunable(const Shape& shape);

bool has_more_terms_than(std::span<const Value> roots, int limit);

/// A scalar, or if it differs between a repeated shape's copies, its upper limit up to `most`.
Value for_all_cells(Value value, double most);

/// A scalar itself if it is cheap to compute or has no upper limit; else that limit.
Value affordable_limit(Value value);

}  // namespace raygraph
