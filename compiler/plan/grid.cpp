#include "compiler/plan/grid.hpp"

#include <atomic>
#include <future>
#include <numeric>
#include <string_view>
#include <thread>
#include <unordered_map>

#include "compiler/plan/knob.hpp"

namespace raygraph {
namespace {

struct Cell {
  Cube cube;
  float least = -infinity;
  Selection list;
  std::size_t first_part = 0;  ///< In the next level.
  bool is_split = false;
};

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

class Baker {
 public:
  Baker(const Pruner& pruner, const GridRequest& request, double finest_size) : pruner_(pruner), request_(request) {
    const Box& region = request.region;
    double size = finest_size;
    for (; size < std::max({region.size(0), region.size(1), region.size(2)}); size *= Cube::splits) ++last_level_;
    levels_.push_back({{.cube = {region.min(), size}, .list = request.all}});

    constexpr double most_dense_cells = 40000;
    const auto count = [&](int axis, double cell) { return static_cast<int>(std::ceil(region.size(axis) / cell)); };
    const auto is_dense_enough = [&](double cell) {
      return 1.0 * count(0, cell) * count(1, cell) * count(2, cell) <= knob("DENSE", most_dense_cells);
    };
    for (; top_level_ < last_level_ && is_dense_enough(size / Cube::splits); size /= Cube::splits) ++top_level_;
    grid_ = {region.min(), size, {count(0, size), count(1, size), count(2, size)}};
  }

  void refine() {
    double cost_left = request_.most_cost;
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      cost_left -= refine(level, level == last_level_ ? cost_left : cost_left / 2, cost_left);
    }
  }

  Grid write(std::vector<float>& data) {
    const std::size_t top_cells = std::size_t{1} * grid_.counts[0] * grid_.counts[1] * grid_.counts[2];
    grid_.address = static_cast<int>(data.size() / 4);
    data.resize(data.size() + 4 * top_cells);
    lists_[request_.all] = request_.whole_list;
    std::size_t texel = grid_.address;
    for (int z = 0; z < grid_.counts[2]; ++z) {
      for (int y = 0; y < grid_.counts[1]; ++y) {
        for (int x = 0; x < grid_.counts[0]; ++x) write_top(x, y, z, texel++, data);
      }
    }
    grid_.mean_list /= std::max(surface_cells_, 1.0);
    return grid_;
  }

 private:
  [[nodiscard]] bool is_in_region(const Cube& cube) const {
    return cube.corner[0] < request_.region.axes[0].high && cube.corner[1] < request_.region.axes[1].high &&
           cube.corner[2] < request_.region.axes[2].high;
  }

  [[nodiscard]] static bool is_near(const Cell& cell) { return cell.least < knob("NEAR", 0.5) * cell.cube.size; }

  [[nodiscard]] bool is_needed(const Cell& cell) const { return is_near(cell) || cell.least < request_.reach; }

  [[nodiscard]] bool is_worth_splitting(const Cell& cell, std::size_t level) const {
    constexpr std::size_t short_list = 2;
    constexpr std::size_t long_list = 24;
    if (level == last_level_ || !is_needed(cell)) return false;
    return level < top_level_ || cell.list.size() > (is_near(cell) ? short_list : long_list);
  }

  // Prunes a level's cells, nearest first, and splits those that gain from it. Cells far from the surface get only
  // `share` of the budget. Gives the cost.
  double refine(std::size_t level, double share, double budget) {
    std::vector<Cell*> chosen;
    for (Cell& cell : levels_[level]) {
      if (is_in_region(cell.cube) && is_needed(cell)) chosen.push_back(&cell);
    }
    std::ranges::stable_sort(chosen, {}, [](const Cell* cell) { return std::max(cell->least, 0.0F); });
    double cost = 0;
    const auto is_over = [&](const Cell* cell) {
      return (cost += pruner_.cost(cell->list)) > (is_near(*cell) ? budget : share) && level > 0;
    };
    chosen.erase(std::ranges::find_if(chosen, is_over), chosen.end());

    std::vector<std::vector<Cell>> parts(chosen.size());
    in_parallel(chosen.size(), [&](std::size_t index, Pruner::Workspace& workspace) {
      Cell& cell = *chosen[index];
      const Selection candidates = std::move(cell.list);
      const Pruned pruned = pruner_.prune(cell.cube, candidates, workspace);
      cell.list = pruner_.keep(candidates, pruned, ~std::uint64_t{0});
      cell.least = std::max(cell.least, std::ranges::min(pruned.least));
      cell.is_split = is_worth_splitting(cell, level);
      for (int lane = 0; cell.is_split && lane < lane_count; ++lane) {
        Cell& part = parts[index].emplace_back(Cell{cell.cube.part(lane), std::max(cell.least, pruned.least[lane])});
        if (is_needed(part)) part.list = pruner_.keep(candidates, pruned, std::uint64_t{1} << lane);
      }
    });

    std::vector<Cell> next;
    for (std::size_t index = 0; index < chosen.size(); ++index) {
      chosen[index]->first_part = next.size();
      std::ranges::move(parts[index], std::back_inserter(next));
    }
    if (!next.empty()) levels_.push_back(std::move(next));
    return cost;
  }

  void write_top(int x, int y, int z, std::size_t texel, std::vector<float>& data) {
    const Cell* cell = levels_[0].data();
    std::size_t level = 0;
    for (; level < top_level_ && cell->is_split; ++level) {
      const std::size_t shift = 2 * (top_level_ - level - 1);
      cell = &levels_[level + 1][cell->first_part + (x >> shift & 3) + 4 * (y >> shift & 3) + 16 * (z >> shift & 3)];
    }
    write_cell(*cell, level, texel, data);
  }

  void write_cell(const Cell& cell, std::size_t level, std::size_t texel, std::vector<float>& data) {
    std::array<float, 4> cell_data = {is_near(cell) ? -1 : cell.least, 0, 0, 0};
    if (cell.is_split) {
      const std::size_t first = data.size() / 4;
      cell_data[3] = static_cast<float>(first);
      data.resize(data.size() + std::size_t{4} * lane_count);
      for (std::size_t lane = 0; lane < lane_count; ++lane)
        write_cell(levels_[level + 1][cell.first_part + lane], level + 1, first + lane, data);
    } else {
      const ListPlace place =
          is_needed(cell) && is_in_region(cell.cube) ? write_list(cell.list, data) : request_.whole_list;
      cell_data[1] = static_cast<float>(place.first);
      cell_data[2] = static_cast<float>(place.end);
      count(cell, level);
    }
    std::ranges::copy(cell_data, data.begin() + static_cast<std::ptrdiff_t>(4 * texel));
  }

  ListPlace write_list(const Selection& list, std::vector<float>& data) {
    const auto [entry, is_new] = lists_.try_emplace(list);
    if (is_new) {
      entry->second.first = static_cast<int>(data.size() / 4);
      request_.write_list(list, data);
      entry->second.end = static_cast<int>(data.size() / 4);
    }
    return entry->second;
  }

  void count(const Cell& cell, std::size_t level) {
    ++grid_.cells;
    grid_.levels = std::max(grid_.levels, static_cast<int>(level) - static_cast<int>(top_level_) + 1);
    grid_.finest_size = grid_.cell_size / std::pow(Cube::splits, grid_.levels - 1);
    if (cell.least > 0) return;
    ++surface_cells_;
    grid_.mean_list += static_cast<double>(cell.list.size());
  }

  const Pruner& pruner_;
  const GridRequest& request_;
  std::size_t last_level_ = 0;
  std::size_t top_level_ = 0;
  std::vector<std::vector<Cell>> levels_;
  std::unordered_map<Selection, ListPlace, SelectionHash> lists_;
  double surface_cells_ = 0;
  Grid grid_;
};

}  // namespace

Grid bake_grid(const Pruner& pruner, const GridRequest& request, std::vector<float>& data) {
  const std::size_t start = data.size();
  for (double finest_size = request.finest_size;;) {
    Baker baker(pruner, request, finest_size);
    baker.refine();
    const Grid grid = baker.write(data);
    const double excess = static_cast<double>(data.size() - start) / 4 / static_cast<double>(request.most_texels);
    if (excess <= 1 || grid.cells == 1) return grid;
    data.resize(start);
    finest_size *= 1.05 * std::sqrt(excess);
  }
}

}  // namespace raygraph
