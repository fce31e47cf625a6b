// One fog node, as the code for the fog's depth and for its light both read it.
#pragma once

#include <vector>

#include "compiler/analyse/scene.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {

/// Values that vary are in terms of `object_p`, the point in the scene.
struct FogLayer {
  explicit FogLayer(const Node* fog)
      : node(fog),
        placement(placement_of(*fog)),
        density(in_scene(fog->value("density"))),
        color(in_scene(fog->value("color"))),
        emission(in_scene(fog->value("emission"))),
        is_enabled(less(0, abs(fog->value("enabled")))) {}

  [[nodiscard]] bool varies() const { return density.varies_with(uses::place); }
  [[nodiscard]] bool falls_off() const { return !node->value("falloff").is(0); }
  [[nodiscard]] bool has_box() const { return static_cast<bool>(node->value("size")); }
  /// The density's factor at a height is exp(-max(this, 0)).
  [[nodiscard]] Value altitude(Value y) const { return (y - node->value("base")) * node->value("falloff"); }

  const Node* node;
  Placement placement;
  Value density;
  Value color;
  Value emission;
  Value is_enabled;

 private:
  [[nodiscard]] Value in_scene(Value value) const {
    Values& values = *value->owner;
    return substitute(value, {{values.point(), placement.local(values.object_point())}});
  }
};

inline std::vector<FogLayer> fog_layers(const Scene& scene) {
  const std::vector<const Node*> fogs = scene.effects_of("fog");
  return {fogs.begin(), fogs.end()};
}

/// The greatest of an input over the layers that are enabled, which share their samples. Null if none gives it.
inline Value greatest_input(const std::vector<FogLayer>& layers, std::string_view input) {
  Value most;
  for (const FogLayer& layer : layers) {
    const Value given = layer.node->value(input);
    if (given) most = most ? max(most, given * layer.is_enabled) : given * layer.is_enabled;
  }
  return most;
}

}  // namespace raygraph
