#include "compiler/analyse/scene.hpp"

#include <numbers>

#include "compiler/check/step_budget.hpp"

namespace raygraph {
namespace {

constexpr double float_noise = 1e-6;

Value or_else(Value value, Value otherwise) { return value ? value : otherwise; }

Value cross(Value a, Value b) {
  const auto turned = [](Value v, std::array<int, 3> order) { return v->owner->swizzle(v, order); };
  return turned(a, {1, 2, 0}) * turned(b, {2, 0, 1}) - turned(a, {2, 0, 1}) * turned(b, {1, 2, 0});
}

Value unit_or(Value vector, Value otherwise, double shortest) {
  return select(less(shortest, length(vector)), vector / max(length(vector), shortest), otherwise);
}

Bound box_of(const Node& effect) {
  const Value size = effect.value("size");
  return Bound::around(size * -0.5, size * 0.5, size->owner->constant(1)).placed(own_placement_of(effect));
}

class SceneAnalyser {
 public:
  SceneAnalyser(Graph& graph, Shapes& shapes) : graph_(graph), values_(graph.values), shapes_(shapes) {}

  Scene run(double fineness) {
    read_surface();
    read_effects();
    frame();
    const Node& camera = settings("camera");
    read_camera(camera);
    read_film(camera);
    read_march(settings("march"), fineness);
    read_lights();
    note_subsurface_reach();
    scene_.default_material = &graph_.add_default("lambert");
    scene_.joiner = &graph_.add_default("union");
    return std::move(scene_);
  }

 private:
  const Node& settings(std::string_view name) {
    const Node* given = graph_.scene->link(name);
    return given != nullptr ? *given : graph_.add_default(name);
  }

  void read_surface() {
    if (const Node* surface = graph_.scene->link("surface"))
      scene_.surface = shapes_.analyse(*surface, Placement::instance(values_));
    scene_.clipped = scene_.surface;
    const Node* bounds = graph_.scene->link("bounds");
    if (bounds == nullptr || !scene_.surface) return;
    Node& clip = graph_.add_default("clip");
    clip.name = "bounds";
    for (const std::string_view corner : {"min", "max"}) clip.value(corner) = bounds->value(corner);
    scene_.clip = &clip;
    scene_.clipped = shapes_.make(clip, {*scene_.surface});
  }

  void read_effects() {
    for (const Node* effect : graph_.scene->list("effects")) {
      if (effect->value("enabled").is(0)) continue;
      if (effect->type->name == "water" && effect->value("size")) effect = &filled_at_most(*effect);
      scene_.effects.push_back(values_.to_world.empty() ? effect : &in_world(*effect));
    }
  }

  const Node& filled_at_most(const Node& water) {
    Node& filled = graph_.nodes.emplace_back(water);
    filled.value("water_level") = min(water.value("water_level"), box_of(water).max[1]);
    return filled;
  }

  /// An engine's lights, metres and level are the world's, so there an effect's `object_p` stands for the world's
  /// point.
  const Node& in_world(const Node& effect) {
    const Placement instance = Placement::instance(values_);
    Node& moved = graph_.nodes.emplace_back(effect);
    for (Value& value : moved.values) {
      if (value) value = substitute(value, {{values_.object_point(), instance.local(values_.object_point())}});
    }
    for (const std::string_view height : {"water_level", "base"}) {
      if (moved.type->find_input(height) && moved.value(height))
        moved.value(height) = instance.position[1] + instance.to_parent[1][1] * moved.value(height);
    }
    return moved;
  }

  void frame() {
    Framed framed = scene_.clipped ? shapes_.framed(*scene_.clipped) : Framed{};
    Box shown = framed.shown();
    // Fog and water are often far larger than the subject, so they are framed only when there is no other.
    for (const bool is_volume : {true, false}) {
      if (!is_volume && !shown.is_empty()) break;
      for (const Node* effect : scene_.effects) {
        if (effect->value("size") && (effect->type->name == "volume") == is_volume)
          shown.include(shapes_.at_defaults(box_of(*effect)));
      }
    }
    const auto has_size = [](const Box& box) { return !box.is_empty() && box.is_bounded() && box.diagonal() > 0; };
    const auto middle = [&](const Box& box) { return values_.vec3(box.middle(0), box.middle(1), box.middle(2)); };
    if (has_size(shown)) {
      centre_ = middle(shown);
      radius_ = shown.diagonal() / 2;
    } else {
      // The camera must clear an endless ground.
      const double top = scene_.clipped ? shapes_.at_defaults(scene_.clipped->bound()).axes[1].high : 0;
      const bool is_high = top > 0.5 && top < endless;
      centre_ = values_.vec3(0, is_high ? top : 0, 0);
      radius_ = is_high ? std::max(top, 1.0) : 1;
    }
    framed.widest.include(shown);
    widest_centre_ = has_size(framed.widest) ? middle(framed.widest) : centre_;
    widest_radius_ = has_size(framed.widest) ? framed.widest.diagonal() / 2 : radius_;
  }

  void read_camera(const Node& node) {
    Camera& camera = scene_.camera;
    const Value half_angle = node.value("fov") * (std::numbers::pi / 360);
    const Value target = or_else(node.value("target"), centre_);
    const Value backing = (length(target - centre_) + radius_) / build(Op::sin, half_angle);
    camera.position = or_else(node.value("position"), target + values_.vec3(0.48, 0.36, 0.8) * backing);
    camera.forward = unit_or(target - camera.position, values_.vec3(0, 0, -1), 1e-18);
    camera.right = unit_or(cross(camera.forward, values_.vec3(0, 1, 0)), values_.vec3(1, 0, 0), 1e-6);
    camera.up = cross(camera.right, camera.forward);
    camera.half_height = build(Op::sin, half_angle) / build(Op::cos, half_angle);
    camera.target_distance = length(target - camera.position);
    camera.is_orthographic = node.value("orthographic");
  }

  void read_film(const Node& camera) {
    const InputType& curve = camera.type->inputs[camera.index("tone_mapping")];
    scene_.film = {camera.value("samples"), build(Op::exp, camera.value("exposure") * std::numbers::ln2),
                   curve.choices.at(static_cast<std::size_t>(camera.value("tone_mapping").number()))};
  }

  void read_march(const Node& node, double fineness) {
    constexpr double most_steps = 8192;
    const Value eye = scene_.camera.position;
    Value far_side = (length(eye - widest_centre_) + widest_radius_) * 10;
    Value steepness = values_.constant(1);
    Value stretch = values_.constant(1);
    if (scene_.clipped) {
      const Slope& slope = scene_.clipped->shape->slope;
      stretch = slope.stretch * scene_.clipped->placement.stretch;
      steepness = slope.local + slope.object;
      // A parameter with no limits can take a shape anywhere.
      const Bound bound = scene_.clipped->bound();
      if (!bound.swept().is_bounded() && shapes_.at_defaults(bound).is_bounded()) {
        far_side = max(far_side, length(max(eye - bound.min, bound.max - eye)));
      }
    }
    March& march = scene_.march;
    march.fineness = fineness;
    march.has_own_distance = node.value("max_distance") != Value{};
    // Steps that are shortened to stay safe count for less, so that a steep shape does not use up the user's.
    const Value steps = or_else(node.value("max_steps"), build(Op::sqrt, stretch) * usual_steps);
    const Value given = or_else(node.value("max_steps"), values_.constant(1));
    march.max_steps = max(min(steps * steepness * fineness, most_steps), given);
    march.max_distance = or_else(node.value("max_distance"), far_side);
    // A stretched shape understates its distance, so the distance must get that much smaller. Floats set the floor.
    const Value noise = ((length(eye) + length(centre_)) * 0.1 + radius_) * float_noise;
    march.has_own_precision = node.value("precision") != Value{};
    march.precision = max(or_else(node.value("precision"), values_.constant(2e-4)) / (stretch * fineness), float_noise);
    march.min_distance = max(or_else(node.value("min_distance"), noise) / stretch, 1e-18);
    march.stretch = stretch;
    march.bounces = node.value("bounces");
  }

  std::vector<const Node*> default_lights() {
    Node& sun = graph_.add_default("directional_light");
    Node& shadow = graph_.add_default("shadow");
    Node& sky = graph_.add_default("ambient_light");
    sun.name = "sun";
    sun.value("color") = values_.vec3(0.9, 0.86, 0.78);
    sun.list("shadow") = {&shadow};
    // A camera may look closely at one corner of a large scene.
    const double seen = shapes_.at_defaults(scene_.camera.target_distance * scene_.camera.half_height)[0].high;
    shadow.value("bias") = values_.constant(std::min(0.01 * (seen > 0 ? std::min(radius_, seen) : radius_),
                                                     0.002 * shapes_.at_defaults(scene_.march.max_distance)[0].high));
    sky.name = "sky";
    sky.value("color") = values_.vec3(0.9, 1.05, 1.35);
    sky.list("occlusion") = {&graph_.add_default("occlusion")};
    return {&sun, &sky};
  }

  void read_lights() {
    const auto is_given = [&](std::string_view input) { return graph_.scene->is_given[graph_.scene->index(input)]; };
    Value skies;
    for (const Node* node : is_given("lights") ? graph_.scene->list("lights") : default_lights()) {
      Bindings inputs = node->bindings();
      inputs.insert({{"p", values_.symbol("hit.position", 3, uses::point)},
                     {"way", sky_way(values_)},
                     {"blur", sky_blur(values_)}});
      const Bindings body = run_body(values_, *node->type, std::move(inputs), node->identifier() + "_");
      scene_.lights.push_back(read_light(*node, body));
      if (const Value sky = bound_or(body, "backdrop", {})) {
        const Value sharp = substitute(sky, {{sky_blur(values_), values_.constant(0)}});
        skies = skies ? skies + sharp : sharp;
      }
    }
    scene_.background = skies && !is_given("background") ? skies : graph_.scene->value("background");
  }

  Light read_light(const Node& node, const Bindings& body) {
    Light light = {.node = &node,
                   .light = bound_or(body, "light", {}),
                   .toward = bound_or(body, "toward", {}),
                   .around = bound_or(body, "around", {}),
                   .body = body};
    if (const Node* shadow = light.toward ? node.link("shadow") : nullptr) {
      const Value furthest = or_else(shadow->value("max_distance"), scene_.march.max_distance);
      light.shadow = {shadow->value("softness"), min(furthest, bound_or(body, "reach", furthest)),
                      shadow->value("bias")};
      // Shadows fall on an endless floor from further away than the shapes are wide.
      const double span = (scene_.clipped && scene_.clipped->bound().swept().is_bounded() ? 2 : 6) * radius_;
      note_reach(light.shadow->softness * min(furthest, span));
    }
    if (const Node* occlusion = light.around ? node.link("occlusion") : nullptr) {
      light.occlusion_radius = or_else(occlusion->value("radius"), values_.constant(0.12 * radius_));
      note_reach(light.occlusion_radius);
    }
    return light;
  }

  void note_subsurface_reach() {
    for (const Node& node : graph_.nodes) {
      if (node.type == nullptr || node.type->role != Role::material) continue;
      if (!node.type->find_input("subsurface_depth") || node.value("subsurface").is(0)) continue;
      if (const Value depth = node.value("subsurface_depth"); !depth.varies_with(~uses::frame)) note_reach(depth);
    }
  }

  void note_reach(Value reach) {
    const double likely = reach.range().is_bounded() ? reach.range().high : 2 * shapes_.at_defaults(reach)[0].high;
    scene_.shading_reach = std::max(scene_.shading_reach, likely);
  }

  Graph& graph_;
  Values& values_;
  Shapes& shapes_;
  Scene scene_;
  Value centre_;
  double radius_ = 1;
  Value widest_centre_;
  double widest_radius_ = 1;
};

}  // namespace

Value March::precision_for(const Camera& camera) const {
  constexpr double usual_half_height = 0.36;
  return has_own_precision ? precision : max(precision * min(camera.half_height / usual_half_height, 1), float_noise);
}

std::vector<const Node*> Scene::effects_of(std::string_view type) const {
  std::vector<const Node*> found;
  std::ranges::copy_if(effects, std::back_inserter(found), [&](const Node* node) { return node->type->name == type; });
  return found;
}

const Light* Scene::sun() const {
  const auto found = std::ranges::find_if(lights, &Light::is_distant);
  return found != lights.end() ? &*found : nullptr;
}

Placement placement_of(const Node& effect) {
  Values& values = *effect.value("scale")->owner;
  return values.to_world.empty() ? own_placement_of(effect) : Placement::instance(values) * own_placement_of(effect);
}

Placement own_placement_of(const Node& effect) {
  return Placement::from(effect.value("scale"), effect.value("rotation"), effect.value("position"));
}

Scene analyse_scene(Graph& graph, Shapes& shapes, double fineness) {
  return SceneAnalyser(graph, shapes).run(fineness);
}

}  // namespace raygraph
