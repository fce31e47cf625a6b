#include "compiler/plan/group.hpp"

#include "compiler/plan/like_functions.hpp"
#include "compiler/plan/split.hpp"

namespace raygraph {
namespace {

Box box_of(const Part& part) { return part.outer.swept(); }

void add_balls(Group& group, std::size_t first, std::size_t count) {
  const std::span<Part> parts = std::span(group.parts).subspan(first, count);
  std::vector<Bound> bounds;
  for (const Part& part : parts) {
    const bool is_still = part.outer.is_constant() && part.outer.centre.is_constant();
    bounds.push_back(is_still ? part.outer : Bound::fixed(*part.outer.min->owner, box_of(part), 1));
  }
  const Bound all = Bound::hull(bounds);
  group.balls.push_back({all.centre, all.radius, first, count});
  if (count == 1) return;
  const std::size_t before = split_apart(parts, box_of);
  add_balls(group, first, before);
  add_balls(group, first + before, count - before);
}

// Whether the ball cuts off enough of the box to repay its test.
bool has_useful_ball(const Bound& bound) {
  const Box box = bound.swept();
  return box.is_bounded() && bound.radius.range().high < 0.4 * box.diagonal();
}

void store_headers(Group& group, const Kinds& shapes, const Kinds& materials) {
  std::vector<std::vector<Value>> rows;
  for (const Part& part : group.parts) {
    const Placement& placement = part.placed.placement;
    const Slope& slope = part.placed.shape->slope;
    Values& values = *placement.position->owner;
    const Value zero = values.vec3(0, 0, 0);
    const bool has_ball = group.clips_to_ball && part.bound.swept().is_bounded();
    const Value growth =
        group.masked != nullptr ? min(part.bound.growth, group.masked->masked->growth) : part.bound.growth;
    const auto kind = [&](const Kinds& kinds) {
      return values.constant(static_cast<double>(kinds.kind_of(rows.size())));
    };
    rows.push_back({kind(shapes), kind(materials), placement.position, placement.to_local[0], placement.to_local[1],
                    placement.to_local[2], slope.local * placement.least_scale, slope.object * placement.least_scale,
                    group.clips_rays ? 1.0 / (growth * placement.least_scale) : values.constant(1),
                    group.clips_rays ? part.bound.min : zero, group.clips_rays ? part.bound.max : zero,
                    has_ball ? part.bound.centre : zero, has_ball ? part.bound.radius : values.constant(endless)});
  }
  const std::vector<Value> read = store_slots(std::move(rows), group.table);
  group.shape = read[0];
  group.material = read[1];
  group.position = read[2];
  group.to_local = {read[3], read[4], read[5]};
  group.local_slope = read[6];
  group.object_slope = read[7];
  group.per_distance = read[8];
  group.bound = {read[9], read[10], read[11], read[12]};
}

}  // namespace

Value part_distance(const Part& part, Fields& fields, const Fields::Shortcut& shortcut) {
  Placed unmoved = part.placed;
  unmoved.placement = Placement::identity(*part.placed.enabled->owner);
  unmoved.placement.least_scale = part.placed.placement.least_scale;
  return fields.sample(unmoved, fields.query(), far_away, shortcut)[0];
}

Sample finished_surface(const Placed& placed, const Scene& scene, Fields& fields, const Fields::Shortcut& shortcut) {
  const Query query = fields.query(true);
  Sample surface = fields.sample(placed, query, far_away, shortcut);
  fields.paint(surface, {scene.default_material, Placement::identity(*query.p->owner)}, query.p);
  surface[0] = query.p->owner->constant(0);
  return surface;
}

Kinds kinds_of_parts(std::vector<Sample> samples) {
  merge_like_functions(samples);
  return {std::move(samples), Slots::uniform, true};
}

void plan_group(Group& group, const Scene& scene, Fields& fields) {
  const auto is_bounded = [](const Part& part) { return box_of(part).is_bounded(); };
  const auto bounded = static_cast<std::size_t>(
      std::stable_partition(group.parts.begin(), group.parts.end(), is_bounded) - group.parts.begin());
  if (bounded > 0 && group.parts.size() > 1) add_balls(group, 0, bounded);

  Fields::Shortcut shortcut;
  if (group.masked != nullptr)
    shortcut = [&](const Shape& shape, const Query& query) { return group.masked->call(shape, query); };
  std::vector<Sample> distances;
  std::vector<Sample> surfaces;
  std::size_t useful_balls = 0;
  for (const Part& part : group.parts) {
    distances.push_back({part_distance(part, fields, shortcut)});
    surfaces.push_back(finished_surface(part.placed, scene, fields, shortcut));
    group.is_rough = group.is_rough || part.placed.shape->slope.is_rough;
    useful_balls += has_useful_ball(part.bound) ? 1 : 0;
  }
  group.clips_to_ball = group.clips_rays && 4 * useful_balls > group.parts.size();

  const Kinds shapes = kinds_of_parts(std::move(distances));
  const Kinds materials = kinds_of_parts(std::move(surfaces));
  group.table.prefix = "part.row";
  store_headers(group, shapes, materials);
  group.shapes = shapes.store(group.table);
  group.materials = materials.store(group.table);
}

}  // namespace raygraph
