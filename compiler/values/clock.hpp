// Time that stays smooth for days.
//
// After 24 hours a float moves in steps of 8 ms. So time is also split into whole laps and the seconds into the
// current lap, and a periodic function of `rate * time` drops the whole periods of each lap before they cost digits.
#pragma once

#include "compiler/values/values.hpp"

namespace raygraph {

struct Clock {
  static constexpr double lap_seconds = 256;

  explicit Clock(Values& values);

  /// `phase` less some whole periods, where it is linear in time; else `phase` itself.
  [[nodiscard]] Value wrap(Value phase, Value period) const;

  Value time;
  Value laps;
  Value seconds;
};

}  // namespace raygraph
