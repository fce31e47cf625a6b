// What an input that varies with the sample point does to a bound and a slope.
#include "compiler/analyse/shape.hpp"
#include "compiler/values/enclose.hpp"

namespace raygraph {
namespace {

constexpr Components<Interval> everywhere{};

}  // namespace

// Such an input has left `p` in the bound, and adds its own slope to the shape's.
void Shapes::add_varying_inputs(Shape& shape) {
  std::vector<Value> varying;
  for (const auto& [name, input] : shape.node->bindings()) {
    if (input.varies_with(uses::place)) varying.push_back(input);
  }
  if (varying.empty()) return;

  const Bound at_point = shape.bound;
  const bool is_centred = !at_point.centre.varies_with(uses::place);
  shape.bound = Bound::around(lowest(at_point.min), highest(at_point.max), at_point.growth);
  if (is_centred)
    shape.bound = {shape.bound.min, shape.bound.max, at_point.centre, highest(at_point.radius), at_point.growth};

  // An input that rises without end, but more slowly than the distance does, still leaves the shape bounded.
  double rise = 0;
  for (const Value input : varying) {
    const Enclosure enclosure = enclose(input, values_.point(), everywhere);
    rise += enclosure.jumps || input.varies_with(uses::object_point) ? infinity : enclosure.slope.range().high;
  }
  if (!shape.is(Role::combiner) && !shape.bound.swept().is_bounded() && rise < 0.9 * at_point.growth.range().low) {
    const auto at_origin = [&](Value value) { return substitute(value, {{values_.point(), values_.vec3(0, 0, 0)}}); };
    const Bound near = Bound::around(at_origin(at_point.min), at_origin(at_point.max), at_point.growth - rise);
    if (near.swept().is_bounded()) shape.bound = near.sunk(length(max(-near.min, near.max)) * rise);
  }
  // An input that moves the child's point acts through the child's own slope.
  const bool moves_point = shape.is(Role::modifier) && shape.type().assigns("point");
  const Value gain = moves_point ? shape.slope.local : values_.constant(1);
  for (const Value input : varying) add_slope_of(input, gain, shape);
}

void Shapes::add_slope_of(Value input, Value gain, Shape& shape) {
  constexpr double usual_extent = 16;
  const auto is_finite = [&](Value slope) { return range_with(slope, nonzero_)[0].is_bounded(); };
  const Box box = shape.bound.swept().is_bounded() ? shape.bound.swept() : at_defaults(shape.bound);
  for (const Value variable : {values_.point(), values_.object_point()}) {
    if (!input.varies_with(variable->uses)) continue;
    Enclosure enclosure = enclose(input, variable, everywhere);
    if (!is_finite(enclosure.slope)) {
      Components<Interval> region{};
      for (int i = 0; i < 3; ++i) {
        const bool is_known = variable == values_.point() && box.axes[i].is_bounded();
        region[i] = is_known ? box.axes[i] : Interval{-usual_extent, usual_extent};
      }
      enclosure = enclose(input, variable, region);
      if (!is_finite(enclosure.slope))
        enclosure.slope = values_.constant(1.5 * sample_slope(input, variable, region, nonzero_));
      shape.slope.is_global = false;
      shape.slope.is_rough = true;
    }
    Value& slope = variable == values_.point() ? shape.slope.local : shape.slope.object;
    slope = affordable_limit(min(slope + gain * (enclosure.slope + (enclosure.jumps ? 1 : 0)), Slope::steepest));
    shape.slope.is_global = shape.slope.is_global && !enclosure.jumps && variable == values_.point();
    shape.slope.is_rough = shape.slope.is_rough || enclosure.jumps;
  }
}

}  // namespace raygraph
