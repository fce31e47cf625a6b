#include "compiler/check/cells.hpp"

#include <fmt/format.h>

#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

Value limited_cell(const Node& modifier) {
  Values& values = *modifier.cell->owner;
  NodeType ends = *modifier.type;
  std::erase_if(ends.body, [](const Statement& line) { return line.name != "cell_min" && line.name != "cell_max"; });
  const Bindings body = run_body(values, ends, modifier.bindings());
  std::array<Interval, 3> ranges{};
  for (int i = 0; i < 3; ++i) {
    if (const double low = body.at("cell_min").range(i).low; low > -endless) ranges[i].low = low;
    if (const double high = body.at("cell_max").range(i).high; high < endless) ranges[i].high = high;
  }
  return values.symbol(std::string(values.name_of(modifier.cell)), 3, uses::cell, ranges);
}

}  // namespace

void limit_cells(Graph& graph) {
  ValueMap<Value> limited;
  std::vector<Value*> places;
  const auto note = [&](Value& value) {
    if (value && value.varies_with(uses::cell)) places.push_back(&value);
  };
  for (Node& node : graph.nodes) {
    if (node.cell) limited.emplace(node.cell, limited_cell(node));
    note(node.cell);
    note(node.result);
    std::ranges::for_each(node.values, note);
    for (std::vector<Value>& list : node.items) std::ranges::for_each(list, note);
  }
  std::vector<Value> values(places.size());
  std::ranges::transform(places, values.begin(), [](const Value* place) { return *place; });
  values = substitute(std::move(values), std::move(limited));
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = values[i];
}

bool has_cell(const NodeType& type) { return type.role == Role::modifier && type.assigns("cell"); }

Value CellUses::of(Node& modifier, Values& values) {
  if (modifier.cell) return modifier.cell;
  const std::string name = fmt::format("{}_cell{}", to_identifier(modifier.name, "repeat"), modifiers_.size() + 1);
  modifier.cell = values.symbol(name, 3, uses::cell);
  modifiers_.emplace(modifier.cell, &modifier);
  cells_in_[modifier.cell] = {modifier.cell};
  return modifier.cell;
}

const std::vector<Value>& CellUses::cells_in(Value value) {
  std::vector<Value> cells;
  ValueSet seen;
  const auto is_open = [&](Value part) { return part.varies_with(uses::cell) && !cells_in_.contains(part); };
  for (const Value part : schedule({&value, 1}, is_open)) {
    if (const auto known = cells_in_.find(part); known != cells_in_.end())
      std::ranges::copy_if(known->second, std::back_inserter(cells), [&](Value c) { return seen.insert(c).second; });
  }
  return cells_in_[value] = std::move(cells);
}

void CellUses::note(Value value, const Node& node, const std::string& input, std::size_t offset) {
  if (!value.varies_with(uses::cell)) return;
  const std::vector<Value>& cells = cells_in(value);
  // A value counts where it is used.
  if (node.type->role == Role::value) return;
  for (const Value cell : cells) uses_[&node].push_back({cell, &node, input, offset});
}

const std::vector<const CellUses::Use*>& CellUses::open_uses(const Node& node) {
  const StackLevel level;
  if (level.is_last()) return *on_fresh_stack([&] { return &open_uses(node); });
  if (const auto known = open_.find(&node); known != open_.end()) return known->second;
  std::vector<const Use*> open;
  ValueSet seen;
  for (const Use& use : uses_[&node]) {
    if (seen.insert(use.cell).second) open.push_back(&use);
  }
  for (std::size_t i = 0; i < node.links.size(); ++i) {
    const Value provided = node.type->inputs[i].name == "shape" ? node.cell : Value{};
    for (const Node* linked : node.links[i]) {
      for (const Use* use : open_uses(*linked)) {
        if (use->cell != provided && seen.insert(use->cell).second) open.push_back(use);
      }
    }
  }
  return open_[&node] = std::move(open);
}

void CellUses::report_strays(const Node& scene, Reporter& reporter) {
  if (modifiers_.empty()) return;
  for (const Use* use : open_uses(scene)) {
    reporter.add(use->offset, use->node->label(), use->input,
                 fmt::format("the cell of {} is known only inside the shape that it repeats, and this is used outside",
                             quote(modifiers_.at(use->cell)->name)));
  }
}

}  // namespace raygraph
