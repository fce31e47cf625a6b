#include "compiler/plan/kinds.hpp"

#include <map>

#include "compiler/plan/match.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

bool is_free_to_read(Value value) {
  return value.is_constant() || (value->op == Op::swizzle ? value->operands[0] : value)->op == Op::symbol;
}

bool is_stored(const std::vector<Value>& column) {
  return !is_free_to_read(column.front()) || std::ranges::count(column, column.front()) != std::ssize(column);
}

bool is_negation(const std::vector<Value>& a, const std::vector<Value>& b) {
  return std::ranges::equal(a, b, [](Value x, Value y) { return x.is_constant() && y.is(-x.number()); });
}

}  // namespace

std::size_t Table::longest_row() const {
  std::size_t longest = 0;
  for (const std::vector<Value>& row : rows) longest = std::max(longest, row.size());
  return longest;
}

void Table::append(std::size_t row, int texel_count, std::vector<float>& data) const {
  const std::size_t end = data.size() + 4 * static_cast<std::size_t>(texel_count);
  for (const Value scalar : rows[row]) data.push_back(static_cast<float>(scalar.number()));
  data.resize(end);
}

void Table::store(std::vector<float>& data) {
  const int length = texels();
  if (length > 0) address = static_cast<int>(data.size() / 4);
  for (std::size_t row = 0; row < rows.size(); ++row) append(row, length, data);
}

Value Table::texel(Values& values, int index) const {
  return values.symbol(prefix + std::to_string(index), 4, uses::input);
}

std::vector<Value> pack_texels(std::vector<Value> scalars, std::size_t count, Values& values) {
  scalars.resize(4 * count, values.constant(0));
  std::vector<Value> texels;
  for (auto first = scalars.begin(); first != scalars.end(); first += 4)
    texels.push_back(values.make(Op::construct, {first, first + 4}));
  return texels;
}

bool Kinds::is_slot(Value value) const {
  if (slots_ == Slots::constants) return value.is_constant();
  return value.width() > 0 && !value.varies_with(uses::place | uses::input);
}

// The row's operations in a fixed order, without its slots.
std::vector<Value> Kinds::pattern(std::size_t row) const {
  std::vector<Value> order = schedule(rows_[row], [&](Value value) { return !is_slot(value); });
  std::erase_if(order, [&](Value value) { return is_slot(value); });
  return order;
}

Kinds::Kinds(std::vector<std::vector<Value>> rows, Slots slots, bool shares_only_where_it_pays)
    : rows_(std::move(rows)), slots_(slots), uses_(rows_.size()), kinds_(rows_.size()) {
  std::map<std::vector<std::size_t>, std::size_t> by_signature;
  std::map<const Function*, std::size_t> function_numbers;
  std::vector<std::vector<std::size_t>> alike;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    if (rows_[row].empty()) continue;
    std::vector<std::size_t> signature;
    ValueMap<std::size_t> places;
    const auto use = [&](Value value) {
      if (is_slot(value)) uses_[row].push_back(value);
      signature.push_back(is_slot(value) ? value.width() : 5 + places.at(value));
    };
    for (const Value value : pattern(row)) {
      const std::size_t function = function_numbers.emplace(value->function, function_numbers.size()).first->second;
      signature.insert(signature.end(), {static_cast<std::size_t>(value->op), static_cast<std::size_t>(value.width()),
                                         value->detail, function, value->operands.size()});
      std::ranges::for_each(value->operands, use);
      places.emplace(value, places.size());
    }
    std::ranges::for_each(rows_[row], use);
    const auto [found, is_new] = by_signature.emplace(std::move(signature), alike.size());
    if (is_new) alike.emplace_back();
    alike[found->second].push_back(row);
  }

  absorb_rare(alike);
  for (std::vector<std::size_t>& members : alike) {
    const auto stored = [&] { return static_cast<std::size_t>(std::ranges::count_if(columns(members), is_stored)); };
    const bool is_shared = !shares_only_where_it_pays || (members.size() >= fewest_sharing && stored() <= most_slots);
    for (const std::size_t row : members) {
      if (!is_shared) refit(row, row);
      if (!is_shared || row == members.front()) members_.emplace_back();
      members_.back().push_back(row);
      kinds_[row] = members_.size() - 1;
    }
  }
}

bool Kinds::refit(std::size_t row, std::size_t example) {
  Matcher matcher([&](Value value) { return is_slot(value); });
  const auto fits = [&](Value a, Value b) { return matcher.match(a, b); };
  if (row != example && !std::ranges::equal(rows_[example], rows_[row], fits)) return false;
  uses_[row].clear();
  for (const Value value : pattern(example)) {
    for (std::size_t i = 0; i < value->operands.size(); ++i) {
      if (is_slot(value->operands[i]))
        uses_[row].push_back(row != example ? matcher.slot(value, i) : value->operands[i]);
    }
  }
  for (std::size_t i = 0; i < rows_[row].size(); ++i) {
    if (is_slot(rows_[example][i])) uses_[row].push_back(rows_[row][i]);
  }
  return true;
}

// A position that happens to be 0, or a factor of 1, should not cost a branch for every row.
void Kinds::absorb_rare(std::vector<std::vector<std::size_t>>& alike) {
  constexpr std::size_t most_tried = 12;
  std::ranges::stable_sort(alike, std::greater{}, &std::vector<std::size_t>::size);
  for (std::size_t rare = 1; rare < alike.size(); ++rare) {
    for (std::size_t common = 0; common < std::min(rare, most_tried); ++common) {
      if (alike[common].size() < 2 * alike[rare].size() || alike[common].empty()) continue;
      std::erase_if(alike[rare], [&](std::size_t row) {
        const bool fits = refit(row, alike[common].front());
        if (fits) alike[common].push_back(row);
        return fits;
      });
    }
  }
  std::erase(alike, std::vector<std::size_t>{});
}

std::vector<std::vector<Value>> Kinds::columns(const std::vector<std::size_t>& members) const {
  std::vector<std::vector<Value>> all;
  for (std::size_t use = 0; use < uses_[members.front()].size(); ++use) {
    for (int i = 0; i < uses_[members.front()][use].width(); ++i) {
      std::vector<Value>& column = all.emplace_back();
      for (const std::size_t row : members) column.push_back(uses_[row][use][i]);
    }
  }
  return all;
}

Kind Kinds::store(const std::vector<std::size_t>& members, std::size_t first_slot, Table& table) const {
  const std::size_t example = members.front();
  Values& values = *rows_[example].front()->owner;
  const std::vector<std::vector<Value>> all = columns(members);
  if (members.size() == 1 && static_cast<std::size_t>(std::ranges::count_if(all, is_stored)) > most_slots) {
    return {rows_[example], members, first_slot};
  }

  std::vector<const std::vector<Value>*> stored;
  const auto read = [&](const std::vector<Value>& column) {
    if (!is_stored(column)) return column.front();
    const auto twin =
        std::ranges::find_if(stored, [&](auto* other) { return *other == column || is_negation(*other, column); });
    const std::size_t slot = first_slot + (twin - stored.begin());
    const bool is_negated = twin != stored.end() && **twin != column;
    if (twin == stored.end()) stored.push_back(&column);
    const Value scalar = table.texel(values, static_cast<int>(slot / 4))[static_cast<int>(slot % 4)];
    return is_negated ? -scalar : scalar;
  };
  auto next_column = all.begin();
  ValueMap<Value> rebuilt;
  const auto replace = [&](std::vector<Value> uses) {
    for (Value& use : uses) {
      std::vector<Value> scalars;
      for (int i = 0; is_slot(use) && i < use.width(); ++i) scalars.push_back(read(*next_column++));
      use = scalars.empty() ? rebuilt.at(use) : values.make(Op::construct, std::move(scalars));
    }
    return uses;
  };
  for (const Value value : pattern(example)) rebuilt.emplace(value, values.rebuild(value, replace(value->operands)));
  Kind kind = {replace(rows_[example]), members, first_slot + stored.size()};

  for (std::size_t member = 0; member < members.size(); ++member) {
    std::vector<Value>& row = table.rows[members[member]];
    row.resize(first_slot, values.constant(0));
    for (const std::vector<Value>* column : stored) row.push_back((*column)[member]);
  }
  return kind;
}

std::vector<Kind> Kinds::store(Table& table) const {
  table.rows.resize(rows_.size());
  const std::size_t first_slot = table.longest_row();
  std::vector<Kind> kinds;
  kinds.reserve(members_.size());
  for (const std::vector<std::size_t>& members : members_) kinds.push_back(store(members, first_slot, table));
  return kinds;
}

std::vector<Value> store_slots(std::vector<std::vector<Value>> rows, Table& table) {
  return Kinds(std::move(rows), Slots::uniform).store(table).front().values;
}

}  // namespace raygraph
