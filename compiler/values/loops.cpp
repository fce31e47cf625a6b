#include "compiler/values/loops.hpp"

#include <algorithm>
#include <utility>

namespace raygraph {

Loop::Loop(Value loop, const std::set<unsigned>& wanted)
    : count(loop->operands[0]), counter(loop->function->parameters[0]) {
  const std::span<const Value> symbols = std::span(loop->function->parameters).subspan(1);
  const auto changes = [](Value value) { return value.varies_with(uses::loop); };
  std::vector<Value> next;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    if (loop->owner->name_of(symbols[i]) == settled_name) next = {settled = loop->operands[1 + symbols.size() + i]};
  }
  for (bool grew = true; std::exchange(grew, false);) {
    for (unsigned i = 0; i < symbols.size(); ++i) {
      const bool is_read = wanted.contains(i) || std::ranges::count(fixed, symbols[i]) > 0;
      if (!is_read || std::ranges::count(states, i, &State::index) > 0) continue;
      next.push_back(loop->operands[1 + symbols.size() + i]);
      states.push_back({i, symbols[i], loop->operands[1 + i], next.back()});
      grew = true;
    }
    fixed = schedule(next, changes);
  }
  std::erase_if(fixed, changes);
}

}  // namespace raygraph
