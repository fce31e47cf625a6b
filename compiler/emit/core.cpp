#include "compiler/emit/core.hpp"

#include <fmt/format.h>

#include "compiler/emit/scene_code.hpp"
#include "compiler/plan/explain.hpp"

namespace raygraph {
namespace {

std::optional<Bounds> bounds_of(const Scene& scene) {
  const Box box = scene.clipped ? scene.clipped->bound().swept() : Box{};
  if (!box.is_bounded()) return std::nullopt;
  Bounds bounds;
  for (int i = 0; i < 3; ++i) {
    bounds.min[i] = static_cast<float>(box.axes[i].low);
    bounds.max[i] = static_cast<float>(box.axes[i].high);
  }
  return bounds;
}

}  // namespace

Problems check_graph(std::string_view file, std::string_view text) {
  Reporter reporter;
  read_graph(text, {}, reporter);
  return reporter.locate(file, text);
}

CoreResult build_core(std::string_view file, std::string_view text, const GraphOptions& options) {
  Reporter reporter;
  const std::unique_ptr<Graph> graph = read_graph(text, options, reporter);
  if (!graph) return {.problems = reporter.locate(file, text)};

  Shapes shapes(*graph);
  const Scene scene = analyse_scene(*graph, shapes);
  if (options.self_contained && shapes.size() > most_shapes_as_code) {
    reporter.add(
        graph->scene->offset, "scene", "surface",
        fmt::format(
            "it has {} shapes, and a shader with no data texture (--self-contained, shadertoy) holds at most {}",
            shapes.size(), most_shapes_as_code));
    return {.problems = reporter.locate(file, text)};
  }
  Plan plan = plan_scene(graph->values, shapes, scene, options);

  Core core = {.parameters = graph->parameters,
               .bounds = bounds_of(scene),
               .explanation = explain(*graph, scene, plan, options)};
  emit_scene(*graph, scene, plan, options.view, core);
  constexpr std::size_t row = std::size_t{4} * Core::data_width;
  core.data = std::move(plan.data);
  if (!core.data.empty())
    core.data.resize((core.data.size() + std::size_t{4} * Entries::read_ahead + row - 1) / row * row);
  return {std::move(core)};
}

}  // namespace raygraph
