#include "compiler/plan/like_functions.hpp"

#include <map>

#include "compiler/plan/kinds.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

using Functions = std::vector<const Function*>;

// A long row is slow to fetch, but less so than much code is to compile and to run.
bool is_worth_merging(const Kind& kind) {
  return kind.members.size() >= Kinds::fewest_sharing &&
         kind.slots_end <= Kinds::most_slots * (kind.members.size() < 8 ? 1 : 6);
}

bool take_and_give_alike(const Function& a, const Function& b) {
  return a.parameters == b.parameters && a.results.size() == b.results.size() && a.exits.size() == b.exits.size();
}

class Merger {
 public:
  void run(std::vector<std::vector<Value>>& rows) {
    for (const std::vector<Value>& row : rows) gather(row);
    for (std::size_t done = 0; done < found_.size();) gather(found_[done++]->roots());  // The list grows meanwhile.
    // Callees first, so that their callers come out alike.
    std::map<int, std::vector<Functions>> by_height;
    for (const Function* function : found_) {
      std::vector<Functions>& sets = by_height[function->height];
      const auto alike =
          std::ranges::find_if(sets, [&](const Functions& set) { return take_and_give_alike(*set[0], *function); });
      (alike != sets.end() ? *alike : sets.emplace_back()).push_back(function);
    }
    for (const auto& [height, sets] : by_height) {
      for (const Functions& set : sets) merge(set);
    }
    for (std::vector<Value>& row : rows) row = redirected(std::move(row));
  }

 private:
  struct Replacement {
    const Function* function;
    std::vector<Value> numbers;
  };

  void gather(std::span<const Value> roots) {
    for (const Value value : schedule(roots)) {
      if (value->op == Op::call && value->function->height > 0 && seen_.insert(value->function).second)
        found_.push_back(value->function);
    }
  }

  std::vector<Value> redirected(std::vector<Value> roots) const {
    if (replacements_.empty()) return roots;
    ValueMap<Value> made;
    ValueMap<std::vector<Value>> results;
    for (const Value value : schedule(roots)) {
      Values& values = *value->owner;
      const auto tuple = value->op == Op::field ? results.find(value->operands[0]) : results.end();
      if (tuple != results.end()) {
        made[value] = values.name(tuple->second[value->detail], values.name_of(value));
        continue;
      }
      std::vector<Value> operands = value->operands;
      for (Value& operand : operands) operand = made.at(operand);
      if (const auto found = replacements_.find(value->function); found != replacements_.end()) {
        const auto& [function, numbers] = found->second;
        operands.insert(operands.end(), numbers.begin(), numbers.end());
        results[value] = values.call(*function, std::move(operands));
        made[value] = values.name(results[value].front(), values.name_of(value));
      } else {
        made[value] = values.rebuild(value, std::move(operands));
      }
    }
    for (Value& root : roots) root = made.at(root);
    return roots;
  }

  static const Function& with_body(Function function, std::span<const Value> roots) {
    auto next = roots.begin();
    for (Value& result : function.results) result = *next++;
    for (EarlyExit& exit : function.exits) exit = {*next++, *next++};
    return roots.front()->owner->add_function(std::move(function));
  }

  void merge(const Functions& set) {
    std::vector<std::vector<Value>> bodies;
    for (const Function* function : set) {
      const std::vector<Value>& body = bodies.emplace_back(redirected(function->roots()));
      if (body != function->roots()) replacements_[function] = {&with_body(*function, body)};
    }
    if (set.size() < Kinds::fewest_sharing) return;

    Values& values = *bodies[0][0]->owner;
    // Callers have the constant fields of a surface already.
    for (std::vector<Value>& body : bodies) {
      for (Value& field : std::span(body).subspan(1, set[0]->results.size() - 1)) {
        if (field.is_constant()) field = widen(values.constant(0), field.width());
      }
    }
    Table table = {.prefix = "own"};
    for (const Kind& kind : Kinds(std::move(bodies), Slots::constants).store(table)) {
      if (!is_worth_merging(kind)) continue;
      const int texels = Table::texels_for(kind.slots_end);
      Function general = *set[kind.members.front()];
      for (int i = 0; i < texels; ++i) general.parameters.push_back(table.texel(values, i));
      const Function& merged = with_body(std::move(general), kind.values);
      for (const std::size_t member : kind.members)
        replacements_[set[member]] = {&merged, pack_texels(table.rows[member], texels, values)};
    }
  }

  Functions found_;
  std::unordered_set<const Function*> seen_;
  std::unordered_map<const Function*, Replacement> replacements_;
};

}  // namespace

void merge_like_functions(std::vector<std::vector<Value>>& rows) { Merger().run(rows); }

}  // namespace raygraph
