// Finds the operands that matter within a cube of space (Lipschitz pruning, after Barbier et al. 2025).
#pragma once

#include <array>
#include <map>
#include <optional>

#include "compiler/plan/fields.hpp"
#include "compiler/plan/tree.hpp"
#include "compiler/values/tape.hpp"

namespace raygraph {

/// A cube is looked at as 4 x 4 x 4 smaller ones, a lane each, with x counting fastest.
struct Cube {
  static constexpr int splits = 4;

  std::array<double, 3> corner;
  double size;

  [[nodiscard]] Cube part(int lane) const;
};

struct Pruned {
  std::vector<std::uint64_t> needed;  ///< For each candidate, the lanes in which its own fold needs it.
  Lanes least{};                      ///< The least that the whole distance can be in each lane.
};

class Pruner {
 public:
  /// Scratch space; one for each thread.
  struct Workspace {
    std::vector<Lanes> registers;
    std::vector<Lanes> low;
    std::vector<Lanes> high;
    std::array<Lanes, 3> centres{};
    std::array<Lanes, 6> sides{};
    float radius = 0;
  };

  /// `distances` has each leaf's distance at `p`, and is null for operands that are never selected.
  Pruner(const Tree& tree, const std::vector<Value>& distances, Fields& fields);

  Pruned prune(const Cube& cube, const Selection& candidates, Workspace& workspace) const;
  /// The candidates that any of these lanes needs.
  [[nodiscard]] Selection keep(const Selection& candidates, const Pruned& pruned, std::uint64_t lanes) const;
  /// About how many tape steps `prune` takes.
  [[nodiscard]] double cost(const Selection& candidates) const;

 private:
  struct Operand {
    std::optional<Tape> tape;
    float slope = 0;  ///< 0 if the tape takes ranges instead.
    Box box;
    float growth = 0;
    float blend = 0;
    const Tape* join = nullptr;  ///< Null for a hard join, and for one whose inputs vary.
  };

  void measure(const Operand& leaf, Workspace& workspace, Lanes& low, Lanes& high) const;
  std::size_t fold(const Selection& candidates, std::size_t begin, std::uint32_t end, Workspace& workspace,
                   Pruned& pruned) const;
  void blend(std::uint32_t index, const Lanes& operand, float sign, Lanes& total, Workspace& workspace) const;

  const Tree& tree_;
  std::vector<Operand> operands_;
  std::map<std::pair<const Shape*, double>, Tape> joins_;
};

}  // namespace raygraph
