#pragma once

#include <algorithm>
#include <span>

#include "compiler/analyse/box.hpp"

namespace raygraph {

/// Reorders two or more bounded items into two groups that lie apart, and gives the size of the first.
/// The split has the least surface area for each item, which is what a ray pays for.
template <typename Item, typename BoxOf>
std::size_t split_apart(std::span<Item> items, BoxOf box_of) {
  const auto sort_along = [&](int axis) {
    std::ranges::stable_sort(items, {}, [&](const Item& item) { return box_of(item).middle(axis); });
  };
  double least_cost = infinity;
  int best_axis = 0;
  std::size_t best_count = items.size() / 2;
  for (int axis = 0; axis < 3; ++axis) {
    sort_along(axis);
    std::vector<double> costs(items.size());
    Box before;
    Box after;
    for (std::size_t count = 1; count < items.size(); ++count) {
      before.include(box_of(items[count - 1]));
      after.include(box_of(items[items.size() - count]));
      costs[count] += before.area() * static_cast<double>(count);
      costs[items.size() - count] += after.area() * static_cast<double>(count);
    }
    // Keeping to the middle half keeps the tree shallow.
    const std::size_t margin = std::max<std::size_t>(items.size() / 4, 1);
    for (std::size_t count = margin; count + margin <= items.size(); ++count) {
      if (costs[count] >= least_cost) continue;
      least_cost = costs[count];
      best_axis = axis;
      best_count = count;
    }
  }
  sort_along(best_axis);
  return best_count;
}

}  // namespace raygraph
