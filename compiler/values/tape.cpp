#include "compiler/values/tape.hpp"

#include <numbers>
#include <utility>

#include "compiler/values/evaluate.hpp"

namespace raygraph {
namespace {

constexpr int most_rounds = 64;

// One loop for each operation, so that the compiler can vectorise it.
template <Op op>
void kernel(const float* a, const float* b, const float* c, float* __restrict result) {
  for (int lane = 0; lane < lane_count; ++lane) result[lane] = compute(op, a[lane], b[lane], c[lane]);
}

template <std::size_t... op>
void run_kernel(std::index_sequence<op...> /*ops*/, Op chosen, const float* a, const float* b, const float* c,
                float* result) {
  static_cast<void>(((chosen == static_cast<Op>(op) && (kernel<static_cast<Op>(op)>(a, b, c, result), true)) || ...));
}

}  // namespace

/// The number domain whose numbers are a low and a high register. An exact number has the same register twice.
class Tape::Recorder {
 public:
  struct Number {
    Register low = 0;
    Register high = 0;
    [[nodiscard]] bool is_exact() const { return low == high; }
  };

  Recorder(std::vector<Step>& steps, Register input_count) : steps_(steps), input_count_(input_count) {}

  Number within(Interval range) {
    const Register low = literal(range.low);
    return {low, range.is_point() ? low : literal(range.high)};
  }
  Number constant(double x) { return within({x, x}); }
  static bool is_exact(Number a) { return a.is_exact(); }
  Number declared(Interval range, double /*slope*/, std::span<const Number> /*arguments*/) { return within(range); }

  Number square(Number a) {
    const Number size = a.is_exact() ? a : compute(Op::abs, a, a, a);
    return rising(Op::multiply, size, size, size);
  }

  Number length(std::span<const Number> components) {
    Number sum = square(components[0]);
    for (const Number component : components.subspan(1)) sum = rising(Op::add, sum, square(component), sum);
    return finite(rising(Op::sqrt, sum, sum, sum));
  }

  Number compute(Op op, Number a, Number b, Number c) {
    if (a.is_exact() && b.is_exact() && c.is_exact()) return rising(op, a, b, c);
    switch (op) {
      case Op::add:
      case Op::min:
      case Op::max:
      case Op::clamp:
      case Op::sign:
      case Op::ease:
      case Op::floor: return rising(op, a, b, c);
      case Op::sqrt:
      case Op::exp:
      case Op::log: return finite(rising(op, a, b, c));
      case Op::negate: return rising(op, swapped(a), a, a);
      case Op::subtract: return rising(op, a, swapped(b), b);
      case Op::less:
      case Op::less_equal: return rising(op, swapped(a), b, b);
      case Op::abs: {
        const Number negated = compute(Op::negate, a, a, a);
        return {step(Op::max, step(Op::max, a.low, negated.low), literal(0)), step(Op::max, a.high, negated.high)};
      }
      case Op::multiply: return over_corners(op, a, b);
      case Op::divide: {
        const Number inverse = finite(rising(op, constant(1), swapped(b), b));
        return either(holds_zero(b), within({}), compute(Op::multiply, a, inverse, inverse));
      }
      case Op::mix: {
        const Number change = compute(Op::multiply, compute(Op::subtract, b, a, a), c, c);
        return rising(Op::add, a, change, change);
      }
      case Op::pow: return over_corners(op, rising(Op::max, a, constant(0), a), b);
      case Op::atan: {
        const Register wraps = step(Op::min, holds_zero(a), step(Op::less_equal, b.low, literal(0)));
        return either(wraps, within({-std::numbers::pi, std::numbers::pi}), over_corners(op, a, b));
      }
      case Op::sin:
      case Op::cos: {
        const Register radius = step(Op::multiply, step(Op::subtract, a.high, a.low), literal(0.5));
        const Register middle = step(op, step(Op::add, a.low, radius), a.low);
        return rising(Op::clamp, {step(Op::subtract, middle, radius), step(Op::add, middle, radius)}, constant(-1),
                      constant(1));
      }
      case Op::equal:
      case Op::hash:
      case Op::fract: return within({0, 1});
      case Op::mod: return hull(b, constant(0));
      case Op::select: return a.is_exact() ? rising(op, a, b, c) : hull(b, c);
      default: return within({});
    }
  }

 private:
  Register add(Step step) {
    steps_.push_back(step);
    return input_count_ + static_cast<Register>(steps_.size() - 1);
  }
  Register literal(double x) { return add({Op::constant, static_cast<float>(std::clamp(x, -far_away, far_away)), {}}); }
  Register step(Op op, Register a, Register b) { return add({op, 0, {a, b, b}}); }

  static Number swapped(Number a) { return {a.high, a.low}; }
  Number hull(Number a, Number b) { return {step(Op::min, a.low, b.low), step(Op::max, a.high, b.high)}; }
  // Keeps infinities, and the NaNs that they lead to, out of wide ranges.
  Number finite(Number a) { return a.is_exact() ? a : rising(Op::clamp, a, constant(-far_away), constant(far_away)); }

  Number over_corners(Op op, Number a, Number b) {
    const auto with = [&](Register end) {
      const Register first = step(op, a.low, end);
      const Register second = a.is_exact() ? first : step(op, a.high, end);
      return hull({first, first}, {second, second});
    };
    const Number by_low = with(b.low);
    return finite(b.is_exact() ? by_low : hull(by_low, with(b.high)));
  }

  Register holds_zero(Number a) {
    const Register zero = literal(0);
    return step(Op::min, step(Op::less_equal, a.low, zero), step(Op::less_equal, zero, a.high));
  }
  Number either(Register condition, Number yes, Number no) {
    return rising(Op::select, {condition, condition}, yes, no);
  }

  Number rising(Op op, Number a, Number b, Number c) {
    const Register low = add({op, 0, {a.low, b.low, c.low}});
    return {low, a.is_exact() && b.is_exact() && c.is_exact() ? low : add({op, 0, {a.high, b.high, c.high}})};
  }

  std::vector<Step>& steps_;
  Register input_count_;
};

Tape::Tape(Value value, std::span<const Value> inputs, bool takes_ranges) {
  Register count = 0;
  ValueMap<Components<Recorder::Number>> registers;
  for (const Value input : inputs) {
    for (int i = 0; i < input.width(); ++i, ++count) {
      const Register low = count;
      registers[input][i] = {low, takes_ranges ? ++count : low};
    }
  }
  Recorder recorder(steps_, count);
  const auto known = [&](Value part, Components<Recorder::Number>& result) {
    if (const auto input = registers.find(part); input != registers.end()) {
      result = input->second;
      return true;
    }
    if (part.width() == 0 || (part->op != Op::symbol && part.varies_with(uses::place | uses::input))) return false;
    for (int i = 0; i < part.width(); ++i) result[i] = recorder.within(part.range(i));
    return true;
  };
  int rounds_left = most_rounds;
  const Recorder::Number result = Evaluator(recorder, known, &rounds_left)(value)[0];
  low_ = result.low;
  high_ = result.high;
}

RAYGRAPH_WIDE_LANES Tape::Range Tape::run(std::span<const Lanes* const> inputs, std::vector<Lanes>& scratch) const {
  if (scratch.size() < steps_.size()) scratch.resize(steps_.size());
  const auto at = [&](std::size_t index) {
    return index < inputs.size() ? inputs[index] : &scratch[index - inputs.size()];
  };
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const auto& [op, constant, operands] = steps_[index];
    if (op == Op::constant) {
      scratch[index].fill(constant);
    } else {
      run_kernel(std::make_index_sequence<static_cast<std::size_t>(Op::select) + 1>(), op, at(operands[0])->data(),
                 at(operands[1])->data(), at(operands[2])->data(), scratch[index].data());
    }
  }
  return {at(low_), at(high_)};
}

}  // namespace raygraph
