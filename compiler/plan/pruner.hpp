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

constexpr std::uint64_t all_lanes = ~std::uint64_t{0};

struct Pruned {
  std::vector<std::uint64_t> needed;  ///< For each candidate, the lanes in which it matters if its group does.
  Lanes least{};                      ///< The least that the whole distance can be in each lane.
};

/// Whether pruning evaluates a leaf. A very large one is known by its box alone.
bool is_measured(const Tree& tree, const Tree::Operand& leaf);

class Pruner {
 public:
  /// What is known of one candidate in a cube.
  struct Place {
    Lanes low;
    Lanes high;
    /// For a group: beyond this and a margin, its value is hidden by something outside it.
    Lanes ceiling;
    float ceiling_margin = 0;
    std::size_t end = 0;  ///< The first place that is not inside this one.
  };

  /// Scratch space; one for each thread.
  struct Workspace {
    std::vector<Lanes> registers;
    std::vector<Place> places;  ///< One for the root, then one for each candidate.
    std::vector<std::size_t> fold;
    Selection kept;
    std::array<Lanes, 3> centres{};
    std::array<Lanes, 6> sides{};
    float radius = 0;
  };

  /// `distances` has each leaf's distance at `p`, and is null for operands that are never selected.
  Pruner(const Tree& tree, const std::vector<Value>& distances, Fields& fields);

  Pruned prune(const Cube& cube, const Selection& candidates, Workspace& workspace) const;
  /// The candidates that any of these lanes needs.
  [[nodiscard]] Selection keep(const Selection& candidates, const Pruned& pruned, std::uint64_t lanes,
                               Workspace& workspace) const;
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
  class Pass;

  void measure(const Operand& leaf, Workspace& workspace, Lanes& low, Lanes& high) const;
  void blend(std::uint32_t index, const Lanes& operand, float sign, Lanes& total, Workspace& workspace) const;

  const Tree& tree_;
  std::vector<Operand> operands_;
  std::map<std::pair<const Shape*, double>, Tape> joins_;
};

}  // namespace raygraph
