// The scene's settings with every default worked out from its size.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/analyse/shape.hpp"

namespace raygraph {

struct Shadow {
  /// A hard shadow is a very narrow soft one.
  static constexpr double least_softness = 5e-4;

  Value softness;
  Value max_distance;
  Value bias;
};

/// The unit direction in which light from all sides, or the background, is looked for.
inline Value sky_way(Values& values) { return values.symbol("sky_way", 3, uses::point); }
/// 0 for the light along `sky_way` alone, up to 1 for all that a matt surface facing that way receives.
inline Value sky_blur(Values& values) { return values.symbol("sky_blur", 1, uses::point); }

/// Its values are those at `hit.position`.
struct Light {
  const Node* node = nullptr;
  Value light;
  Value toward;  ///< Null if no light comes from one direction.
  std::optional<Shadow> shadow;
  Value around;            ///< The light from all sides, in terms of `sky_way` and `sky_blur`. Null for none.
  Value occlusion_radius;  ///< Null for none.
  Bindings body;           ///< The node's inputs, and all that its body assigns.

  /// Whether its rays are parallel, as the sun's are.
  [[nodiscard]] bool is_distant() const { return toward && !body.contains("position"); }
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
  bool has_own_distance = false;  ///< Whether the graph gives `max_distance`.
  bool has_own_precision = false;
  double fineness = 1;
  Value stretch;  ///< The most that a distance is understated by.
  Value bounces;

  /// The precision for a perspective camera: by default, a long lens gets no more error in a pixel.
  [[nodiscard]] Value precision_for(const Camera& camera) const;
};

/// How light becomes a pixel.
struct Film {
  Value samples;
  Value gain;
  std::string tone_mapping;
};

struct Scene {
  std::optional<Placed> surface;  ///< Before `clip`.
  const Node* clip = nullptr;     ///< A `clip` node for `scene.bounds`.
  std::optional<Placed> clipped;  ///< The surface that is drawn.
  Camera camera;
  March march;
  Film film;
  std::vector<Light> lights;
  std::vector<const Node*> effects;  ///< Those that are enabled at some time.
  Value background;                  ///< In terms of `sky_way`.
  const Node* default_material = nullptr;
  const Node* joiner = nullptr;  ///< A `union` node, for joining parts again.
  /// The largest distance that shading is likely to need exactly. Asking for more is slower, but still right.
  double shading_reach = 0;

  /// The effects of one type, such as `fog`.
  [[nodiscard]] std::vector<const Node*> effects_of(std::string_view type) const;
  /// The first distant light, or null.
  [[nodiscard]] const Light* sun() const;
};

/// Where an effect's box lies in the scene.
Placement own_placement_of(const Node& effect);
/// Where it lies in the world, which is the space that effects are drawn in.
Placement placement_of(const Node& effect);

/// `fineness` is as in `GraphOptions`.
Scene analyse_scene(Graph& graph, Shapes& shapes, double fineness);

}  // namespace raygraph
