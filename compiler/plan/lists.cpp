#include "compiler/plan/lists.hpp"

namespace raygraph {
namespace {

/// With a little left for masked rows, data files stay under 16 MB.
constexpr double texel_budget = 960000;

/// What one root's lists are made from.
struct Root {
  Selection all;
  std::vector<Box> boxes;  ///< Of its bounded leaves.
  Box bounded;
  double growth = 1;
  bool has_endless_leaf = false;
  GridRequest request;
  std::optional<Cells> cells;
};

class ListPlanner {
 public:
  ListPlanner(const Tree& tree, const ListRequest& request, Fields& fields, std::vector<float>& data)
      : tree_(tree),
        request_(request),
        fields_(fields),
        values_(*fields.query().p->owner),
        data_(data),
        first_row_(tree.operands.size()),
        listed_{Entries(tree, rows(), Slots::constants, request.with_material, fields)} {}

  Listed run() {
    if (request_.baking.is_wanted && request_.slack < endless) {
      std::vector<Value> distances(tree_.operands.size());
      for (const std::uint32_t index : request_.listed)
        distances[index] = tree_.operands[index].is_leaf ? request_.samples[index][0] : Value{};
      pruner_.emplace(tree_, distances, fields_);
    }
    std::vector<Root> roots;
    roots.reserve(tree_.roots.size());
    for (const Tree::Root& root : tree_.roots) roots.push_back(survey(root));

    for (Root& root : roots) {
      if (pruner_ && root.boxes.size() >= 2 && root.growth > 0) root.cells.emplace(*pruner_, root.request);
    }

    // Rows inside the lists are quickest to read. Their addresses take less room, and fewer cells less again.
    const std::size_t start = data_.size();
    const double most_texels =
        std::max(request_.baking.share * texel_budget, 12.0 * static_cast<double>(listed_.entries.leaf_kinds.size()));
    for (;;) {
      const double excess = write(roots, start, most_texels) / most_texels;
      if (excess <= 1 || listed_.grids.empty()) return std::move(listed_);
      if (!std::exchange(listed_.is_indirect, true)) continue;
      bool is_trimmed = false;
      for (Root& root : roots)
        is_trimmed |= root.cells && root.cells->trim(std::clamp(0.7 * (1 - 1 / excess), 0.1, 0.5));
      if (!is_trimmed) return std::move(listed_);
    }
  }

 private:
  // In a pruned list, any leaf but an outermost union's may find itself first.
  std::vector<Entries::Row> rows() {
    std::vector<Entries::Row> all;
    for (const std::uint32_t index : request_.listed) {
      const Tree::Operand& operand = tree_.operands[index];
      const auto order = static_cast<int>(std::ranges::lower_bound(request_.masked, index) - request_.masked.begin());
      first_row_[index] = all.size();
      all.push_back({{index, false}, request_.samples[index], order});
      if (operand.is_leaf && !(operand.is_outermost && operand.mode() == Mode::unite))
        all.push_back({{index, true}, request_.samples[index], order});
    }
    return all;
  }

  Root survey(const Tree::Root& range) {
    Root root = {.all = {std::ranges::lower_bound(request_.listed, range.begin),
                         std::ranges::lower_bound(request_.listed, range.end)}};
    for (const std::uint32_t index : root.all) {
      const Tree::Operand& operand = tree_.operands[index];
      if (!operand.is_leaf) continue;
      const Box box = operand.bound.swept();
      root.has_endless_leaf = root.has_endless_leaf || !box.is_bounded();
      if (!box.is_bounded()) continue;
      root.boxes.push_back(box);
      root.bounded.include(box);
      root.growth = std::min(root.growth, operand.bound.growth.range().low);
    }
    if (!root.boxes.empty()) root.request = size_grid(root);
    return root;
  }

  [[nodiscard]] GridRequest size_grid(const Root& root) const {
    const auto count = static_cast<double>(root.boxes.size());
    const double share =
        request_.baking.share * static_cast<double>(root.all.size()) / static_cast<double>(request_.listed.size());
    const double diagonal = root.bounded.diagonal();
    const double slack = request_.slack;
    GridRequest grid = {.all = root.all,
                        .reach = std::min(request_.baking.reach, 2 * diagonal) + (request_.masked.empty() ? 0 : slack)};
    grid.region = root.bounded.grown(
        std::min((std::max(grid.reach, 0.05 * diagonal) + slack) * 1.05 / root.growth, 3 * diagonal + slack) + 1e-9);
    const double for_shapes = std::max(3.2e4 * count, pruner_ ? 500 * pruner_->cost(root.all) : 0);
    grid.most_cost = std::min(share * 4e6 + for_shapes, share * 6e8);

    // Cells much finer than the shapes gain nothing, and there can only be so many.
    std::vector<double> thicknesses;
    thicknesses.reserve(root.boxes.size());
    for (const Box& box : root.boxes) thicknesses.push_back(std::min({box.size(0), box.size(1), box.size(2)}));
    std::ranges::sort(thicknesses);
    const double most_cells = std::max(std::min(share * 3e4 + 100 * count, share * 3e5), 1000.0);
    const auto cells_at = [&](double size) {
      double volume = 0;
      for (const Box& box : root.boxes) volume += box.grown(2 * size).volume();
      return std::min(volume, root.bounded.grown(size).volume()) / (size * size * size);
    };
    grid.finest_size = std::max(0.2 * thicknesses[thicknesses.size() / 2], grid.region.diagonal() / 4096);
    while (cells_at(grid.finest_size) > most_cells && grid.finest_size < grid.region.diagonal())
      grid.finest_size *= 1.03;
    return grid;
  }

  [[nodiscard]] std::vector<Instruction> instructions(const Selection& list) const {
    return to_instructions(tree_, list, !request_.masked.empty());
  }

  ListPlace write_list(const std::vector<Instruction>& list) {
    const std::size_t unit = listed_.is_indirect ? 1 : 4;
    const auto first = static_cast<int>(data_.size() / unit);
    const Entries& entries = listed_.entries;
    for (const Instruction& instruction : list) {
      const std::size_t row = first_row_[instruction.operand] + (instruction.is_start ? 1 : 0);
      if (listed_.is_indirect) {
        data_.push_back(row_addresses_[row]);
      } else {
        entries.table.append(row, entries.texels(entries.leaf_kinds[row]), data_);
      }
    }
    const ListPlace place = {first, static_cast<int>(data_.size() / unit)};
    if (data_.size() % 4 != 0) data_.resize((data_.size() + 3) / 4 * 4, float{data_.back()});
    return place;
  }

  // Writes everything afresh, and gives the texels that it took. Lists stop being written once they cannot fit.
  double write(const std::vector<Root>& roots, std::size_t start, double most_texels) {
    data_.resize(start);
    const auto texels = [&] { return static_cast<double>(data_.size() - start) / 4; };
    Entries& entries = listed_.entries;
    row_addresses_.clear();
    for (std::size_t row = 0; listed_.is_indirect && row < entries.leaf_kinds.size(); ++row) {
      row_addresses_.push_back(static_cast<float>(data_.size()) / 4);
      entries.table.append(row, entries.texels(entries.leaf_kinds[row]), data_);
    }
    listed_.grids.clear();
    double in_cells = 0;
    double unwritten = 0;
    std::vector<std::vector<Value>> lookups;
    for (const Root& root : roots) {
      std::vector<Instruction> whole = instructions(root.all);
      entries.stack = std::max(entries.stack, stack_depth(tree_, whole));
      const ListPlace everything = write_list(whole);
      std::erase_if(whole, [&](const Instruction& step) {
        return is_optional(tree_, step) && tree_.operands[step.operand].bound.swept().is_bounded();
      });
      const ListPlace outside = root.has_endless_leaf ? write_list(whole) : ListPlace{};
      const auto write_cell_list = [&](const Selection& list) {
        if (!listed_.is_indirect) return texels() > most_texels ? ListPlace{} : write_list(instructions(list));
        const std::vector<Instruction> steps = instructions(list);
        const double size = std::ceil(static_cast<double>(steps.size()) / 4);
        in_cells += size;
        if (in_cells <= most_texels) return write_list(steps);
        unwritten += size;
        return ListPlace{};
      };
      const Grid grid = root.cells ? listed_.grids.emplace_back(root.cells->write(everything, write_cell_list, data_))
                                   : Grid{.cell_size = 1};
      const Bound bound = Bound::fixed(
          values_,
          root.cells ? root.bounded : Box{{{{-far_away, far_away}, {-far_away, far_away}, {-far_away, far_away}}}},
          root.growth);
      const auto pair = [&](ListPlace place) {
        return values_.constant(std::array<double, 2>{1.0 * place.first, 1.0 * place.end});
      };
      lookups.push_back({values_.constant(grid.corner), values_.constant(1 / grid.cell_size),
                         values_.vec3(grid.counts[0], grid.counts[1], grid.counts[2]), values_.constant(grid.address),
                         bound.min, bound.max, bound.growth, pair(everything), pair(outside)});
    }
    listed_.roots.rows.clear();
    const std::vector<Value> read = store_slots(std::move(lookups), listed_.roots);
    listed_.lookup = {read[0], read[1], read[2], read[3], read[7], read[8], Bound::around(read[4], read[5], read[6])};
    return texels() + unwritten;
  }

  const Tree& tree_;
  const ListRequest& request_;
  Fields& fields_;
  Values& values_;
  std::vector<float>& data_;
  std::vector<std::size_t> first_row_;
  std::vector<float> row_addresses_;
  std::optional<Pruner> pruner_;
  Listed listed_;
};

}  // namespace

Listed plan_lists(const Tree& tree, const ListRequest& request, Fields& fields, std::vector<float>& data) {
  return ListPlanner(tree, request, fields, data).run();
}

}  // namespace raygraph
