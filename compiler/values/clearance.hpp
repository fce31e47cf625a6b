#pragma once

#include "compiler/values/evaluate.hpp"

namespace raygraph {

/// How far `p` can move within `region` before a scalar may rise above 0; not above 0 itself where it already has.
/// Null if there is no telling.
Value clearance(Value value, const Components<Interval>& region);

}  // namespace raygraph
