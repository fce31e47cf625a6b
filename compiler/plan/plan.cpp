#include "compiler/plan/plan.hpp"

#include <set>

#include "compiler/plan/group.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

/// A smaller tree is quicker as straight code.
constexpr int fewest_in_cluster = 17;
/// Unless it moves as a whole and there are many like it, each with code of its own.
constexpr int fewest_in_rigid = 4;
/// Drivers inline the parts' code at five places, and their compile time grows with it.
constexpr double most_primitives_in_parts = 32;
constexpr std::size_t most_still_parts = 24;
constexpr std::size_t most_masked_groups = 4;
constexpr int most_rows_as_code = 128;
/// Beyond this, shared shapes stay functions.
constexpr double most_expanded_primitives = 200000;

bool is_plain_union(const Shape& shape) { return shape.is(Role::combiner) && shape.type().mode == Mode::unite; }

class Planner {
 public:
  Planner(Values& values, Shapes& shapes, const Scene& scene, const GraphOptions& options)
      : values_(values),
        shapes_(shapes),
        scene_(scene),
        options_(options),
        fields_(values, shapes, options.optimize,
                [this](const Shape& shape, const Query& query) { return nested_cluster(shape, query); }) {
    primitives_ = scene.surface ? scene.surface->shape->primitives : 0;
    for (const Node* volume : scene.effects_of("volume")) {
      const Node* filled = volume->link("shape");
      if (const auto shape = filled != nullptr ? shapes.analyse(*filled, placement_of(*volume)) : std::nullopt)
        primitives_ += shape->shape->primitives;
    }
    shapes.pass_reach_down();
    expands_shared_ =
        options.optimize && primitives_ <= (options.self_contained ? most_rows_as_code : most_expanded_primitives);
  }

  Plan run() {
    if (scene_.surface) plan_surface();
    for (const Node* node : scene_.effects_of("volume"))
      plan_.volumes.push_back(
          plan_volume(*node, unique_name(node->identifier() + "_box"), shapes_, fields_, options_.optimize));
    return std::move(plan_);
  }

 private:
  void plan_surface() {
    if (options_.optimize) {
      divide(*scene_.surface);
      // One part for all that the bounds cut, since a cut face shows whichever of them is deepest there.
      if (!clipped_.empty()) parts_.push_back(make_part(shapes_.make(*scene_.clip, {united(clipped_)})));
      group_parts();
    } else {
      parts_.push_back(make_part(*scene_.clipped));
      add_group(parts_, nullptr);
    }
    plan_.camera_may_be_inside = may_hold_camera();
  }

  [[nodiscard]] bool can_open(const Shape& shape) const { return expands_shared_ || !shapes_.is_shared(shape); }

  Part make_part(const Placed& placed, const std::optional<Bound>& bound = {}) {
    const Bound own = shapes_.affordable(bound.value_or(placed.shape->bound));
    return {placed, own, shapes_.affordable(own.placed(placed.placement)), bound.has_value()};
  }

  /// Splits the outermost hard unions into planes and parts.
  void divide(const Placed& placed) {
    const StackLevel level;
    if (level.is_last()) return on_fresh_stack([&] { return divide(placed); });
    const Shape& shape = *placed.shape;
    const bool is_hard =
        shape.is(Role::combiner) && (shape.children.size() == 1 || (is_plain_union(shape) && shape.reach.is(0)));
    // Many shapes that move as one are better pruned in their own space.
    if (is_hard && can_open(shape) &&
        (placed.placement.is_constant() ||
         shape.primitives < (shape.bound.is_constant() ? fewest_in_rigid : fewest_in_cluster))) {
      for (const Placed& child : shape.children) divide(placed * child);
    } else if (scene_.clip != nullptr && !is_within_clip(placed)) {
      clipped_.push_back(placed);
    } else if (shape.normal) {
      add_plane(placed);
    } else {
      parts_.push_back(make_part(placed, solve_floor(placed)));
    }
  }

  [[nodiscard]] bool is_within_clip(const Placed& placed) const {
    Box always;
    for (int i = 0; i < 3; ++i)
      always.axes[i] = {scene_.clip->value("min").range(i).high, scene_.clip->value("max").range(i).low};
    return placed.bound().growth.is(1) && always.contains(placed.bound().swept());
  }

  void add_plane(const Placed& placed) {
    const Placement& placement = placed.placement;
    const Value gradient = transpose(placement.to_local) * placed.shape->normal * placement.least_scale;
    plan_.planes.push_back({placed.shape, gradient,
                            select(placed.enabled, -dot(gradient, placement.position), far_away),
                            finished_surface(placed, scene_, fields_)});
  }

  /// Away from all else in a smooth union, a floor is just itself. So it is solved, and the union is marched only
  /// within the bound that this gives.
  std::optional<Bound> solve_floor(const Placed& placed) {
    std::vector<Placed> floors;
    std::vector<Bound> others;
    const Placed own = {placed.shape, Placement::identity(values_), values_.constant(1)};
    if (!find_floors(own, values_.constant(0), floors, others) || floors.size() != 1 || others.empty())
      return std::nullopt;
    add_plane(placed * floors.front());
    return Bound::hull(others);
  }

  bool find_floors(const Placed& placed, Value blend, std::vector<Placed>& floors, std::vector<Bound>& others) {
    const StackLevel level;
    if (level.is_last()) return on_fresh_stack([&] { return find_floors(placed, blend, floors, others); });
    const Shape& shape = *placed.shape;
    if (shape.normal) {
      floors.push_back(placed);
    } else if (!shape.bound.is_always_endless()) {
      others.push_back(placed.bound().sunk(blend * 2));
    } else if (is_plain_union(shape) && can_open(shape)) {
      blend = max(blend, shape.reach * placed.placement.least_scale);
      return std::ranges::all_of(
          shape.children, [&](const Placed& child) { return find_floors(placed * child, blend, floors, others); });
    } else {
      return false;
    }
    return true;
  }

  /// Null for a shape that is not prunable.
  const Tree* tree_of(const Shape& shape) {
    if (!is_prunable(shape)) return nullptr;
    return &trees_.try_emplace(&shape, std::array{&shape}, shapes_, expands_shared_).first->second;
  }

  /// The tree of a shape that is better as a cluster than as straight code.
  const Tree* large_tree(const Shape& shape) {
    const Tree* tree = shape.primitives >= fewest_in_cluster ? tree_of(shape) : nullptr;
    if (tree == nullptr || tree->leaves < fewest_in_cluster) return nullptr;
    // With no texture there is no grid, and bounds in the code serve still shapes better than a mask does.
    return !options_.self_contained || (tree->leaves <= most_rows_as_code && mostly_moves(*tree)) ? tree : nullptr;
  }

  const Cluster& add_cluster(const Tree& tree, bool has_ray, double scale) {
    double primitives = 0;
    for (const Tree::Root& root : tree.roots) primitives += root.shape->primitives;
    const double share = std::min(primitives / std::min(primitives_, most_expanded_primitives), 1.0);
    const ClusterRequest request = {unique_name(tree.roots[0].shape->node->identifier()),
                                    has_ray,
                                    !options_.self_contained,
                                    {options_.optimize, scene_.shading_reach / scale, share}};
    // Planning may add the clusters inside this one first.
    Cluster planned = plan_cluster(tree, request, fields_, plan_.data);
    const Cluster& cluster = plan_.clusters.emplace_back(std::move(planned));
    for (const Shape* shape : cluster.shapes) {
      if (!cluster.masked) clusters_[shape] = &cluster;
    }
    return cluster;
  }

  std::optional<Sample> nested_cluster(const Shape& shape, const Query& query) {
    if (!clusters_.contains(&shape)) {
      if (options_.self_contained || (!options_.optimize && shapes_.all().size() <= most_shapes_as_code))
        return std::nullopt;
      const Tree* tree = large_tree(shape);
      if (tree == nullptr || (options_.optimize && mostly_moves(*tree) && tree->leaves <= most_rows_as_code))
        return std::nullopt;
      add_cluster(*tree, false, 1);
    }
    return clusters_.at(&shape)->call(shape, query);
  }

  /// Whether a part is a still tree of shapes that only moves as a whole.
  bool is_rigid(const Part& part) {
    const Tree* tree = is_still(part) || part.has_solved_floor ? nullptr : tree_of(*part.placed.shape);
    return tree != nullptr && tree->leaves >= fewest_in_rigid && part.bound.swept().is_bounded() && !any_moves(*tree);
  }

  static bool is_still(const Part& part) {
    return part.placed.placement.is_constant() && part.placed.enabled.is(1) && !part.has_solved_floor;
  }

  void group_parts() {
    std::vector<Part> small = parts_;
    std::vector<Part> large;
    std::vector<Part> still;
    move_if(small, large, [&](const Part& part) { return large_tree(*part.placed.shape) != nullptr; });
    if (!options_.self_contained) {
      move_if(large, still,
              [&](const Part& part) { return is_still(part) && !mostly_moves(*large_tree(*part.placed.shape)); });
      const bool is_much = small.size() > most_still_parts || primitives_as_code(small) > most_primitives_in_parts;
      if (is_much) {
        move_if(small, still, [](const Part& part) {
          return is_still(part) && part.outer.is_constant() && part.outer.swept().is_bounded();
        });
      }
      if (is_much || large.size() > 1) share_grid_code(small, large);
    }
    if (large.size() > most_masked_groups) move_if(large, small, [](const Part&) { return true; });
    if (small.size() > Group::most_parts) {
      move_if(small, still,
              [&](const Part& part) { return !part.has_solved_floor && !clusters_.contains(part.placed.shape); });
    }
    if (!still.empty()) large.insert(large.begin(), unite(still));

    for (std::size_t first = 0; first < small.size(); first += Group::most_parts) {
      add_group(std::span(small).subspan(first, std::min(small.size() - first, Group::most_parts)), nullptr);
    }
    for (const Part& part : large) add_large_part(part);
  }

  /// Gives each rigid part a grid in its own space. They all run the same code, so they count as small.
  void share_grid_code(std::vector<Part>& small, std::vector<Part>& large) {
    move_if(large, small, [&](const Part& part) { return is_rigid(part); });
    std::vector<const Shape*> roots;
    double scale = far_away;
    for (const Part& part : small) {
      if (!is_rigid(part)) continue;
      if (std::ranges::count(roots, part.placed.shape) == 0) roots.push_back(part.placed.shape);
      scale = std::min(scale, least_scale(part));
    }
    if (roots.size() > 1) add_cluster(Tree(roots, shapes_, expands_shared_), false, scale);
  }

  [[nodiscard]] double least_scale(const Part& part) const {
    const Value scale = part.placed.placement.least_scale;
    return std::max(scale.range().low, shapes_.at_defaults(scale)[0].low / 4);
  }

  static void move_if(std::vector<Part>& from, std::vector<Part>& to,
                      const std::function<bool(const Part&)>& is_moved) {
    std::ranges::copy_if(from, std::back_inserter(to), is_moved);
    std::erase_if(from, is_moved);
  }

  Placed united(const std::vector<Placed>& shapes) {
    return shapes.size() == 1 ? shapes.front() : shapes_.make(*scene_.joiner, shapes);
  }

  Part unite(const std::vector<Part>& parts) {
    std::vector<Placed> children;
    children.reserve(parts.size());
    for (const Part& part : parts) children.push_back(part.placed);
    return make_part(united(children));
  }

  double primitives_as_code(const std::vector<Part>& parts) {
    std::vector<Sample> distances;
    distances.reserve(parts.size());
    for (const Part& part : parts) distances.push_back({part_distance(part, fields_)});
    const Kinds kinds = kinds_of_parts(std::move(distances));
    double primitives = 0;
    for (const auto& members : kinds.members())
      primitives += std::min<double>(parts[members.front()].placed.shape->primitives, fewest_in_cluster);
    return primitives;
  }

  void add_large_part(const Part& part) {
    const Tree* tree = large_tree(*part.placed.shape);
    const Cluster* cluster = tree != nullptr ? &add_cluster(*tree, true, least_scale(part)) : nullptr;
    add_group({&part, 1}, cluster != nullptr && cluster->masked ? cluster : nullptr);
  }

  void add_group(std::span<const Part> parts, const Cluster* masked) {
    Group group = {
        .name = unique_name(parts.size() > 1 ? "parts" : parts.front().placed.shape->node->identifier() + "_part"),
        .parts = {parts.begin(), parts.end()},
        .masked = masked,
        .clips_rays = options_.optimize};
    plan_group(group, scene_, fields_);
    plan_.groups.push_back(std::move(group));
  }

  std::string unique_name(const std::string& word) {
    std::string name = "rg_" + word;
    for (int number = 2; !names_.insert(name).second; ++number) name = "rg_" + word + std::to_string(number);
    return name;
  }

  [[nodiscard]] bool may_hold_camera() const {
    const Value eye = scene_.camera.position;
    if (!scene_.camera.is_orthographic.is(0)) return true;
    const auto is_above = [&](const Plane& plane) { return (dot(plane.gradient, eye) + plane.offset).range().low > 0; };
    Fields plain = fields_.plain();
    const auto is_outside = [&](const Part& part) {
      constexpr double most_evaluated = 1000;
      if (part.outer.least_distance(eye).range().low > 0) return true;
      if (part.placed.shape->primitives > most_evaluated) return false;
      return range_with(plain.sample(part.placed, {eye, eye[0]})[0], {{values_.object_point(), eye->range}})[0].low > 0;
    };
    return !std::ranges::all_of(plan_.planes, is_above) || !std::ranges::all_of(parts_, is_outside);
  }

  Values& values_;
  Shapes& shapes_;
  const Scene& scene_;
  const GraphOptions& options_;
  Fields fields_;
  double primitives_ = 0;
  bool expands_shared_ = false;
  std::vector<Part> parts_;
  std::vector<Placed> clipped_;
  std::map<const Shape*, Tree> trees_;
  std::map<const Shape*, const Cluster*> clusters_;
  std::set<std::string> names_;
  Plan plan_;
};

}  // namespace

Plan plan_scene(Values& values, Shapes& shapes, const Scene& scene, const GraphOptions& options) {
  return Planner(values, shapes, scene, options).run();
}

}  // namespace raygraph
