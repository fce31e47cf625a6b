#include "compiler/plan/pruner.hpp"

#include <numbers>

#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

constexpr auto far = static_cast<float>(far_away);
/// A larger leaf is known by its box alone.
constexpr double most_primitives_measured = 64;

int lane_coordinate(int lane, int axis) { return lane >> (2 * axis) & 3; }

template <typename Function>
void each_lane(Function function) {
  for (int lane = 0; lane < lane_count; ++lane) function(lane);
}

// Written so that a NaN keeps the operand.
std::uint64_t lanes_not_beyond(const Lanes& low, const Lanes& first, float first_margin, const Lanes& second,
                               float second_margin) {
  std::array<std::uint32_t, lane_count> bits{};
  constexpr auto weights = [] {
    std::array<std::uint32_t, lane_count> powers{};
    for (int lane = 0; lane < lane_count; ++lane) powers[lane] = 1U << (lane % 32);
    return powers;
  }();
  each_lane(
      [&](int i) { bits[i] = low[i] > std::min(first[i] + first_margin, second[i] + second_margin) ? 0 : weights[i]; });
  std::array<std::uint32_t, 2> halves{};
  for (int half = 0; half < 2; ++half) {
    for (int i = 0; i < 32; ++i) halves[half] |= bits[32 * half + i];
  }
  return std::uint64_t{halves[1]} << 32U | halves[0];
}

void negate(Lanes& low, Lanes& high) {
  each_lane([&](int i) { low[i] = -std::exchange(high[i], -low[i]); });
}

}  // namespace

Cube Cube::part(int lane) const {
  Cube smaller = {corner, size / splits};
  for (int axis = 0; axis < 3; ++axis) smaller.corner[axis] += smaller.size * lane_coordinate(lane, axis);
  return smaller;
}

Pruner::Pruner(const Tree& tree, const std::vector<Value>& distances, Fields& fields)
    : tree_(tree), operands_(tree.operands.size()) {
  const Query query = fields.query();
  Values& values = *query.p->owner;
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
    if (shape.primitives <= most_primitives_measured)
      operand.tape.emplace(distances[index], std::array{query.p}, operand.slope == 0);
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

// Prunes one fold, which starts at `begin` in the candidates, and leaves its range at `begin`. Gives where it ends.
std::size_t Pruner::fold(const Selection& candidates, std::size_t begin, std::uint32_t end, Workspace& workspace,
                         Pruned& pruned) const {
  const StackLevel level;
  if (level.is_last()) return on_fresh_stack([&] { return fold(candidates, begin, end, workspace, pruned); });
  // Every fold is a minimum after a change of sign: of all operands for an intersection, of the first for a cut.
  const Mode mode = tree_.operands[candidates[begin]].mode();
  const float sign = mode == Mode::unite ? 1 : -1;
  std::vector<std::size_t> places;
  Lanes nearest;
  nearest.fill(far);
  std::size_t at = begin;
  while (at < candidates.size() && candidates[at] < end) {
    const std::size_t place = places.emplace_back(at);
    const Tree::Operand& operand = tree_.operands[candidates[place]];
    if (operand.is_leaf) {
      measure(operands_[candidates[at++]], workspace, workspace.low[place], workspace.high[place]);
    } else {
      at = fold(candidates, place + 1, operand.end, workspace, pruned);
      workspace.low[place] = workspace.low[place + 1];
      workspace.high[place] = workspace.high[place + 1];
    }
    if (mode == Mode::intersect || (mode == Mode::subtract && place == begin))
      negate(workspace.low[place], workspace.high[place]);
    each_lane([&, &high = workspace.high[place]](int i) { nearest[i] = std::min(nearest[i], high[i]); });
  }

  // An operand drops out one blend beyond the total before it, or two beyond the nearest of all (see `Tree::slack`).
  std::vector<float> margins(places.size());
  float widest = 0;
  for (std::size_t i = places.size(); i-- > 0;) {
    widest = std::max(widest, i > 0 ? operands_[candidates[places[i]]].blend : 0);
    const bool is_wanted = mode == Mode::subtract && tree_.operands[candidates[places[i]]].leaves_material;
    margins[i] = is_wanted ? far : widest * (places.size() == 2 ? 1.0F : 2.0F);
  }
  Lanes low;
  Lanes high;
  low.fill(far);
  high.fill(far);
  float unknown_blend = 0;
  bool is_first = true;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::size_t place = places[i];
    const Operand& operand = operands_[candidates[place]];
    // A cut always keeps its solid, whose material may show.
    const bool is_solid = mode == Mode::subtract && i == 0;
    pruned.needed[place] =
        is_solid ? ~std::uint64_t{0} : lanes_not_beyond(workspace.low[place], high, operand.blend, nearest, margins[i]);
    if (pruned.needed[place] == 0) continue;
    const bool is_blended = !std::exchange(is_first, false) && operand.join != nullptr;
    if (operand.join == nullptr) unknown_blend = std::max(unknown_blend, operand.blend);
    if (is_blended) {
      blend(candidates[place], workspace.low[place], sign, low, workspace);
    } else {
      each_lane([&, &next = workspace.low[place]](int lane) { low[lane] = std::min(low[lane], next[lane]); });
    }
    each_lane([&, &next = workspace.high[place]](int lane) { high[lane] = std::min(high[lane], next[lane]); });
  }
  each_lane([&](int i) { low[i] -= unknown_blend; });
  if (sign < 0) negate(low, high);
  workspace.low[begin] = low;
  workspace.high[begin] = high;
  return at;
}

Pruned Pruner::prune(const Cube& cube, const Selection& candidates, Workspace& workspace) const {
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
  if (workspace.low.size() < candidates.size()) {
    workspace.low.resize(candidates.size());
    workspace.high.resize(candidates.size());
  }
  Pruned pruned = {std::vector<std::uint64_t>(candidates.size())};
  fold(candidates, 0, static_cast<std::uint32_t>(operands_.size()), workspace, pruned);
  pruned.least = workspace.low[0];
  return pruned;
}

Selection Pruner::keep(const Selection& candidates, const Pruned& pruned, std::uint64_t lanes) const {
  Selection kept;
  kept.reserve(candidates.size());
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
  Selection shallow;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const Tree::Operand& operand = tree_.operands[kept[i]];
    if (!operand.is_leaf && i > 0 && !tree_.operands[kept[i - 1]].is_leaf) {
      const auto after = std::ranges::lower_bound(kept, operand.end);
      if (after == kept.end() || *after >= tree_.operands[kept[i - 1]].end) continue;
    }
    shallow.push_back(kept[i]);
  }
  // Every cell holds one.
  shallow.shrink_to_fit();
  return shallow;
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
