// What a value can be, and how fast it can change, as the sample point moves through a box.
//
// The answers are values themselves, so they hold for the present time and parameters, even where a parameter has
// no limits. Their own ranges then hold for all times and parameters.
#pragma once

#include "compiler/values/evaluate.hpp"
#include "compiler/values/values.hpp"

namespace raygraph {

struct Enclosure {
  Value low;
  Value high;
  Value slope;         ///< A scalar: the most change for each unit of distance, jumps aside.
  bool jumps = false;  ///< Whether the value may be discontinuous.
};

/// Encloses `value` as `variable` moves through `region`. The other point symbol may be anywhere, but stands still.
/// The slope is proved, except that those of several noises add as independent chances do.
Enclosure enclose(Value value, Value variable, const Components<Interval>& region);

inline Enclosure enclose_everywhere(Value value) { return enclose(value, value->owner->point(), {}); }
inline Value highest(Value value) { return enclose_everywhere(value).high; }
inline Value lowest(Value value) { return enclose_everywhere(value).low; }

/// The steepest slope seen between nearby sample points of a bounded region. For values with no provable slope.
/// `symbols` has the values to assume for time and parameters.
double sample_slope(Value value, Value variable, const Components<Interval>& region,
                    ValueMap<Components<Interval>> symbols);

}  // namespace raygraph
