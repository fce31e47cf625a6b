#include "compiler/plan/cluster.hpp"

#include <fmt/format.h>

#include <numeric>

#include "compiler/plan/knob.hpp"

namespace raygraph {
namespace {

/// All data files stay under 16 MB.
constexpr double texel_budget = 960000;
/// So few still leaves are cheaper in the mask than in a grid of their own.
constexpr std::size_t fewest_in_grid = 16;

bool moves(const Tree::Operand& operand) {
  if (!operand.is_leaf || operand.bound.is_constant()) return false;
  const Box swept = operand.bound.swept();
  const double radius = operand.bound.radius.range().low;
  // Its sweep is several times its size, and that size is known at run time.
  return radius < endless && !operand.bound.centre.is_constant() ? swept.diagonal() > 6 * radius
                                                                 : radius < endless && !swept.is_bounded();
}

// Whether leaving an instruction out is the same as its leaf being far away.
bool is_optional(const Tree& tree, const Instruction& instruction) {
  const Tree::Operand& operand = tree.operands[instruction.operand];
  return operand.is_leaf && !instruction.is_start && operand.mode() != Mode::intersect;
}

void append_row(const std::vector<Value>& row, int texels, std::vector<float>& data) {
  const std::size_t end = data.size() + 4 * static_cast<std::size_t>(texels);
  for (const Value scalar : row) data.push_back(static_cast<float>(scalar.number()));
  data.resize(end);
}

class ClusterPlanner {
 public:
  ClusterPlanner(const Shape& shape, const Tree& tree, const ClusterRequest& request, Fields& fields,
                 std::vector<float>& data)
      : tree_(tree),
        request_(request),
        fields_(fields),
        values_(*shape.reach->owner),
        data_(data),
        samples_(tree.operands.size()) {
    cluster_ = {.shape = &shape, .name = request.name, .leaves = tree.leaves};
  }

  Cluster run() {
    sample_leaves();
    cluster_.slack = slack_;
    Selection listed;
    Selection masked;
    divide(listed, masked);
    is_interleaved_ = !listed.empty() && !masked.empty();
    if (!masked.empty()) plan_mask(masked);
    if (!listed.empty()) plan_lists(listed, masked);
    declare_functions();
    return std::move(cluster_);
  }

 private:
  [[nodiscard]] bool unrolls_mask(std::size_t rows) const {
    return rows <= knob("UNROLL", 64) || !request_.has_texture;
  }

  void sample_leaves() {
    Query query = fields_.query(cluster_.shape->has_material);
    for (std::size_t index = 0; index < samples_.size(); ++index) {
      const Tree::Operand& operand = tree_.operands[index];
      slack_ = index == 0 ? operand.slack : affordable_limit(max(slack_, operand.slack));
      if (!operand.is_leaf) continue;
      const Query own = {query.p, query.reach + operand.slack, query.wants_material};
      Sample& sample = samples_[index] = fields_.sample(operand.placed, own, Fields::absent_in(*operand.joiner));
      if (cluster_.only_material.empty()) cluster_.only_material = sample;
      has_materials_ =
          has_materials_ || !std::equal(sample.begin() + 1, sample.end(), cluster_.only_material.begin() + 1);
      // The leaf's own distance, without the work of finding its material.
      if (query.wants_material)
        sample[0] = fields_.sample(operand.placed, {own.p, own.reach}, Fields::absent_in(*operand.joiner))[0];
    }
    for (Sample& sample : samples_)
      sample.resize(has_materials_ ? sample.size() : std::min<std::size_t>(sample.size(), 1));
  }

  void divide(Selection& listed, Selection& masked) {
    const bool may_mask = request_.prunes && request_.has_ray;
    for (std::uint32_t index = 0; index < tree_.operands.size(); ++index) {
      const Tree::Operand& operand = tree_.operands[index];
      (may_mask && operand.is_outermost && operand.mode() == Mode::unite && moves(operand) ? masked : listed)
          .push_back(index);
    }
    const auto listed_movers =
        std::ranges::count_if(listed, [&](std::uint32_t index) { return moves(tree_.operands[index]); });
    const bool grid_pays = request_.has_texture && slack_.range().is_bounded() && listed.size() >= fewest_in_grid &&
                           4 * listed_movers < std::ssize(listed) && knob("MASK", 0) == 0;
    if (request_.prunes && !slack_.range().is_bounded())
      cluster_.remarks.emplace_back("a blend has no upper limit, so nothing can be pruned ahead");
    if (may_mask && !grid_pays) {
      listed.clear();
      masked.resize(tree_.operands.size());
      std::iota(masked.begin(), masked.end(), 0);
    } else if (request_.prunes && listed_movers > 0) {
      cluster_.remarks.push_back(fmt::format(
          "{} moving shapes are in every cell that they can reach; only operands of an outermost union are masked",
          listed_movers));
    }
  }

  Entries plan_entries(const std::vector<Instruction>& rows, const Selection& masked,
                       const std::vector<Masked::Ball>& balls) {
    const Value p = values_.point();
    const Sample total = Cluster::variables(values_, "total", has_materials_);
    const Sample next = Cluster::variables(values_, "next", has_materials_);
    std::map<std::pair<const Shape*, double>, Sample> known_joins;
    std::vector<Sample> leaf_rows;
    std::vector<Sample> join_rows;
    Entries entries = {.table = {.prefix = "row"}};
    for (const Instruction& row : rows) {
      const Tree::Operand& operand = tree_.operands[row.operand];
      Sample& leaf = leaf_rows.emplace_back(samples_[row.operand]);
      if (!balls.empty() && operand.is_leaf && !unrolls_mask(rows.size())) {
        const Masked::Ball& ball = balls[leaf_rows.size() - 1];
        leaf.insert(leaf.end(), {ball.centre ? ball.centre : values_.vec3(0, 0, 0),
                                 ball.centre ? ball.radius : values_.constant(0)});
      }
      Sample& join = known_joins[{operand.joiner, operand.joiner_scale.number()}];
      if (join.empty()) join = fields_.join(*operand.joiner, total, next, p, operand.joiner_scale);
      join_rows.push_back(row.is_start ? Sample{} : join);
      entries.has_starts = entries.has_starts || row.is_start;
      entries.has_ends = entries.has_ends || !operand.is_leaf;
    }
    const bool is_code = !balls.empty() && (!request_.has_texture || rows.size() <= knob("SWITCH", 0));
    const Slots slots = is_code ? Slots::uniform : Slots::constants;
    const Kinds leaves(std::move(leaf_rows), slots);
    const Kinds joins(std::move(join_rows), slots);
    std::vector<std::vector<Value>> headers;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto order = std::ranges::lower_bound(masked, rows[row].operand) - masked.begin();
      headers.push_back({values_.constant(static_cast<double>(leaves.kind_of(row))),
                         values_.constant(static_cast<double>(joins.kind_of(row))),
                         values_.constant(static_cast<double>(order))});
    }
    const std::vector<Value> header = store_slots(std::move(headers), entries.table);
    entries.leaf = header[0];
    entries.join = header[1];
    entries.order = header[2];
    entries.joins = joins.store(entries.table);
    entries.header_end = entries.table.longest_row();
    entries.leaves = leaves.store(entries.table);
    if (!balls.empty() && !is_code) {
      entries.table.address = static_cast<int>(data_.size() / 4);
      const int texels = entries.table.texels();
      for (const std::vector<Value>& row : entries.table.rows) append_row(row, texels, data_);
    }
    row_kinds_.clear();
    for (std::size_t row = 0; row < rows.size(); ++row) row_kinds_.push_back(leaves.kind_of(row));
    return entries;
  }

  void note_stack(const std::vector<Instruction>& instructions) {
    // The start that begins the whole list puts nothing aside that is ever wanted back.
    int depth = 0;
    for (auto step = instructions.rbegin(); step != instructions.rend(); ++step) {
      depth += !tree_.operands[step->operand].is_leaf ? 1 : step->is_start && depth > 0 ? -1 : 0;
      cluster_.stack = std::max(cluster_.stack, depth);
    }
  }

  void plan_mask(const Selection& selection) {
    const std::vector<Instruction> rows = to_instructions(tree_, selection, is_interleaved_);
    note_stack(rows);
    Masked masked = {.slack = slack_, .growth = values_.constant(1)};
    for (const Instruction& row : rows) {
      const Tree::Operand& operand = tree_.operands[row.operand];
      Masked::Ball& ball = masked.balls.emplace_back();
      if (!is_optional(tree_, row) || operand.bound.radius.range().low >= endless) continue;
      ball = {operand.bound.centre, affordable_limit(operand.bound.radius)};
      masked.growth = min(masked.growth, operand.bound.growth);
    }
    masked.is_unrolled = unrolls_mask(rows.size());
    masked.entries = plan_entries(rows, {}, masked.balls);
    const Entries& entries = masked.entries;
    if (!is_interleaved_ && rows.size() <= Masked::short_bits && entries.leaf.is(0) && entries.join.is(0) &&
        !entries.has_starts)
      masked.cache = plan_cache(entries);
    cluster_.masked = std::move(masked);
  }

  Masked::Cache plan_cache(const Entries& entries) {
    constexpr int most_registers = 32;
    constexpr std::size_t most_scalars = 8;
    const Value next = Cluster::variables(values_, "next", false)[0];
    const Value total = substitute(entries.joins[0].values[0], {{next, entries.leaves[0].values[0]}});
    const auto is_in_march = [](Value value) { return value.varies_with(uses::place | uses::data); };
    Masked::Cache cache;
    std::vector<Value> scalars;
    ValueMap<Value> kept;
    for (const Value part : schedule({&total, 1}, is_in_march)) {
      if (is_in_march(part) || !part.varies_with(uses::input)) continue;
      std::vector<Value> components;
      for (int i = 0; i < part.width(); ++i) {
        if (scalars.size() % 4 == 0)
          cache.symbols.push_back(values_.symbol(fmt::format("kept{}", scalars.size() / 4), 4, uses::input));
        components.push_back(cache.symbols.back()[static_cast<int>(scalars.size() % 4)]);
        scalars.push_back(part[i]);
      }
      kept[part] = values_.make(Op::construct, std::move(components));
    }
    if (scalars.empty() || scalars.size() > most_scalars) return {};
    cache.texels = pack_texels(std::move(scalars), cache.symbols.size(), values_);
    cache.rows = static_cast<int>(knob("CACHE", most_registers)) / 4 / static_cast<int>(cache.texels.size());
    cache.total = substitute(total, std::move(kept));
    return cache;
  }

  void plan_lists(const Selection& selection, const Selection& masked) {
    // In a pruned list, any leaf but an outermost union's may find itself first.
    std::vector<Instruction> rows;
    std::vector<std::size_t> first_row(tree_.operands.size());
    for (const std::uint32_t index : selection) {
      const Tree::Operand& operand = tree_.operands[index];
      first_row[index] = rows.size();
      rows.push_back({index, false});
      if (operand.is_leaf && !(operand.is_outermost && operand.mode() == Mode::unite)) rows.push_back({index, true});
    }
    Listed listed = {.entries = plan_entries(rows, masked, {})};
    const auto write = [&](const std::vector<Instruction>& instructions, std::vector<float>& data) {
      const auto first = static_cast<int>(data.size() / 4);
      for (const Instruction& instruction : instructions) {
        const std::size_t row = first_row[instruction.operand] + (instruction.is_start ? 1 : 0);
        append_row(listed.entries.table.rows[row], listed.entries.texels(row_kinds_[row]), data);
      }
      return ListPlace{first, static_cast<int>(data.size() / 4)};
    };
    std::vector<Instruction> whole = to_instructions(tree_, selection, is_interleaved_);
    note_stack(whole);
    listed.whole = write(whole, data_);

    std::vector<Box> boxes;
    double growth = 1;
    for (const std::uint32_t index : selection) {
      const Tree::Operand& operand = tree_.operands[index];
      if (!operand.is_leaf || !operand.bound.swept().is_bounded()) continue;
      boxes.push_back(operand.bound.swept());
      growth = std::min(growth, operand.bound.growth.range().low);
    }
    if (request_.prunes && slack_.range().is_bounded() && growth > 0 && boxes.size() > 1) {
      GridRequest grid = {.all = selection, .whole_list = listed.whole};
      grid.write_list = [&](const Selection& list, std::vector<float>& data) {
        write(to_instructions(tree_, list, is_interleaved_), data);
      };
      plan_grid(grid, boxes, growth, listed);
      if (boxes.size() < static_cast<std::size_t>(std::ranges::count_if(
                             selection, [&](auto index) { return tree_.operands[index].is_leaf; }))) {
        std::erase_if(whole, [&](const Instruction& step) {
          return is_optional(tree_, step) && tree_.operands[step.operand].bound.swept().is_bounded();
        });
        listed.outside = write(whole, data_);
      }
    }
    cluster_.listed = std::move(listed);
  }

  void plan_grid(GridRequest& grid, const std::vector<Box>& boxes, double growth, Listed& listed) {
    Box all;
    std::vector<double> thicknesses;
    for (const Box& box : boxes) {
      all.include(box);
      thicknesses.push_back(std::min({box.size(0), box.size(1), box.size(2)}));
    }
    std::ranges::sort(thicknesses);
    const double slack = slack_.range().high;
    const auto count = static_cast<double>(boxes.size());
    grid.reach = std::min(request_.reach, 2 * all.diagonal()) + (is_interleaved_ ? slack : 0);
    grid.region = all.grown(
        std::min((std::max(grid.reach, 0.05 * all.diagonal()) + slack) * 1.05 / growth, 3 * all.diagonal() + slack) +
        1e-9);
    grid.most_cost = knob("COST", 1) * std::min(request_.share * 4e6 + 2.4e4 * count, request_.share * 4e8);
    grid.most_texels = static_cast<std::size_t>(
        std::max(request_.share * texel_budget - (listed.whole.end - listed.whole.first), 8 * count));

    // Cells much finer than the shapes gain nothing, and there can only be so many.
    const double most_cells = knob("CELLS", 1) * std::min(request_.share * 2e4 + 100 * count, request_.share * 2.6e5);
    const auto cells_at = [&](double size) {
      double volume = 0;
      for (const Box& box : boxes) volume += box.grown(2 * size).volume();
      return std::min(volume, all.grown(size).volume()) / (size * size * size);
    };
    grid.finest_size = std::max(knob("FINE", 0.2) * thicknesses[thicknesses.size() / 2], grid.region.diagonal() / 4096);
    while (cells_at(grid.finest_size) > std::max(most_cells, 1000.0) && grid.finest_size < grid.region.diagonal())
      grid.finest_size *= 1.03;

    std::vector<Value> distances(tree_.operands.size());
    for (const std::uint32_t index : grid.all)
      distances[index] = samples_[index].empty() ? Value{} : samples_[index][0];
    listed.grid = bake_grid(Pruner(tree_, distances, fields_), grid, data_);
    listed.bounded_leaves = Bound::fixed(values_, all, growth);
    listed.outside_slack = slack;
  }

  void declare_functions() {
    Uses all = uses::point | (cluster_.listed || cluster_.masked->entries.table.address ? uses::data : 0);
    for (std::size_t index = 0; index < samples_.size(); ++index) {
      for (const Value value : samples_[index]) all |= value->uses;
      for (const auto& [name, input] : tree_.operands[index].joiner->node->bindings()) all |= input->uses;
    }
    const Query query = fields_.query();
    Function function = {
        .name = cluster_.name + "_distance", .parameters = {query.p, query.reach}, .is_external = true};
    if (cluster_.masked) function.parameters.push_back(values_.symbol("mask", 1, uses::point));
    for (const SurfaceField& field : surface_fields) {
      function.results.push_back(values_.symbol(std::string(field.name), field.width, all));
      if (function.results.size() == 1) cluster_.distance = &values_.add_function(function);
    }
    function.name = cluster_.name + "_surface";
    if (has_materials_) cluster_.surface = &values_.add_function(function);
  }

  const Tree& tree_;
  const ClusterRequest& request_;
  Fields& fields_;
  Values& values_;
  std::vector<float>& data_;
  std::vector<Sample> samples_;
  std::vector<std::size_t> row_kinds_;
  Value slack_;
  bool has_materials_ = false;
  bool is_interleaved_ = false;
  Cluster cluster_;
};

}  // namespace

Sample Cluster::variables(Values& values, const std::string& name, bool with_material) {
  Sample sample = {values.symbol(name, 1, uses::point)};
  for (const SurfaceField& field :
       std::span(surface_fields).subspan(1, with_material ? surface_fields.size() - 1 : 0)) {
    sample.push_back(values.symbol(fmt::format("{}_{}", name, field.name), field.width, uses::point));
  }
  return sample;
}

Sample Cluster::call(const Query& query) const {
  Values& values = *query.p->owner;
  std::vector<Value> arguments = distance->parameters;
  arguments[0] = query.p;
  arguments[1] = query.reach;
  if (query.wants_material && surface != nullptr) return values.call(*surface, std::move(arguments));
  Sample sample = query.wants_material ? substitute(only_material, {{values.point(), query.p}}) : Sample(1);
  sample[0] = values.call(*distance, std::move(arguments))[0];
  return sample;
}

bool mostly_moves(const Tree& tree) { return 4 * std::ranges::count_if(tree.operands, moves) >= tree.leaves; }

Cluster plan_cluster(const Shape& shape, const Tree& tree, const ClusterRequest& request, Fields& fields,
                     std::vector<float>& data) {
  return ClusterPlanner(shape, tree, request, fields, data).run();
}

}  // namespace raygraph
