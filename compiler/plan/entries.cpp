#include "compiler/plan/entries.hpp"

#include <fmt/format.h>

#include "compiler/plan/like_functions.hpp"

namespace raygraph {

Entries::Entries(const Tree& tree, std::vector<Row> rows, Slots slots, bool with_material, Fields& fields) {
  const Value p = fields.query().p;
  Values& values = *p->owner;
  const Sample total = variables(values, "total", with_material);
  const Sample next = variables(values, "next", with_material);
  std::map<std::pair<const Shape*, double>, Sample> known_joins;
  std::vector<Sample> leaf_rows;
  std::vector<Sample> join_rows;
  for (Row& row : rows) {
    const Tree::Operand& operand = tree.operands[row.instruction.operand];
    Sample& joined = known_joins[{operand.joiner, operand.joiner_scale.number()}];
    if (joined.empty()) joined = fields.join(*operand.joiner, total, next, p, operand.joiner_scale);
    leaf_rows.push_back(std::move(row.leaf));
    join_rows.push_back(row.instruction.is_start ? Sample{} : joined);
    has_starts = has_starts || row.instruction.is_start;
    has_ends = has_ends || !operand.is_leaf;
  }

  merge_like_functions(leaf_rows);
  const Kinds sorted_leaves(std::move(leaf_rows), slots);
  const Kinds sorted_joins(std::move(join_rows), slots);
  std::vector<std::vector<Value>> headers;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    leaf_kinds.push_back(sorted_leaves.kind_of(row));
    headers.push_back({values.constant(static_cast<double>(leaf_kinds.back())),
                       values.constant(static_cast<double>(sorted_joins.kind_of(row))),
                       values.constant(rows[row].order)});
  }
  const std::vector<Value> header = store_slots(std::move(headers), table);
  leaf = header[0];
  join = header[1];
  order = header[2];
  joins = sorted_joins.store(table);
  header_end = table.longest_row();
  leaves = sorted_leaves.store(table);
}

Sample Entries::variables(Values& values, const std::string& name, bool with_material) {
  Sample sample = {values.symbol(name, 1, uses::point)};
  for (const SurfaceField& field :
       std::span(values.surface_fields).subspan(1, with_material ? values.surface_fields.size() - 1 : 0)) {
    sample.push_back(values.symbol(fmt::format("{}_{}", name, field.name), field.width, uses::point));
  }
  return sample;
}

int Entries::texels(std::size_t leaf_kind) const {
  return std::max(Table::texels_for(leaf_kind < leaves.size() ? leaves[leaf_kind].slots_end : header_end), 1);
}

int stack_depth(const Tree& tree, const std::vector<Instruction>& instructions) {
  // Counted from the end, since the start that begins the whole list puts nothing aside that is wanted back.
  int depth = 0;
  int deepest = 0;
  for (std::size_t i = instructions.size(); i-- > 0;) {
    const Instruction& step = instructions[i];
    depth += !tree.operands[step.operand].is_leaf ? 1 : step.is_start && depth > 0 ? -1 : 0;
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

bool is_optional(const Tree& tree, const Instruction& instruction) {
  const Tree::Operand& operand = tree.operands[instruction.operand];
  return operand.is_leaf && !instruction.is_start && operand.mode() != Mode::intersect && !operand.leaves_material;
}

}  // namespace raygraph
