// How the scene is drawn. Its surface is the hard union of solved planes and of parts that are each marched alone.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "compiler/analyse/scene.hpp"
#include "compiler/plan/cluster.hpp"
#include "compiler/plan/density.hpp"
#include "compiler/plan/kinds.hpp"

namespace raygraph {

struct Plane {
  const Shape* shape = nullptr;
  Value gradient;  ///< The distance is `dot(gradient, p) + offset`.
  Value offset;
  Sample surface;  ///< At the scene's `p`.
};

struct Part {
  Placed placed;
  Bound bound;  ///< In its own space.
  Bound outer;  ///< In the scene's.
  bool has_solved_floor = false;
};

/// A tree of balls round consecutive parts, in preorder. A node with one part stands for that part's own bound.
struct BallNode {
  Value centre;
  Value radius;
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Parts that share their marching code. A row of the table holds what differs between them.
struct Group {
  static constexpr std::size_t most_parts = 128;

  std::string name;
  std::vector<Part> parts;  ///< The bounded ones first.
  std::vector<BallNode> balls;
  const Cluster* masked = nullptr;  ///< If the one part is a cluster that wants a mask for each ray.
  bool clips_rays = false;
  bool clips_to_ball = false;  ///< As well as to the box.
  bool is_rough = false;

  Table table;
  // These read the table.
  Matrix to_local;
  Value position;
  Value local_slope;  ///< The change of distance for each unit of the part's space.
  Value object_slope;
  Value per_distance;  ///< The most units of the part's space to its bound, for each unit of distance.
  Bound bound;
  Value shape;                  ///< Which of `shapes`.
  Value material;               ///< Which of `materials`.
  std::vector<Kind> shapes;     ///< The distance at the part's own `p`.
  std::vector<Kind> materials;  ///< The surface at the scene's `p`.
};

struct Plan {
  std::vector<Plane> planes;
  std::vector<Group> groups;
  std::deque<Cluster> clusters;
  std::vector<Volume> volumes;
  std::vector<float> data;
  bool camera_may_be_inside = false;
};

/// More shapes than this are never written out as code.
constexpr std::size_t most_shapes_as_code = 4096;

/// A self-contained plan needs a scene of at most `most_shapes_as_code`.
Plan plan_scene(Values& values, Shapes& shapes, const Scene& scene, const GraphOptions& options);

}  // namespace raygraph
