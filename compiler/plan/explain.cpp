#include "compiler/plan/explain.hpp"

#include <fmt/format.h>

#include <set>

#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

/// More lines of one sort would bury the rest.
constexpr std::size_t most_listed = 12;

std::string label(const Shape& shape) { return fmt::format("{} ({})", quote(shape.node->label()), shape.type().name); }

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class Explainer {
 public:
  explicit Explainer(const Graph& graph) : graph_(graph) {}

  void group(const Group& group) {
    if (group.parts.size() == 1) {
      line("march alone",
           fmt::format("{}, {}", label(*group.parts[0].placed.shape),
                       group.parts[0].outer.swept().is_bounded() ? "inside its bound" : "wherever its bound allows"));
    } else {
      line("march alone",
           fmt::format("{}, each inside its own bound, found by a tree of balls; they share {}",
                       count_of(group.parts.size(), "part"), count_of(group.shapes.size(), "piece") + " of code"));
    }
    for (const Part& part : group.parts) {
      if (!part.has_solved_floor) obstacles(part.placed);
    }
  }

  void cluster(const Cluster& cluster) {
    const std::size_t others = cluster.shapes.size() - 1;
    const std::string name = label(*cluster.shapes[0]) + (others > 0 ? " and " + count_of(others, "other") : "");
    if (cluster.listed && !cluster.listed->grids.empty()) {
      const Grid& grid = cluster.listed->grids[0];
      line("prune ahead",
           fmt::format("{}: {} shapes, {:.1f} to a cell at the surface; {} cells, the finest {:.3g} wide", name,
                       cluster.leaves, grid.mean_list, grid.cells, grid.finest_size));
    } else if (cluster.listed) {
      line("loop", fmt::format("{}: all {} shapes as data", name, cluster.leaves));
    }
    if (cluster.masked) line("mask per ray", fmt::format("{}: {} rows", name, cluster.masked->balls.size()));
    for (const std::string& remark : cluster.remarks)
      line("blocked", fmt::format("{}: {}{}", name, remark, blame(cluster.slack)));
  }

  void line(std::string_view what, const std::string& detail) { text += fmt::format("{:<13} {}\n", what, detail); }

  std::string text;

 private:
  /// Names what makes these values unlimited, if parameters or time do.
  [[nodiscard]] std::string blame(Value value) const {
    if (!value) return {};
    const std::vector<Value> parts = schedule({&value, 1}, [](Value part) {
      for (int i = 0; i < part.width(); ++i) {
        if (!part.range(i).is_bounded()) return true;
      }
      return false;
    });
    std::vector<std::string> names;
    for (std::size_t i = 0; i < graph_.parameters.size(); ++i) {
      const Parameter& parameter = graph_.parameters[i];
      const bool is_used = std::ranges::count(parts, graph_.parameter_values[i]) > 0;
      if (is_used && (parameter.min.empty() || parameter.max.empty())) names.push_back(quote(parameter.name));
    }
    if (!names.empty()) return fmt::format("; give {} a min and a max", fmt::join(names, ", "));
    return !value.range().is_bounded() && value.varies_with(uses::time) ? "; it grows with time" : "";
  }

  void note(const Shape& shape, const std::string& problem) {
    if (++notes_ <= most_listed) line("blocked", fmt::format("{}: {}", label(shape), problem));
  }

  // Blames the innermost shapes only.
  void obstacles(const Placed& placed, bool needs_bound = true) {
    const StackLevel level;
    if (level.is_last()) return on_fresh_stack([&] { return obstacles(placed, needs_bound); });
    const Shape& shape = *placed.shape;
    if (!seen_.insert(&shape).second) return;
    const auto inherits = [&](auto has_it) { return std::ranges::any_of(shape.children, has_it); };
    const auto is_endless = [](const Placed& each) { return !each.bound().swept().is_bounded(); };
    needs_bound = needs_bound && is_endless(placed);
    if (needs_bound && !inherits(is_endless)) {
      const std::string cause = blame(length(placed.bound().max - placed.bound().min));
      note(shape, cause.empty() ? "it is endless; scene.bounds would limit it"
                                : "its bound is only known at run time" + cause);
    }
    if (shape.slope.is_rough && !inherits([](const Placed& each) { return each.shape->slope.is_rough; })) {
      note(shape, "an input jumps or has no provable slope, so steps are short and may back up");
    }
    constexpr double steep = 3;
    const auto is_steep = [](const Placed& each) { return each.shape->slope.local.range().high > steep; };
    if (is_steep(placed) && !inherits(is_steep)) {
      note(shape, fmt::format("its slope makes steps up to {:.3g} times shorter", shape.slope.local.range().high));
    }
    for (const Placed& child : shape.children) obstacles(child, needs_bound);
  }

  const Graph& graph_;
  std::set<const Shape*> seen_;
  std::size_t notes_ = 0;
};

}  // namespace

std::string explain(const Graph& graph, const Scene& scene, const Plan& plan, const GraphOptions& options) {
  Explainer explainer(graph);
  if (!scene.surface) explainer.line("nothing", "the scene has no surface");
  if (!options.optimize) explainer.line("plain", "every shape at every step, since optimising is off");
  for (const Plane& plane : plan.planes) explainer.line("solve", label(*plane.shape));
  for (const Group& group : plan.groups) {
    if (options.optimize) explainer.group(group);
  }
  for (const Cluster& cluster : plan.clusters) {
    if (options.optimize) explainer.cluster(cluster);
  }
  for (const Volume& volume : plan.volumes) {
    explainer.line("volume", fmt::format("{}: {} of noise or texture; {}", quote(volume.node->label()),
                                         count_of(volume.layers, "layer"),
                                         volume.skips ? "empty space is skipped" : "no empty space can be told apart"));
  }
  if (plan.camera_may_be_inside)
    explainer.line("check", "the camera may be inside a solid, so each ray first finds its way out");
  const double megabytes = static_cast<double>(plan.data.size() * sizeof(float)) / 1e6;
  explainer.line("data", plan.data.empty() ? "none" : fmt::format("one texture of {:.2f} MB", megabytes));
  return explainer.text;
}

}  // namespace raygraph
