#include "compiler/plan/pruner.hpp"

#include <bit>
#include <numbers>

namespace raygraph {
namespace {

constexpr auto far = static_cast<float>(far_away);

int lane_coordinate(int lane, int axis) { return lane >> (2 * axis) & 3; }

template <typename Function>
void each_lane(Function function) {
  for (int lane = 0; lane < lane_count; ++lane) function(lane);
}

// Written so that a NaN keeps the operand.
std::uint64_t lanes_not_beyond(const Lanes& low, const Lanes& first, float first_margin, const Lanes& second,
                               float second_margin) {
  std::array<std::uint8_t, lane_count> flags{};
  each_lane([&](int i) {
    const float one = first[i] + first_margin;
    const float other = second[i] + second_margin;
    flags[i] = low[i] > (other < one ? other : one) ? 0 : 1;
  });
  // The product gathers the low bits of eight bytes in its top byte.
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  for (const std::uint64_t eight : std::bit_cast<std::array<std::uint64_t, lane_count / 8>>(flags))
    bits = bits >> 8U | (eight * 0x0102040810204080U & 0xff00000000000000U);
  return bits;
}

void negate(Lanes& low, Lanes& high) {
  each_lane([&](int i) { low[i] = -std::exchange(high[i], -low[i]); });
}

}  // namespace

bool is_measured(const Tree& tree, const Tree::Operand& leaf) {
  return leaf.placed.shape->primitives <= std::max(64.0, 20000.0 / tree.leaves);
}

Cube Cube::part(int lane) const {
  Cube smaller = {corner, size / splits};
  for (int axis = 0; axis < 3; ++axis) smaller.corner[axis] += smaller.size * lane_coordinate(lane, axis);
  return smaller;
}

Pruner::Pruner(const Tree& tree, const std::vector<Value>& distances, Fields& fields)
    : tree_(tree), operands_(tree.operands.size()) {
  const Query query = fields.query();
  Values& values = *query.p->owner;
  Fields plain = fields.plain();
  const std::array<Value, 2> pair = {values.symbol("a", 1, uses::point), values.symbol("b", 1, uses::point)};
  for (std::size_t index = 0; index < operands_.size(); ++index) {
    const Tree::Operand& from = tree.operands[index];
    Operand& operand = operands_[index];
    operand.blend = static_cast<float>(std::min(from.blend.range().high, far_away));
    if (operand.blend > 0 && from.blend.is_constant()) {
      const std::pair key = {from.joiner, from.joiner_scale.number()};
      if (!joins_.contains(key))
        joins_.emplace(key, Tape(fields.join(*from.joiner, {pair[0]}, {pair[1]}, query.p, from.joiner_scale)[0], pair));
      operand.join = &joins_.at(key);
    }
    if (!distances[index]) continue;
    const Shape& shape = *from.placed.shape;
    operand.box = from.bound.swept();
    operand.growth = static_cast<float>(from.bound.growth.range().low);
    if (shape.slope.is_global) operand.slope = static_cast<float>(shape.slope.local.range().high);
    if (is_measured(tree, from)) {
      // A cluster inside the leaf is only a call, so its shapes are written out instead.
      const Value distance = distances[index].varies_with(uses::data)
                                 ? plain.sample(from.placed, query, Fields::absent_in(*from.joiner))[0]
                                 : distances[index];
      operand.tape.emplace(distance, std::array{query.p}, operand.slope == 0);
    }
    // A disabled operand of an intersection counts as solid everywhere.
    if (from.mode() == Mode::intersect && !from.placed.enabled.is(1)) operand.growth = 0;
  }
}

void Pruner::measure(const Operand& leaf, Workspace& workspace, Lanes& low, Lanes& high) const {
  bool is_exact = false;
  if (leaf.tape) {
    std::array<const Lanes*, 6> inputs{};
    const std::size_t count = leaf.slope > 0 ? workspace.centres.size() : workspace.sides.size();
    for (std::size_t i = 0; i < count; ++i) inputs[i] = leaf.slope > 0 ? &workspace.centres[i] : &workspace.sides[i];
    const Tape::Range range = leaf.tape->run(std::span(inputs).first(count), workspace.registers);
    const float spread = leaf.slope * workspace.radius;
    low = *range.low;
    high = *range.high;
    each_lane([&](int i) { low[i] = low[i] > -far ? low[i] - spread : -far; });
    each_lane([&](int i) { high[i] = high[i] < far ? high[i] + spread : far; });
    is_exact = range.low == range.high && leaf.slope == 1;
  } else {
    low.fill(-far);
    high.fill(far);
  }
  if (is_exact || leaf.growth <= 0) return;

  Lanes squares{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto least = static_cast<float>(leaf.box.axes[axis].low);
    const auto most = static_cast<float>(leaf.box.axes[axis].high);
    each_lane([&](int i) {
      const float gap = std::max({least - workspace.sides[2 * axis + 1][i], workspace.sides[2 * axis][i] - most, 0.0F});
      squares[i] += gap * gap;
    });
  }
  each_lane([&](int i) { low[i] = squares[i] > 0 ? std::max(low[i], leaf.growth * std::sqrt(squares[i])) : low[i]; });
}

// One step of the fold on one end of the ranges. `total` and `operand` are times `sign`, which makes it a minimum.
void Pruner::blend(std::uint32_t index, const Lanes& operand, float sign, Lanes& total, Workspace& workspace) const {
  Lanes b = operand;
  const float operand_sign = tree_.operands[index].mode() == Mode::intersect ? -1 : 1;
  each_lane([&](int i) { b[i] *= operand_sign; });
  each_lane([&](int i) { total[i] *= sign; });
  const std::array<const Lanes*, 2> inputs = {&total, &b};
  total = *operands_[index].join->run(inputs, workspace.registers).low;
  each_lane([&](int i) { total[i] *= sign; });
}

/// One cube's pruning. Place 0 is the root, and the candidates follow. It loops, since an edit list nests as deep as it
/// is long.
///
/// Every fold is a minimum after a change of sign: of all operands for an intersection, of the first for a cut.
class Pruner::Pass {
 public:
  Pass(const Pruner& pruner, const Selection& candidates, Workspace& workspace)
      : pruner_(pruner),
        candidates_(candidates),
        workspace_(workspace),
        places_(workspace.places),
        fold_(workspace.fold),
        needed_(candidates.size()) {}

  Pruned run() {
    const std::size_t count = candidates_.size() + 1;
    if (places_.size() < count) places_.resize(count);
    bool has_groups = false;
    for (std::size_t place = count; place-- > 0;) {
      std::size_t& end = places_[place].end = place + 1;
      while (end < count && (place == 0 || index_at(end) < operand_at(place).end)) end = places_[end].end;
      if (is_group(place)) {
        prune_fold(place);
        has_groups = has_groups || place > 0;
      } else {
        pruner_.measure(pruner_.operands_[index_at(place)], workspace_, places_[place].low, places_[place].high);
      }
    }
    if (has_groups) {
      places_[0].ceiling.fill(far);
      places_[0].ceiling_margin = 0;
      for (std::size_t place = 0; place < count; place = is_needed(place) ? place + 1 : places_[place].end) {
        if (is_group(place) && is_needed(place)) apply_ceiling(place);
      }
      for (std::size_t place = count; place-- > 1;) {
        if (is_group(place) && is_needed(place)) drop_if_empty(place);
      }
    }
    return {std::move(needed_), places_[0].low};
  }

 private:
  [[nodiscard]] std::uint32_t index_at(std::size_t place) const { return candidates_[place - 1]; }
  [[nodiscard]] const Tree::Operand& operand_at(std::size_t place) const {
    return pruner_.tree_.operands[index_at(place)];
  }
  [[nodiscard]] float blend_at(std::size_t place) const { return pruner_.operands_[index_at(place)].blend; }
  [[nodiscard]] bool is_group(std::size_t place) const { return places_[place].end > place + 1; }
  [[nodiscard]] bool is_needed(std::size_t place) const { return place == 0 || needed_[place - 1] != 0; }

  /// Puts a group's operands in `fold_`.
  Mode open(std::size_t group) {
    fold_.clear();
    for (std::size_t place = group + 1; place < places_[group].end; place = places_[place].end) fold_.push_back(place);
    return operand_at(group + 1).mode();
  }

  [[nodiscard]] Lanes nearest_in_fold() const {
    Lanes nearest;
    nearest.fill(far);
    for (const std::size_t place : fold_)
      each_lane([&, &high = places_[place].high](int i) { nearest[i] = std::min(nearest[i], high[i]); });
    return nearest;
  }

  /// The widest blend that each operand of the fold passes through.
  const std::vector<float>& widest_blends() {
    widest_.resize(fold_.size());
    float widest = 0;
    for (std::size_t i = fold_.size(); i-- > 0;) widest_[i] = widest = std::max(widest, i > 0 ? blend_at(fold_[i]) : 0);
    return widest_;
  }

  // An operand drops out one blend beyond the total before it, or two beyond the nearest of all (see `Tree::slack`).
  void prune_fold(std::size_t group) {
    const Mode mode = open(group);
    const float sign = mode == Mode::unite ? 1 : -1;
    for (const std::size_t place : fold_) {
      if (mode == Mode::intersect || (mode == Mode::subtract && place == group + 1))
        negate(places_[place].low, places_[place].high);
    }
    const Lanes nearest = nearest_in_fold();
    const std::vector<float>& widest = widest_blends();
    Lanes low;
    Lanes high;
    low.fill(far);
    high.fill(far);
    float unknown_blend = 0;
    bool is_first = true;
    for (std::size_t i = 0; i < fold_.size(); ++i) {
      const std::size_t place = fold_[i];
      const Place& next = places_[place];
      const Operand& operand = pruner_.operands_[index_at(place)];
      // A cut always keeps its solid, whose material may show.
      const bool is_solid = mode == Mode::subtract && i == 0;
      const bool is_wanted = mode == Mode::subtract && operand_at(place).leaves_material;
      const float margin = is_wanted ? far : widest[i] * (fold_.size() == 2 ? 1.0F : 2.0F);
      needed_[place - 1] = is_solid ? all_lanes : lanes_not_beyond(next.low, high, operand.blend, nearest, margin);
      if (!is_needed(place)) continue;
      const bool is_blended = !std::exchange(is_first, false) && operand.join != nullptr;
      if (operand.join == nullptr) unknown_blend = std::max(unknown_blend, operand.blend);
      if (is_blended) {
        pruner_.blend(index_at(place), next.low, sign, low, workspace_);
      } else {
        each_lane([&](int lane) { low[lane] = std::min(low[lane], next.low[lane]); });
      }
      each_lane([&](int lane) { high[lane] = std::min(high[lane], next.high[lane]); });
    }
    each_lane([&](int i) { low[i] -= unknown_blend; });
    if (sign < 0) negate(low, high);
    places_[group].low = low;
    places_[group].high = high;
  }

  // In a chain of additions and cuts, what hides an operand may be many folds further out. A cut only raises its solid,
  // so a ceiling passes through it. As in `Tree::slack`, blends add up only where a group is not first.
  void apply_ceiling(std::size_t group) {
    const Mode mode = open(group);
    const Place& outer = places_[group];
    const std::vector<float>& widest = widest_blends();
    std::optional<Lanes> nearest;
    for (std::size_t i = 0; i < fold_.size(); ++i) {
      const std::size_t place = fold_[i];
      if (!is_needed(place)) continue;
      Place& inner = places_[place];
      const float margin = std::max(mode == Mode::unite ? outer.ceiling_margin : 0, 2 * widest[i]);
      if (mode == Mode::unite && group > 0)
        needed_[place - 1] &= lanes_not_beyond(inner.low, outer.ceiling, margin, outer.ceiling, margin);
      if (!is_group(place)) continue;

      inner.ceiling_margin = 0;
      if (mode == Mode::subtract && i == 0) {
        inner.ceiling = outer.ceiling;
        inner.ceiling_margin = outer.ceiling_margin;
      } else if (mode == Mode::intersect || (mode == Mode::subtract && operand_at(place).leaves_material)) {
        inner.ceiling.fill(far);
      } else {
        if (!nearest) nearest = nearest_in_fold();
        inner.ceiling = *nearest;
        if (mode == Mode::unite)
          each_lane([&](int lane) { inner.ceiling[lane] = std::min(inner.ceiling[lane], outer.ceiling[lane]); });
        if (i == 0) {
          inner.ceiling_margin = margin;
        } else {
          each_lane([&](int lane) { inner.ceiling[lane] += margin; });
        }
      }
    }
  }

  void drop_if_empty(std::size_t group) {
    const Mode mode = open(group);
    std::uint64_t filled = 0;
    for (const std::size_t place : std::span(fold_).first(mode == Mode::subtract ? 1 : fold_.size()))
      filled |= needed_[place - 1];
    needed_[group - 1] &= filled;
  }

  const Pruner& pruner_;
  const Selection& candidates_;
  Workspace& workspace_;
  std::vector<Place>& places_;
  std::vector<std::size_t>& fold_;
  std::vector<float> widest_;
  std::vector<std::uint64_t> needed_;
};

RAYGRAPH_WIDE_LANES Pruned Pruner::prune(const Cube& cube, const Selection& candidates, Workspace& workspace) const {
  // The shader finds its cell in floats, so each lane answers for a little more than itself.
  const double step = cube.size / Cube::splits;
  const double half = step * 0.505;
  workspace.radius = static_cast<float>(half * std::numbers::sqrt3);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    each_lane([&](int lane) {
      const double centre = cube.corner[axis] + step * (lane_coordinate(lane, static_cast<int>(axis)) + 0.5);
      workspace.centres[axis][lane] = static_cast<float>(centre);
      workspace.sides[2 * axis][lane] = static_cast<float>(centre - half);
      workspace.sides[2 * axis + 1][lane] = static_cast<float>(centre + half);
    });
  }
  return Pass(*this, candidates, workspace).run();
}

Selection Pruner::keep(const Selection& candidates, const Pruned& pruned, std::uint64_t lanes,
                       Workspace& workspace) const {
  Selection& kept = workspace.kept;
  kept.clear();
  std::uint32_t dropped_until = 0;
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    if (candidates[place] < dropped_until) continue;
    if ((pruned.needed[place] & lanes) != 0) {
      kept.push_back(candidates[place]);
    } else {
      dropped_until = tree_.operands[candidates[place]].end;
    }
  }

  // A group that is all that is left of a fold takes the fold's place, which keeps long edit lists shallow.
  std::size_t count = 0;
  const Tree::Operand* before = nullptr;
  for (auto next = kept.begin(); next != kept.end(); ++next) {
    const Tree::Operand& operand = tree_.operands[*next];
    const Tree::Operand* const outer = std::exchange(before, &operand);
    if (!operand.is_leaf && outer != nullptr && !outer->is_leaf) {
      const auto after = std::lower_bound(next, kept.end(), operand.end);
      if (after == kept.end() || *after >= outer->end) continue;
    }
    kept[count++] = *next;
  }
  return {kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(count)};
}

double Pruner::cost(const Selection& candidates) const {
  constexpr double overhead = 16;
  double steps = 4 * overhead;
  for (const std::uint32_t index : candidates) {
    steps += overhead + (operands_[index].tape ? static_cast<double>(operands_[index].tape->size()) : 0);
  }
  return steps;
}

}  // namespace raygraph
