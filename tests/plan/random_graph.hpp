#pragma once

#include <string>
#include <vector>

#include "raygraph/device.hpp"

namespace raygraph::test {

struct RandomGraph {
  std::string text;
  /// Times and parameter values to try: the defaults, and each parameter at its limits.
  std::vector<Inputs> moments;
};

/// The same seed gives the same graph everywhere. Seeds take turns at the layouts that lead to each kind of plan.
RandomGraph random_graph(unsigned seed);

constexpr unsigned layout_count = 16;

}  // namespace raygraph::test
