// Where the bounded shapes are, for the default camera and the settings that scale with the scene.
#include "compiler/analyse/shape.hpp"
#include "compiler/values/enclose.hpp"

namespace raygraph {
namespace {

Box box_with(const Bound& bound, const ValueMap<Components<Interval>>& symbols) {
  if (bound.is_constant()) return bound.swept();
  const Components<Interval> low = range_with(bound.min, symbols);
  const Components<Interval> high = range_with(bound.max, symbols);
  return {{{{low[0].low, high[0].high}, {low[1].low, high[1].high}, {low[2].low, high[2].high}}}};
}

bool is_there(const Box& box) { return !box.is_empty() && box.is_bounded(); }

Box first_there(std::initializer_list<Box> boxes) {
  const auto* found = std::ranges::find_if(boxes, is_there);
  return found != boxes.end() ? *found : Box{};
}

// A size that grows without end along an axis is still finite where the shape is, if that axis is bounded.
Box within_bounded_axes(const Bound& at_point, const Box& box) {
  Components<Interval> region{};
  for (int i = 0; i < 3; ++i) region[i] = box.axes[i].is_bounded() ? box.axes[i] : Interval{};
  const Value p = at_point.min->owner->point();
  return Bound::around(enclose(at_point.min, p, region).low, enclose(at_point.max, p, region).high, at_point.growth)
      .swept();
}

}  // namespace

// It is good to see all that the parameters can do, unless that leaves a speck at their defaults.
Box Framed::shown() const {
  return is_there(usual) && usual.diagonal() > 0 && widest.diagonal() > 6 * usual.diagonal() ? usual : widest;
}

Box Shapes::at_defaults(const Bound& bound) const { return box_with(bound, defaults_); }

Framed Shapes::framed(const Bound& widest, const Bound& usual) const {
  // What grows from nothing has no size at first.
  const auto grown = [&](const Bound& bound, const Box& at_first) {
    const Box later = box_with(bound, nonzero_);
    return is_there(at_first) && is_there(later) && at_first.diagonal() < 1e-4 * later.diagonal() ? later : at_first;
  };
  const Box all = widest.swept().is_bounded() ? widest.swept() : first_there({grown(widest, at_defaults(widest))});
  constexpr int most_terms = 2000;
  if (has_more_terms_than(std::array{usual.min, usual.max}, most_terms)) return {all, all};
  const Box in_motion = box_with(usual, default_parameters_);
  return {all, first_there({grown(usual, in_motion.is_bounded() ? in_motion : at_defaults(usual)), all})};
}

Framed Shapes::framed(const Placed& placed) const {
  const Framed& own = placed.shape->framed;
  if (own.widest.is_empty()) return {};
  const Bound whole = placed.bound();
  const auto lifted = [&](const Box& box) { return Bound::fixed(values_, box, 1).placed(placed.placement); };
  const bool is_plain = whole.is_constant() && own.usual.contains(placed.shape->bound.swept());
  Framed outer = is_plain ? Framed{whole.swept(), whole.swept()}
                          : framed(whole.swept().is_bounded() ? whole : lifted(own.widest), lifted(own.usual));
  outer.is_hidden =
      own.is_hidden || (!placed.enabled.is(1) && range_with(placed.enabled, default_parameters_)[0].high == 0);
  return outer;
}

void Shapes::frame(Shape& shape, const Bound& at_point) const {
  Framed inner;
  for (const Placed& child : shape.children) {
    const Framed each = framed(child);
    inner.widest.include(each.widest);
    if (!each.is_hidden) inner.usual.include(each.usual);
  }
  if (shape.is(Role::combiner) && shape.type().mode == Mode::unite) {
    const Box all = shape.bound.swept();
    shape.framed = {all.is_bounded() ? all : inner.widest, first_there({inner.usual, inner.widest})};
  } else {
    shape.framed = framed(shape.bound, shape.bound);
  }
  if (shape.framed.widest.is_empty() && at_point.min.varies_with(uses::point)) {
    const Box box = first_there({within_bounded_axes(at_point, shape.bound.swept())});
    shape.framed = {box, box};
  }
  if (shape.framed.widest.is_empty()) shape.framed = {inner.widest, first_there({inner.usual, inner.widest})};
  shape.framed.is_hidden = !inner.widest.is_empty() && inner.usual.is_empty();
}

}  // namespace raygraph
