#include "compiler/plan/grid.hpp"

#include <atomic>
#include <future>
#include <numeric>
#include <thread>
#include <unordered_map>

namespace raygraph {
namespace {

struct SelectionHash {
  std::size_t operator()(const Selection& list) const {
    return std::accumulate(list.begin(), list.end(), std::size_t{0},
                           [](std::size_t hash, std::uint32_t index) { return hash * 1000003U + index; });
  }
};

template <typename Work>
void in_parallel(std::size_t count, Work work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    Pruner::Workspace workspace;
    for (std::size_t index = next++; index < count; index = next++) work(index, workspace);
  };
  std::vector<std::future<void>> others;
  const std::size_t threads = std::min<std::size_t>(std::thread::hardware_concurrency(), count / 16);
  for (std::size_t i = 1; i < threads; ++i) others.push_back(std::async(std::launch::async, drain));
  drain();
  for (std::future<void>& other : others) other.get();
}

}  // namespace

Cells::Cells(const Pruner& pruner, GridRequest request)
    : request_(std::move(request)), room_(4e6 + request_.most_cost / 20) {
  const Box& region = request_.region;
  double size = request_.finest_size;
  for (; size < std::max({region.size(0), region.size(1), region.size(2)}); size *= Cube::splits) ++last_level_;
  root_ = {.cube = {region.min(), size}, .list = request_.all};

  const double most_top_cells = std::min(request_.most_cost / 100, 40000.0);
  const auto count = [&](int axis, double cell) { return static_cast<int>(std::ceil(region.size(axis) / cell)); };
  const auto fits = [&](double cell) {
    return 1.0 * count(0, cell) * count(1, cell) * count(2, cell) <= most_top_cells;
  };
  for (; top_level_ < last_level_ && fits(size / Cube::splits); size /= Cube::splits) ++top_level_;
  top_ = {region.min(), size, {count(0, size), count(1, size), count(2, size)}};

  double cost_left = request_.most_cost;
  std::vector<Cell*> cells = {&root_};
  for (std::size_t level = 0; !cells.empty(); ++level) {
    cost_left -= refine(pruner, cells, level, level == last_level_ ? cost_left : cost_left / 2, cost_left);
  }
}

bool Cells::needs_list(const Cell& cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell.cube.corner[axis] > request_.region.axes[axis].high) return false;
  }
  return cell.is_near() || cell.least < request_.reach;
}

bool Cells::is_worth_splitting(const Cell& cell, std::size_t level) const {
  constexpr std::size_t short_list = 2;
  constexpr std::size_t long_list = 24;
  if (level == last_level_ || !needs_list(cell)) return false;
  return level < top_level_ || cell.list.size() > (cell.is_near() ? short_list : long_list);
}

void Cells::prune(const Pruner& pruner, Cell& cell, std::size_t level, Pruner::Workspace& workspace) const {
  const Selection candidates = std::move(cell.list);
  const Pruned pruned = pruner.prune(cell.cube, candidates, workspace);
  cell.list = pruner.keep(candidates, pruned, all_lanes, workspace);
  cell.least = std::max(cell.least, std::ranges::min(pruned.least));
  if (!is_worth_splitting(cell, level)) return;
  cell.parts.reserve(lane_count);
  for (int lane = 0; lane < lane_count; ++lane) {
    Cell& part = cell.parts.emplace_back(Cell{cell.cube.part(lane), std::max(cell.least, pruned.least[lane])});
    if (needs_list(part)) part.list = pruner.keep(candidates, pruned, std::uint64_t{1} << lane, workspace);
  }
}

// Prunes a level's cells, nearest the surface first, and splits those that gain from it. Cells far from the surface
// get only `share` of the budget. Gives the cost, and leaves the next level in `cells`.
double Cells::refine(const Pruner& pruner, std::vector<Cell*>& cells, std::size_t level, double share, double budget) {
  std::vector<Cell*> chosen = std::exchange(cells, {});
  std::ranges::stable_sort(chosen, {}, [](const Cell* cell) { return std::max(cell->least, 0.0F); });
  double cost = 0;
  const auto is_over = [&](const Cell* cell) {
    return (cost += pruner.cost(cell->list)) > (cell->is_near() ? budget : share) && level > 0;
  };
  chosen.erase(std::ranges::find_if(chosen, is_over), chosen.end());

  // Where shapes overlap so much that little drops out, the lists fill the memory long before the time is spent.
  const auto operands = [](const Cell& cell) { return static_cast<double>(cell.list.size()); };
  for (std::span<Cell* const> left = chosen; !left.empty() && room_ > 0;) {
    std::size_t count = 0;
    for (double most = 0; count < left.size() && most < room_; ++count) most += lane_count * operands(*left[count]);
    in_parallel(
        count, [&](std::size_t index, Pruner::Workspace& workspace) { prune(pruner, *left[index], level, workspace); });
    for (Cell* cell : left.first(count)) {
      for (Cell& part : cell->parts) {
        room_ -= operands(part);
        if (needs_list(part)) cells.push_back(&part);
      }
    }
    left = left.subspan(count);
  }
  return cost;
}

// A ray meets a cell by its area, and takes most of its steps near the surface. Parts also give longer steps.
double Cells::Cell::worth_of_split() const {
  double in_parts = 0;
  for (const Cell& part : parts) in_parts += static_cast<double>(part.list.size());
  const double saved = static_cast<double>(list.size()) - in_parts / lane_count + 1;
  return saved * cube.size * cube.size * (is_near() ? 16 : 1) / (lane_count + in_parts / 4);
}

bool Cells::trim(double share) {
  // Each comes after its parts, and is worth no less, so that none is freed before its turn.
  std::vector<std::pair<double, Cell*>> splits;
  const std::function<double(Cell&)> rank = [&](Cell& cell) {
    if (cell.parts.empty()) return 0.0;
    double worth = cell.worth_of_split();
    for (Cell& part : cell.parts) worth = std::max(worth, rank(part));
    return splits.emplace_back(worth, &cell).first;
  };
  rank(root_);
  std::ranges::stable_sort(splits, {}, &std::pair<double, Cell*>::first);
  splits.resize(static_cast<std::size_t>(std::ceil(share * static_cast<double>(splits.size()))));
  for (const auto& [worth, cell] : splits) cell->parts = {};
  return !splits.empty();
}

class Cells::Writer {
 public:
  Writer(const Cells& cells, ListPlace whole_list, const ListWriter& write_list, std::vector<float>& data)
      : cells_(cells), whole_list_(whole_list), write_list_(write_list), data_(data), grid_(cells.top_) {}

  Grid run() {
    std::size_t texel = add_texels(std::size_t{1} * grid_.counts[0] * grid_.counts[1] * grid_.counts[2]);
    grid_.address = static_cast<int>(texel);
    lists_[cells_.request_.all] = whole_list_;
    for (int z = 0; z < grid_.counts[2]; ++z) {
      for (int y = 0; y < grid_.counts[1]; ++y) {
        for (int x = 0; x < grid_.counts[0]; ++x) write_top(x, y, z, texel++);
      }
    }
    grid_.mean_list /= std::max(surface_cells_, 1.0);
    grid_.finest_size = grid_.cell_size / std::pow(Cube::splits, grid_.levels - 1);
    return grid_;
  }

 private:
  std::size_t add_texels(std::size_t count) {
    data_.resize(data_.size() + 4 * count);
    return data_.size() / 4 - count;
  }

  void write_top(int x, int y, int z, std::size_t texel) {
    const Cell* cell = &cells_.root_;
    std::size_t level = 0;
    for (; level < cells_.top_level_ && !cell->parts.empty(); ++level) {
      const std::size_t shift = 2 * (cells_.top_level_ - level - 1);
      const int lane = (x >> shift & 3) + 4 * (y >> shift & 3) + 16 * (z >> shift & 3);
      cell = &cell->parts[lane];
    }
    write_cell(*cell, level, texel);
  }

  void write_cell(const Cell& cell, std::size_t level, std::size_t texel) {
    std::array<float, 4> fields = {cell.is_near() ? -1 : cell.least, 0, 0, 0};
    if (!cell.parts.empty()) {
      const std::size_t first = add_texels(lane_count);
      fields[3] = static_cast<float>(first);
      for (std::size_t lane = 0; lane < lane_count; ++lane) write_cell(cell.parts[lane], level + 1, first + lane);
    } else {
      const ListPlace place = cells_.needs_list(cell) ? place_of(cell, level) : whole_list_;
      fields[1] = static_cast<float>(place.first);
      fields[2] = static_cast<float>(place.end);
      count(cell, level);
    }
    std::ranges::copy(fields, data_.begin() + static_cast<std::ptrdiff_t>(4 * texel));
  }

  ListPlace place_of(const Cell& cell, std::size_t level) {
    // A cell above the top level stands for many, and its list may be long.
    if (const auto known = large_cells_.find(&cell); known != large_cells_.end()) return known->second;
    const auto [entry, is_new] = lists_.try_emplace(cell.list);
    if (is_new) entry->second = write_list_(cell.list);
    if (level < cells_.top_level_) large_cells_.emplace(&cell, entry->second);
    return entry->second;
  }

  void count(const Cell& cell, std::size_t level) {
    ++grid_.cells;
    grid_.levels = std::max(grid_.levels, static_cast<int>(level) - static_cast<int>(cells_.top_level_) + 1);
    if (cell.least > 0) return;
    ++surface_cells_;
    grid_.mean_list += static_cast<double>(cell.list.size());
  }

  const Cells& cells_;
  ListPlace whole_list_;
  const ListWriter& write_list_;
  std::vector<float>& data_;
  Grid grid_;
  std::unordered_map<Selection, ListPlace, SelectionHash> lists_;
  std::unordered_map<const Cell*, ListPlace> large_cells_;
  double surface_cells_ = 0;
};

Grid Cells::write(ListPlace whole_list, const ListWriter& write_list, std::vector<float>& data) const {
  return Writer(*this, whole_list, write_list, data).run();
}

}  // namespace raygraph
