#include "compiler/analyse/bound.hpp"

#include <numbers>

#include "compiler/values/clock.hpp"

namespace raygraph {
namespace {

Matrix diagonal(Value scale) {
  Values& values = *scale->owner;
  return {scale * values.vec3(1, 0, 0), scale * values.vec3(0, 1, 0), scale * values.vec3(0, 0, 1)};
}

Matrix turn_about(int axis, Value degrees) {
  Values& values = *degrees->owner;
  const Value angle = Clock(values).wrap(degrees, values.constant(360)) * (std::numbers::pi / 180);
  // Right angles must give exact zeros, or an endless bound would spill onto the other axes.
  const auto snapped = [&](Op op) {
    const Value value = build(op, angle);
    return value.is_constant() && std::abs(value.number()) < 1e-12 ? values.constant(0) : value;
  };
  const Value zero = values.constant(0);
  std::array<std::array<Value, 3>, 3> cells = {{{zero, zero, zero}, {zero, zero, zero}, {zero, zero, zero}}};
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  cells[axis][axis] = values.constant(1);
  cells[u][u] = cells[v][v] = snapped(Op::cos);
  cells[u][v] = snapped(Op::sin);
  cells[v][u] = -cells[u][v];
  const auto column = [&](int i) { return build(Op::construct, cells[i][0], cells[i][1], cells[i][2]); };
  return {column(0), column(1), column(2)};
}

bool is_identity(const Matrix& matrix) { return matrix == diagonal(matrix[0]->owner->constant(1)); }

Matrix product(const Matrix& a, const Matrix& b) { return is_identity(a) ? b : is_identity(b) ? a : a * b; }

// Scaling would otherwise bring an endless side back to a finite place, or past what a float holds.
Value kept_endless(Value corner) {
  if (!corner.is_constant()) return build(Op::clamp, corner, -far_away, far_away);
  std::array<double, 3> numbers{};
  for (int i = 0; i < 3; ++i) {
    numbers[i] = std::abs(corner.number(i)) >= endless ? std::copysign(far_away, corner.number(i)) : corner.number(i);
  }
  return corner->owner->constant(numbers);
}

}  // namespace

Placement Placement::identity(Values& values) {
  const Value one = values.constant(1);
  return {diagonal(one), diagonal(one), values.vec3(0, 0, 0), one, one};
}

Placement Placement::instance(Values& values) {
  const std::vector<Value>& world = values.to_world;
  if (world.empty()) return identity(values);
  const auto column = [&](const char* code) { return values.symbol(code, 3, uses::parameter); };
  const auto factor = [&](const char* code, double least) {
    return values.symbol(code, 1, uses::parameter, std::array{Interval{least, 1e9}});
  };
  return {{column("frame.object_x"), column("frame.object_y"), column("frame.object_z")},
          {world[0], world[1], world[2]},
          world[3],
          factor("frame.least_scale", 1e-9),
          factor("frame.stretch", 1)};
}

Placement Placement::inverse() const {
  return {to_parent, to_local, -(to_local * position), 1.0 / (least_scale * stretch), stretch};
}

Placement Placement::from(Value scale, Value degrees, Value position) {
  Placement placement = identity(*scale->owner);
  placement.position = position;
  for (int axis = 0; axis < 3; ++axis) {
    if (!degrees[axis].is(0)) placement.to_parent = product(turn_about(axis, degrees[axis]), placement.to_parent);
  }
  if (!degrees.is(0)) placement.to_local = transpose(placement.to_parent);
  if (scale.is(1)) return placement;

  constexpr double tiny = 1e-6;
  const bool is_even = scale[0] == scale[1] && scale[1] == scale[2];
  const Value factors = is_even ? scale[0] : scale;
  const Value size = max(abs(factors), tiny);
  const Value safe = select(less(factors, 0), -size, size);
  placement.to_parent = product(placement.to_parent, diagonal(safe));
  for (Value& column : placement.to_local) column = column * (1.0 / safe);
  placement.least_scale = least(size);
  if (!is_even) placement.stretch = max(greatest(size) / least(size), 1);
  return placement;
}

Placement Placement::operator*(const Placement& inner) const {
  return {product(inner.to_local, to_local), product(to_parent, inner.to_parent), position + to_parent * inner.position,
          least_scale * inner.least_scale, stretch * inner.stretch};
}

bool Placement::is_constant() const {
  return position.is_constant() && std::ranges::all_of(to_local, &Value::is_constant);
}

Bound Bound::around(Value min, Value max, Value growth, Value radius) {
  min = kept_endless(widen(min, 3));
  max = kept_endless(widen(max, 3));
  const Value half_diagonal = length(max - min) / 2;
  return {min, max, (min + max) / 2, radius ? raygraph::min(radius, half_diagonal) : half_diagonal, growth};
}

Bound Bound::fixed(Values& values, const Box& box, double growth) {
  return around(values.constant(box.min()), values.constant(box.max()), values.constant(growth));
}

Bound Bound::hull(std::span<const Bound> bounds) {
  if (bounds.size() == 1) return bounds.front();
  Bound all = bounds.front();
  for (const Bound& bound : bounds.subspan(1)) {
    all.min = raygraph::min(all.min, bound.min);
    all.max = raygraph::max(all.max, bound.max);
    all.growth = raygraph::min(all.growth, bound.growth);
  }
  const Value middle = (all.min + all.max) / 2;
  Value furthest = middle->owner->constant(0);
  for (const Bound& bound : bounds) furthest = raygraph::max(furthest, length(bound.centre - middle) + bound.radius);
  return around(all.min, all.max, all.growth, furthest);
}

Bound Bound::sunk(Value amount) const {
  const Value margin = raygraph::max(amount, 0) / growth;
  return {min - margin, max + margin, centre, radius + margin, growth};
}

Bound Bound::placed(const Placement& placement) const {
  Value low = placement.position;
  Value high = placement.position;
  if (is_identity(placement.to_parent)) {
    low = low + min;
    high = high + max;
  } else {
    for (int i = 0; i < 3; ++i) {
      low = low + raygraph::min(placement.to_parent[i] * min[i], placement.to_parent[i] * max[i]);
      high = high + raygraph::max(placement.to_parent[i] * min[i], placement.to_parent[i] * max[i]);
    }
  }
  const Value new_growth = growth / placement.stretch;
  if (is_always_endless()) return around(low, high, new_growth);

  const Value new_centre = placement.position + placement.to_parent * centre;
  const Value new_radius = radius * placement.least_scale * placement.stretch;
  // A ball that may be endless has too few digits left to cut the box.
  if (!is_identity(placement.to_parent) && radius.range().is_bounded()) {
    low = raygraph::max(low, new_centre - new_radius);
    high = raygraph::min(high, new_centre + new_radius);
  }
  return {kept_endless(low), kept_endless(high), new_centre, new_radius, new_growth};
}

Box Bound::swept() const {
  Box box;
  for (int i = 0; i < 3; ++i)
    box.axes[i] = {std::max(min.range(i).low, -far_away), std::min(max.range(i).high, far_away)};
  return box;
}

Value Bound::least_distance(Value p) const {
  const Box box = swept();
  const bool ball_is_smaller = radius.range().is_bounded() && 4 * std::pow(radius.range().high, 3) < 1.5 * box.volume();
  if (ball_is_smaller) return (length(p - centre) - radius) * growth;
  return length(raygraph::max(raygraph::max(min - p, p - max), 0)) * growth;
}

}  // namespace raygraph
