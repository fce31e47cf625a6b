// The scene's settings with every default worked out from its size.
#pragma once

#include <optional>
#include <vector>

#include "compiler/analyse/shape.hpp"

namespace raygraph {

struct Shadow {
  Value softness;
  Value max_distance;
  Value bias;
};

struct Light {
  const Node* node = nullptr;
  Value light;
  Value toward;  ///< Null for light from all sides.
  std::optional<Shadow> shadow;
  Value occlusion_radius;  ///< Null for none.
};

struct Camera {
  Value position;
  Value forward;
  Value right;
  Value up;
  Value half_height;  ///< Of the picture, one unit ahead.
  Value target_distance;
  Value is_orthographic;
};

struct March {
  Value max_steps;
  Value max_distance;
  Value precision;
  Value min_distance;
};

struct Scene {
  std::optional<Placed> surface;  ///< Before `clip`.
  const Node* clip = nullptr;     ///< A `clip` node for `scene.bounds`.
  std::optional<Placed> clipped;  ///< The surface that is drawn.
  Camera camera;
  March march;
  std::vector<Light> lights;
  Value background;
  const Node* default_material = nullptr;
  const Node* joiner = nullptr;  ///< A `union` node, for joining parts again.
  /// The largest distance that shading is likely to need exactly. Asking for more is slower, but still right.
  double shading_reach = 0;
};

/// `fineness` is as in `GraphOptions`.
Scene analyse_scene(Graph& graph, Shapes& shapes, double fineness);

}  // namespace raygraph
