#include "compiler/emit/cages.hpp"

namespace raygraph {
namespace {

Box box_of(const Node& effect) {
  const Value size = effect.value("size");
  if (!size) return {{Interval{}, Interval{}, Interval{}}};
  return Bound::around(size * -0.5, size * 0.5, size->owner->constant(1)).placed(own_placement_of(effect)).swept();
}

}  // namespace

std::map<Core::Pass, std::optional<Bounds>> cages_of(const Scene& scene) {
  using enum Core::Pass;
  std::map<Core::Pass, Box> boxes;
  if (scene.clipped) boxes[solid] = scene.clipped->bound().swept();
  for (const Node* effect : scene.effects) {
    const std::string& type = effect->type->name;
    boxes[type == "water" ? water : type == "caustics" ? caustics : media].include(box_of(*effect));
  }
  if (boxes.contains(water) && boxes.contains(caustics)) boxes[water].include(boxes[caustics]);
  std::map<Core::Pass, std::optional<Bounds>> cages;
  // A surface that lies in the cage's own face would flicker along its edges.
  for (const auto& [pass, box] : boxes)
    cages[pass] = to_bounds(box.is_bounded() ? box.grown(0.005 * box.diagonal() + 1e-9) : box);
  return cages;
}

}  // namespace raygraph
