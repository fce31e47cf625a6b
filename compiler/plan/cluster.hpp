// A large tree of combiners that the shader evaluates as a loop over rows of data, visiting only those that matter.
//
// Still leaves are pruned ahead into the lists of a grid. Moving leaves are picked by a mask for each ray.
#pragma once

#include <optional>
#include <string>

#include "compiler/plan/fields.hpp"
#include "compiler/plan/lists.hpp"
#include "compiler/plan/tree.hpp"

namespace raygraph {

struct Masked {
  struct Ball {
    Value centre;  ///< Null for a row that is always visited.
    Value radius;
  };

  Entries entries;
  std::vector<Ball> balls;
  Value growth;  ///< The least of the leaves'.

  /// With a texture, a loop reads the balls from a table of their own. Else each is tested by code of its own.
  Table ball_table = {.prefix = "ball"};
  Value ball_kind;
  std::vector<Kind> ball_kinds;  ///< A centre and a radius.
};

struct Cluster {
  std::vector<const Shape*> shapes;  ///< The roots of its tree.
  std::string name;
  int leaves = 0;
  Value slack;  ///< The most of any operand's: how far beyond its bound a leaf may matter.
  std::optional<Listed> listed;
  std::optional<Masked> masked;
  const Function* distance = nullptr;  ///< Of `p`, `reach`, any mask, and what tells the roots apart.
  const Function* surface = nullptr;   ///< Null unless the leaves' materials differ.
  Sample only_material;                ///< Else they all have this one.
  std::vector<std::string> remarks;    ///< What stands in the way of a better plan.

  [[nodiscard]] Values& values() const { return *slack->owner; }
  [[nodiscard]] Sample call(const Shape& root, const Query& query) const;
};

struct ClusterRequest {
  std::string name;
  bool has_ray = false;  ///< Whether callers can make a mask.
  bool has_texture = true;
  Baking baking;
};

/// Whether so many of the leaves move that a grid would not pay.
bool mostly_moves(const Tree& tree);
bool any_moves(const Tree& tree);

/// Appends what the cluster needs to `data`.
Cluster plan_cluster(const Tree& tree, const ClusterRequest& request, Fields& fields, std::vector<float>& data);

}  // namespace raygraph
