#pragma once

#include <span>

#include "compiler/values/values.hpp"

namespace raygraph {

struct Limits {
  Value low;
  Value high;
};

/// What a scalar lies between at each point, when some of its calls are known only by their ranges.
Limits limits_without(Value value, std::span<const Value> calls);

}  // namespace raygraph
