#pragma once

#include <functional>
#include <vector>

#include "compiler/values/values.hpp"

namespace raygraph {

/// Fits expressions to a pattern that folding has not simplified as far: `p` fits `p - slot` with a slot of 0.
class Matcher {
 public:
  explicit Matcher(std::function<bool(Value)> is_slot) : is_slot_(std::move(is_slot)) {}

  /// Whether some slots make `pattern` equal to `value`, given all earlier matches.
  bool match(Value pattern, Value value);
  /// What a matched pattern's operand, which is a slot, has to be.
  [[nodiscard]] Value slot(Value pattern, std::size_t operand) const { return matches_.at(pattern).operands[operand]; }

 private:
  struct Match {
    Value value;
    std::vector<Value> operands;
  };

  bool match_operands(Value pattern, Value value, std::vector<Value> operands);

  std::function<bool(Value)> is_slot_;
  ValueMap<Match> matches_;
  std::vector<Value> history_;
  int attempts_ = 0;
};

}  // namespace raygraph
