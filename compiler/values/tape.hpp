// A value compiled to give its range at 64 places at once, for baking.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "compiler/values/values.hpp"

// For a function that loops over lanes: a copy for wider registers, chosen when the program starts. Results are the
// same.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && defined(__OPTIMIZE__)
#define RAYGRAPH_WIDE_LANES __attribute__((target_clones("avx2", "default"), flatten))
#else
#define RAYGRAPH_WIDE_LANES
#endif

namespace raygraph {

constexpr int lane_count = 64;
using Lanes = std::array<float, lane_count>;

class Tape {
 public:
  struct Range {
    const Lanes* low;
    const Lanes* high;
  };

  /// Compiles a scalar of the symbols `inputs`. Time, parameters and other symbols take their whole ranges.
  /// With `takes_ranges`, each component of an input is a low and a high lane instead of one.
  Tape(Value value, std::span<const Value> inputs, bool takes_ranges = false);

  /// The result lies in `scratch`, or is one of the inputs.
  Range run(std::span<const Lanes* const> inputs, std::vector<Lanes>& scratch) const;

  [[nodiscard]] std::size_t size() const { return steps_.size(); }

 private:
  /// Registers are numbered: the inputs, then one for each step.
  using Register = std::uint32_t;
  struct Step {
    Op op;
    float constant;
    std::array<Register, 3> operands;
  };
  class Recorder;

  std::vector<Step> steps_;
  Register low_ = 0;
  Register high_ = 0;
};

}  // namespace raygraph
