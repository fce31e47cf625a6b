// The parts of a `loop` value.
#pragma once

#include <set>
#include <vector>

#include "compiler/values/values.hpp"

namespace raygraph {

struct Loop {
  /// The state that stands for `settled`.
  static constexpr std::string_view settled_name = "settled";

  struct State {
    unsigned index;  ///< Among all of the loop's.
    Value symbol;
    Value first;
    Value next;
  };

  /// Keeps only the wanted states, and those that they read.
  Loop(Value loop, const std::set<unsigned>& wanted);

  Value count;
  Value counter;
  /// Null, or a test of a round: if it is not 0, further rounds would change nothing that matters.
  Value settled;
  std::vector<State> states;
  std::vector<Value> fixed;  ///< What the rounds read that does not change from one to the next.
};

}  // namespace raygraph
