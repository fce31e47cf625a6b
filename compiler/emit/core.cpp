#include "compiler/emit/core.hpp"

#include <fmt/format.h>

#include "compiler/check/sheets.hpp"
#include "compiler/emit/scene_code.hpp"
#include "compiler/plan/explain.hpp"

namespace raygraph {
namespace {

constexpr int most_inlined_calls = 100000;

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

// By the text, since effects read the time in their own code too, which no input shows.
bool reads_time(const std::string& glsl) {
  return std::ranges::any_of(std::array{"frame.time", "frame.laps", "frame.seconds"},
                             [&](const char* field) { return glsl.find(field) != std::string::npos; });
}

}  // namespace

CoreResult build_core(std::string_view file, std::string_view text, const GraphOptions& options,
                      const GlslCheck& check_glsl) {
  Reporter reporter;
  const std::unique_ptr<Graph> graph = read_graph(text, options, reporter, {file, check_glsl});
  if (!graph) return {.problems = reporter.locate(file, text)};

  const auto refuse = [&](std::string message) {
    reporter.add(graph->scene->offset, "scene", "surface", std::move(message));
    return CoreResult{.problems = reporter.locate(file, text)};
  };
  settle_images(*graph, options);
  Shapes shapes(*graph);
  const Scene scene = analyse_scene(*graph, shapes, options.fineness);
  if (options.self_contained && shapes.size() > most_shapes_as_code) {
    return refuse(fmt::format(
        "it has {} shapes, and a shader with no data texture (--self-contained, shadertoy) holds at most {}",
        shapes.size(), most_shapes_as_code));
  }
  Plan plan = plan_scene(graph->values, shapes, scene, options);
  Module module = emit_scene(*graph, scene, plan, options);
  if (module.most_inlined_calls > most_inlined_calls) {
    return refuse(
        fmt::format("its shared shapes would make a driver inline over {} calls; use repeat, or share fewer levels",
                    most_inlined_calls));
  }

  Core core = {.glsl = std::move(module.text),
               .comments = std::move(module.comments),
               .parameters = graph->parameters,
               .bounds = bounds_of(scene),
               .has_effects = !scene.effects.empty(),
               .explanation = explain(*graph, scene, plan, options)};
  core.is_animated = reads_time(core.glsl);
  for (std::size_t i = 0; i < graph->images.size(); ++i) {
    ImageFile& image = graph->images[i];
    const ImageUse& use = graph->values.images[i];
    core.images.push_back({use.identifier, image.parameter, std::move(image.bytes), fixed_tiles(use),
                           tiles_parameter(use, *graph), use.is_3d, use.is_filtered});
  }
  constexpr std::size_t row = std::size_t{4} * Core::data_width;
  core.data = std::move(plan.data);
  if (!core.data.empty())
    core.data.resize((core.data.size() + std::size_t{4} * Entries::read_ahead + row - 1) / row * row);
  return {std::move(core)};
}

}  // namespace raygraph
