#include "compiler/outline/solo.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "compiler/analyse/scene.hpp"
#include "compiler/check/library.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

void give(Node& node, std::string_view input, std::vector<const Node*> links) {
  node.list(input) = std::move(links);
  node.is_given[node.index(input)] = true;
}

void take_back(Node& node, std::string_view input) {
  node.list(input).clear();
  node.is_given[node.index(input)] = false;
}

std::string_view shapes_input(const Node& node) { return node.type->role == Role::combiner ? "shapes" : "shape"; }

Value as_colour(Value value) {
  if (value.width() == 1) return widen(value, 3);
  return build(Op::construct, value[0], value[1], value.width() > 2 ? value[2] : value->owner->constant(0));
}

class Soloist {
 public:
  Soloist(LabelledGraph& read, std::size_t place)
      : read_(read),
        graph_(*read.graph),
        values_(graph_.values),
        shapes_(graph_),
        scene_(graph_.nodes.emplace_back(*graph_.scene)),
        place_(place) {}

  void run() {
    // The compiler goes on to refuse such a scene.
    if (!can_analyse(scene_)) return;
    camera_ = analyse_scene(graph_, shapes_, 1).camera;
    hold_camera(scene_.link("camera"));
    std::visit([&](const auto* source) { show(*source); }, read_.sources[place_]);
    graph_.scene = &scene_;
  }

 private:
  bool can_analyse(const Node& node) { return shapes_.unshared_size(node) <= most_expanded_nodes; }

  // A camera that frames the scene by itself would follow what is left of it.
  void hold_camera(const Node* given) {
    Node& camera = given != nullptr ? graph_.nodes.emplace_back(*given) : graph_.add_default("camera");
    camera.value("position") = camera_.position;
    if (!camera.value("target")) camera.value("target") = camera_target();
    scene_.list("camera") = {&camera};
  }

  [[nodiscard]] Value camera_target() const { return camera_.position + camera_.forward * camera_.target_distance; }

  void show(const Parameter& parameter) {
    if (parameter.components > 0) return show_value(graph_.parameter_values[&parameter - graph_.parameters.data()]);
    // A texture shows as the first node that reads it.
    for (const Node& node : graph_.nodes) {
      if (!node.result) continue;
      const std::vector<Source>& sources = read_.references.sources[&node]["image"];
      if (std::ranges::count(sources, Source(&parameter)) > 0) return show_value(node.result);
    }
  }

  void show(const Node& node) {
    const StackLevel level;
    if (level.is_last()) return on_fresh_stack([&] { return show(node); });
    const auto use = read_.references.uses.find(&node);
    if (use != read_.references.uses.end() && !node.type->is_shape()) return show(*use->second.output);
    switch (node.type->role) {
      case Role::value: return show_value(node.result);
      case Role::material: return show_on_ball(node);
      case Role::light: return give(scene_, "lights", {&node});
      case Role::effect:
        // Caustics are a pattern on surfaces, and nothing without them.
        if (node.type->name != "caustics") take_back(scene_, "surface");
        return give(scene_, "effects", {enabled(node)});
      case Role::settings:
        if (node.parent != nullptr) show(*node.parent);
        return;
      default: return show_shape(node);
    }
  }

  void show_value(Value value) {
    Node& material = graph_.add_default("unlit");
    material.value("color") = as_colour(value);
    show_on_ball(material);
  }

  // The ball has a radius of 1 in its own space, and lies where the camera looks.
  void show_on_ball(const Node& material) {
    const auto at_start = [&](Value value) {
      const Components<Interval> range = shapes_.at_defaults(value);
      return values_.vec3(range[0].low, range[1].low, range[2].low);
    };
    Node& ball = graph_.add_default("sphere");
    ball.value("radius") = values_.constant(1);
    ball.value("position") = at_start(camera_target());
    const Value view = min(camera_.half_height, 1) * camera_.target_distance;
    ball.value("scale") = at_start(widen(max(view * 0.6, 1e-6), 3));
    give(ball, "material", {&material});
    read_.places[&ball] = place_;
    for (const std::string_view input : {"lights", "effects", "bounds", "march"}) take_back(scene_, input);
    give(scene_, "surface", {&in_first_cells(ball)});
  }

  void show_shape(const Node& shape) {
    const Node& shown = *enabled(shape);
    kept_[&shape] = &shown;
    const Node* surface = scene_.link("surface");
    const Node* placed = surface != nullptr ? keep_way_to_shape(*surface) : nullptr;
    if (placed == nullptr) {
      take_back(scene_, "bounds");
      placed = &in_first_cells(*solid(shown));
    }
    give(scene_, "surface", {placed});
    take_back(scene_, "effects");
  }

  Node& copy(const Node& node) {
    Node& made = graph_.nodes.emplace_back(node);
    read_.places[&made] = read_.places.at(&node);
    return made;
  }

  const Node* enabled(const Node& node) {
    if (!node.value("enabled").is(0)) return &node;
    Node& made = copy(node);
    made.value("enabled") = values_.constant(1);
    return &made;
  }

  const Node* solid(const Node& shape) {
    if (!shape.is_flat) return &shape;
    Node& slab = graph_.add_default("extrude");
    give(slab, "shape", {&shape});
    const auto placed = can_analyse(shape) ? shapes_.analyse(shape, Placement::identity(values_)) : std::nullopt;
    const Box box = placed ? shapes_.framed(*placed).shown() : Box{};
    if (!box.is_empty()) slab.value("depth") = values_.constant(0.05 * std::hypot(box.size(0), box.size(1)));
    return &slab;
  }

  // What is left of a node that holds the shape: its transform and materials, and whatever moves or copies the
  // shape. Null if it does not hold the shape.
  const Node* keep_way_to_shape(const Node& node) {
    const StackLevel level;
    if (level.is_last()) return on_fresh_stack([&] { return keep_way_to_shape(node); });
    if (const auto known = kept_.find(&node); known != kept_.end()) return known->second;
    if (node.type->role == Role::primitive) return nullptr;
    std::vector<const Node*> inside;
    bool keeps_dimension = true;
    for (const Node* child : node.list(shapes_input(node))) {
      const Node* kept = keep_way_to_shape(*child);
      if (kept == nullptr) continue;
      keeps_dimension = keeps_dimension && kept->is_flat == child->is_flat && child->is_flat == node.is_flat;
      inside.push_back(node.is_flat ? kept : solid(*kept));
    }
    if (inside.empty()) return kept_[&node] = nullptr;
    const bool moves = node.type->role == Role::modifier && keeps_dimension && node.type->assigns("point");
    Node& left = moves || node.cell ? copy(node) : frame_of(node);
    left.is_flat = inside.front()->is_flat;
    left.list(shapes_input(left)) = std::move(inside);
    return kept_[&node] = enabled(left);
  }

  // A union with only the inputs that every shape has.
  Node& frame_of(const Node& node) {
    Node& frame = graph_.add_default("union");
    frame.name = node.name;
    frame.parent = node.parent;
    read_.places[&frame] = read_.places.at(&node);
    for (const InputType& input : frame.type->inputs) {
      if (!input.is_common) continue;
      frame.value(input.name) = node.value(input.name);
      frame.list(input.name) = node.list(input.name);
    }
    return frame;
  }

  // Outside its repeat a node is the copy in cell 0, which a mirror about no axis provides.
  const Node& in_first_cells(const Node& shape) {
    std::vector<const Node*> nodes = {&shape};
    std::unordered_set<const Node*> seen;
    std::vector<Value> inputs;
    ValueSet provided;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      provided.insert(nodes[i]->cell);
      for (const auto& list : nodes[i]->items) inputs.insert(inputs.end(), list.begin(), list.end());
      std::ranges::copy_if(nodes[i]->values, std::back_inserter(inputs), [](Value value) { return value != Value{}; });
      for (const auto& links : nodes[i]->links)
        std::ranges::copy_if(links, std::back_inserter(nodes), [&](const Node* n) { return seen.insert(n).second; });
    }
    const Node* outer = &shape;
    for (const Value cell : symbols_in(inputs, uses::cell)) {
      if (provided.contains(cell)) continue;
      Node& mirror = graph_.add_default("mirror");
      mirror.value("axes") = values_.vec3(0, 0, 0);
      mirror.cell = cell;
      give(mirror, "shape", {outer});
      outer = &mirror;
    }
    return *outer;
  }

  LabelledGraph& read_;
  Graph& graph_;
  Values& values_;
  Shapes shapes_;
  Node& scene_;
  std::size_t place_;
  Camera camera_;
  std::unordered_map<const Node*, const Node*> kept_;
};

}  // namespace

LabelledGraph read_shown_graph(std::string_view text, const GraphOptions& options, Reporter& reporter,
                               const Reading& reading) {
  LabelledGraph read = read_labelled_graph(text, options, reporter, reading);
  if (!read.graph || options.solo.empty()) return read;
  const auto found = std::ranges::find(read.labels, options.solo);
  if (found == read.labels.end()) {
    reporter.add(
        0, {}, {},
        fmt::format("there is no node {} to show alone{}", quote(options.solo), near_miss(options.solo, read.labels)));
    return {};
  }
  Soloist(read, found - read.labels.begin()).run();
  return read;
}

}  // namespace raygraph
