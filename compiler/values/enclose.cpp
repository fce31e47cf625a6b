#include "compiler/values/enclose.hpp"

#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

/// A scalar that stays within `radius` of `middle`.
struct Spread {
  Interval range;
  Value middle;
  Value radius;
  Value slopes;  ///< Along each axis, and in `w` along any direction besides.

  [[nodiscard]] Value magnitude() const { return abs(middle) + radius; }
  [[nodiscard]] bool is_fixed() const { return radius.is(0); }
};

class Spreads {
 public:
  using Number = Spread;

  explicit Spreads(Values& values) : values_(values), flat_(widen(values.constant(0), 4)) {}

  Spread fixed(Value value) { return {value.range(), value, values_.constant(0), flat_}; }
  Spread constant(double x) { return fixed(values_.constant(x)); }
  static bool is_exact(const Spread& /*a*/) { return false; }

  Spread declared(Interval range, double slope, std::span<const Spread> arguments) {
    const Value change = steepness(arguments);
    return within(range, every_way(change.is(0) ? change : slope > 0 ? change * slope : values_.constant(far_away)));
  }

  /// The most that a vector moves for each unit of distance: two bounds on its Jacobian's norm.
  Value steepness(std::span<const Spread> components) {
    Value squares = flat_;
    Value column_sums = flat_;
    Value widest_row = values_.constant(0);
    for (const Spread& component : components) {
      const Value slopes = component.slopes;
      squares = squares + slopes * slopes;
      column_sums = column_sums + slopes;
      widest_row = max(widest_row, slopes[0] + slopes[1] + slopes[2]);
    }
    const Value along_axes = min(squares[0] + squares[1] + squares[2], greatest(column_sums) * widest_row);
    return build(Op::sqrt, along_axes) + build(Op::sqrt, squares[3]);
  }

  Value every_way(Value slope) { return build(Op::construct, 0, 0, 0, slope); }

  Spread within(Interval range, Value slopes) {
    if (!range.is_bounded()) return {range, values_.constant(0), values_.constant(far_away), slopes};
    return {range, values_.constant((range.low + range.high) / 2), values_.constant((range.high - range.low) / 2),
            slopes};
  }

  Spread square(const Spread& a) {
    Spread result = compute(Op::multiply, a, a, a);
    result.range = Intervals::square(a.range);
    return tighten(result);
  }

  Spread length(std::span<const Spread> components) {
    std::vector<Interval> ranges;
    for (const Spread& component : components) ranges.push_back(component.range);
    return within(Intervals::length(ranges), every_way(steepness(components)));
  }

  Spread compute(Op op, const Spread& a, const Spread& b, const Spread& c) {
    const Interval range = Intervals::compute(op, a.range, b.range, c.range);
    switch (op) {
      case Op::add:
      case Op::subtract:
        return tighten({range, build(op, a.middle, b.middle), a.radius + b.radius, a.slopes + b.slopes});
      case Op::negate: return {range, -a.middle, a.radius, a.slopes};
      case Op::abs: return tighten({range, a.magnitude() / 2, a.magnitude() / 2, a.slopes});
      case Op::multiply:
        return tighten({range, a.middle * b.middle, abs(a.middle) * b.radius + a.radius * b.magnitude(),
                        a.slopes * b.magnitude() + b.slopes * a.magnitude()});
      case Op::divide:
        if (!b.is_fixed()) break;
        return compute(Op::multiply, a, fixed(1.0 / b.middle), c);
      case Op::min:
      case Op::max: {
        const Value low = build(op, a.middle - a.radius, b.middle - b.radius);
        const Value high = build(op, a.middle + a.radius, b.middle + b.radius);
        return tighten({range, (low + high) / 2, (high - low) / 2, max(a.slopes, b.slopes)});
      }
      case Op::clamp: return compute(Op::min, compute(Op::max, a, b, b), c, c);
      case Op::mix: {
        Spread sum = compute(Op::add, a, compute(Op::multiply, compute(Op::subtract, b, a, a), c, c), c);
        sum.range = range;
        return tighten(sum);
      }
      case Op::select:
        if (!a.is_fixed()) break;
        return {range, select(a.middle, b.middle, c.middle), select(a.middle, b.radius, c.radius),
                max(b.slopes, c.slopes)};
      default: break;
    }
    return within(range, slopes_by_range(op, a, b, c, range));
  }

  bool jumps = false;

 private:
  // A range is the better answer unless parameters or time make the spread itself vary.
  Spread tighten(const Spread& spread) {
    const bool is_static = spread.middle.is_constant() && spread.radius.is_constant();
    const bool is_lost =
        spread.radius.range().low >= endless || spread.radius.range().high > 16 * spread.range.magnitude();
    return is_static || (is_lost && spread.range.is_bounded()) ? within(spread.range, spread.slopes) : spread;
  }

  Value scaled(const Spread& operand, double factor) { return operand.slopes * (factor < endless ? factor : far_away); }

  Value slopes_by_range(Op op, const Spread& a, const Spread& b, const Spread& c, Interval range) {
    const double least = a.range.least_magnitude();
    const bool moves = !a.slopes.is(0) || !b.slopes.is(0) || !c.slopes.is(0);
    switch (op) {
      case Op::sin:
      case Op::cos: return a.slopes;
      case Op::divide: {
        const double inverse = 1 / b.range.least_magnitude();
        return scaled(a, inverse) + scaled(b, a.range.magnitude() * inverse * inverse);
      }
      case Op::sqrt: return scaled(a, 0.5 / std::sqrt(least));
      case Op::ease: return scaled(a, 1.5);
      case Op::exp: return scaled(a, range.high);
      case Op::log: return scaled(a, 1 / least);
      case Op::pow: {
        const Interval lower_power = Intervals::compute(Op::pow, a.range, {b.range.low - 1, b.range.high - 1});
        return scaled(a, b.range.magnitude() * lower_power.high) +
               scaled(b, range.high * Intervals::compute(Op::log, a.range).magnitude());
      }
      case Op::atan: {
        const double inverse = 1 / std::hypot(least, b.range.least_magnitude());
        jumps = jumps || (moves && b.range.low < 0 && a.range.contains(0));
        return scaled(a, inverse) + scaled(b, inverse);
      }
      case Op::fract:
      case Op::mod:
        jumps = jumps || moves;
        return b.is_fixed() || op == Op::fract ? a.slopes : every_way(values_.constant(far_away));
      case Op::select: jumps = true; return max(b.slopes, c.slopes);
      default: jumps = jumps || (moves && !range.is_point()); return flat_;
    }
  }

  Values& values_;
  Value flat_;
};

// The `level` noises count as having no slope.
Enclosure enclose_but(Value value, Value variable, const Components<Interval>& region, const ValueSet& level) {
  Values& values = *value->owner;
  Spreads domain(values);
  Evaluator evaluate(domain, [&](Value part, Components<Spread>& result) {
    if (level.contains(part)) {
      result[0] = domain.declared(part.range(), 0, {});
      return true;
    }
    // Inside a called function, a part that uses a parameter has to be worked out from the arguments.
    const bool is_fixed = part.width() > 0 && !part.varies_with(uses::place | uses::input);
    if (!is_fixed && part->op != Op::symbol) return false;
    for (int i = 0; i < part.width(); ++i) {
      const Value axis =
          values.constant(std::array<double, 4>{i == 0 ? 1.0 : 0.0, i == 1 ? 1.0 : 0.0, i == 2 ? 1.0 : 0.0, 0});
      result[i] = is_fixed           ? domain.fixed(part[i])
                  : part == variable ? domain.within(region[i], axis)
                                     : domain.within({}, axis * 0);
    }
    return true;
  });
  const Components<Spread> spreads = evaluate(value);

  std::vector<Value> lows;
  std::vector<Value> highs;
  for (const Spread& spread : std::span(spreads).first(value.width())) {
    lows.push_back(max(spread.middle - spread.radius, std::max(spread.range.low, -far_away)));
    highs.push_back(min(spread.middle + spread.radius, std::min(spread.range.high, far_away)));
  }
  return {values.make(Op::construct, lows), values.make(Op::construct, highs),
          domain.steepness(std::span(spreads).first(value.width())), domain.jumps};
}

// The noises that reach a value directly, and not through another's argument.
std::vector<Value> outermost_noises(Value value) {
  const auto is_noise = [](Value part) {
    return part->op == Op::call && part->function->is_random && part.varies_with(uses::place);
  };
  std::vector<Value> noises = schedule({&value, 1}, std::not_fn(is_noise));
  std::erase_if(noises, std::not_fn(is_noise));
  std::vector<Value> arguments = noises;
  for (Value& argument : arguments) argument = argument->operands.front();
  for (const Value inner : schedule(arguments)) std::erase(noises, inner);
  return noises;
}

}  // namespace

Enclosure enclose(Value value, Value variable, const Components<Interval>& region) {
  if (!value.varies_with(uses::place)) return {value, value, value->owner->constant(0)};
  Enclosure whole = enclose_but(value, variable, region, {});
  constexpr std::size_t most_noises = 24;
  const std::vector<Value> noises = outermost_noises(value);
  if (noises.size() < 2 || noises.size() > most_noises || whole.slope.range().low >= endless) return whole;

  // A noise's declared slope is about five deviations. Adding them as squares keeps that margin for their sum, where
  // adding them plainly would shorten every step for a coincidence that does not happen.
  ValueSet level(noises.begin(), noises.end());
  const Value smooth = enclose_but(value, variable, region, level).slope;
  Value squares = value->owner->constant(0);
  for (const Value noise : noises) {
    level.erase(noise);
    const Value own = enclose_but(value, variable, region, level).slope - smooth;
    level.insert(noise);
    squares = squares + own * own;
  }
  whole.slope = min(whole.slope, smooth + build(Op::sqrt, squares));
  return whole;
}

double sample_slope(Value value, Value variable, const Components<Interval>& region,
                    ValueMap<Components<Interval>> symbols) {
  constexpr int samples = 256;
  constexpr std::array<double, 3> strides = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  std::vector<double> slopes;
  for (int sample = 1; sample <= samples; ++sample) {
    Components<Interval> near{};
    double step = infinity;
    for (int i = 0; i < 3; ++i) step = std::min(step, (region[i].high - region[i].low) / 256);
    for (int i = 0; i < 3; ++i) {
      const double x = std::lerp(region[i].low, region[i].high, std::fmod(sample * strides[i], 1.0));
      near[i] = Intervals::constant(x);
    }
    symbols[value->owner->point()] = symbols[value->owner->object_point()] = near;
    const Components<Interval> here = range_with(value, symbols);
    double squares = 0;
    for (int axis = 0; axis < 3; ++axis) {
      symbols[variable] = near;
      symbols[variable][axis] = Intervals::constant(near[axis].low + step);
      const Components<Interval> there = range_with(value, symbols);
      for (int i = 0; i < value.width(); ++i) {
        const double change = std::max(std::abs(there[i].low - here[i].low), std::abs(there[i].high - here[i].high));
        squares += change * change;
      }
    }
    slopes.push_back(squares < endless && step > 0 ? std::sqrt(squares) / step : far_away);
  }
  // The very steepest samples lie on poles and jumps, which no step size would resolve.
  std::ranges::sort(slopes);
  return slopes[samples * 97 / 100];
}

}  // namespace raygraph
