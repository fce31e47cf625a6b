#include "compiler/values/clearance.hpp"

#include "compiler/values/enclose.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

// A density is cut off at 0, which hides how far below it the point is. So this looks through what keeps the sign.
class Clearances {
 public:
  explicit Clearances(const Components<Interval>& region) : region_(region) {}

  Value of(Value value) {
    if (!known_.contains(value)) known_.emplace(value, work_out(value));
    return known_.at(value);
  }

 private:
  static Value both(Value a, Value b) {
    return !a || !b ? Value{} : a.is(far_away) ? b : b.is(far_away) ? a : min(a, b);
  }
  static Value either(Value a, Value b) { return a && b ? max(a, b) : a ? a : b; }
  static bool is_never_negative(Value value) { return value.range().low >= 0; }

  Value work_out(Value value) {
    Values& values = *value->owner;
    if (value.range().high <= 0) return values.constant(far_away);
    if (value.range().low > 0 || !value.varies_with(uses::place)) return {};
    const std::vector<Value>& parts = value->operands;
    switch (value->op) {
      case Op::max: return both(of(parts[0]), of(parts[1]));
      case Op::min: return either(of(parts[0]), of(parts[1]));
      case Op::clamp: return both(of(parts[0]), of(parts[1]));
      case Op::ease:
      case Op::sqrt: return of(parts[0]);
      case Op::less: return of(parts[1] - parts[0]);
      case Op::less_equal: return of(parts[1] - parts[0] + 1e-6);
      case Op::select: return both(of(parts[1]), of(parts[2]));
      case Op::add:
        if (!is_never_negative(parts[0]) || !is_never_negative(parts[1])) break;
        return both(of(parts[0]), of(parts[1]));
      case Op::multiply:
      case Op::divide:
        if (const Value found = of_product(value)) return found;
        break;
      default: break;
    }
    const Enclosure enclosure = enclose(value, values.point(), region_);
    if (enclosure.jumps || enclosure.slope.range().low >= endless || value.range().low >= 0) return {};
    return -value / max(enclosure.slope, 1e-9);
  }

  Value of_product(Value value) {
    const Value a = value->operands[0];
    const Value b = value->operands[1];
    return either(is_never_negative(b) ? of(a) : Value{},
                  is_never_negative(a) && value->op == Op::multiply ? of(b) : Value{});
  }

  Components<Interval> region_;
  ValueMap<Value> known_;
};

}  // namespace

Value clearance(Value value, const Components<Interval>& region) { return Clearances(region).of(value); }

}  // namespace raygraph
