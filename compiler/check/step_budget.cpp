#include "compiler/check/step_budget.hpp"

#include <fmt/format.h>

namespace raygraph {
namespace {

constexpr double most_steps_a_pixel = 5000000;
/// For a surface's shadow on one sample of fog or of a volume.
constexpr double shadow_steps_in_air = 48;

/// The most that an input can be, whatever drives it.
double most(const Node& node, std::string_view input) { return node.value(input).range().high; }

double most_in(const Node& scene, std::string_view settings, std::string_view input) {
  const Node* given = scene.link(settings);
  if (given != nullptr) return most(*given, input);
  const NodeType& type = node_types().find(settings)->second;
  return std::ranges::find(type.inputs, input, &InputType::name)->default_value.value_or(Json{}).number;
}

}  // namespace

void check_step_budget(const Node& scene, Reporter& reporter) {
  const bool has_own_lights = scene.is_given[scene.index("lights")];
  double lights = has_own_lights ? 0 : 1;
  double shadows = lights;
  for (const Node* light : scene.list("lights")) {
    if (!light->type->find_input("shadow")) continue;
    ++lights;
    shadows += light->link("shadow") != nullptr ? 1 : 0;
  }

  double volume_steps = 0;
  double fog_steps = 0;
  double to_light = 0;
  double to_sky = 0;
  for (const Node* effect : scene.list("effects")) {
    if (effect->value("enabled").is(0)) continue;
    // Layers of fog share their samples.
    if (effect->type->name == "fog") fog_steps = std::max(fog_steps, most(*effect, "steps"));
    if (effect->type->name != "volume") continue;
    volume_steps += most(*effect, "steps");
    to_light += most(*effect, "shadow_steps");
    to_sky += most(*effect, "ambient_steps");
  }

  const Node* march = scene.link("march");
  const double march_steps = march != nullptr && march->value("max_steps") ? most(*march, "max_steps") : usual_steps;
  const double surface = march_steps * (1 + shadows);
  const double effects = volume_steps * (1 + to_sky) +
                         (volume_steps + fog_steps) * (lights * (1 + to_light) + shadows * shadow_steps_in_air);
  const double samples = most_in(scene, "camera", "samples");
  const double legs = 1 + most_in(scene, "march", "bounces");
  const double total = samples * legs * (surface + effects);
  if (total <= most_steps_a_pixel) return;
  reporter.add(scene.offset, "scene", {},
               fmt::format("one pixel could take {:.0f} steps, and over {:.0f} may hang a GPU: {:.0f} camera samples x "
                           "{:.0f} rays with bounces x ({:.0f} from max_steps and shadows + {:.0f} from the steps and "
                           "shadow_steps of volumes and fog, for each light); lower these, or the max of the "
                           "parameters that drive them",
                           total, most_steps_a_pixel, samples, legs, surface, effects));
}

}  // namespace raygraph
