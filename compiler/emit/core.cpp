#include "compiler/emit/core.hpp"

#include <fmt/format.h>

#include "compiler/check/library.hpp"
#include "compiler/check/sheets.hpp"
#include "compiler/emit/axes.hpp"
#include "compiler/emit/cages.hpp"
#include "compiler/emit/scene_code.hpp"
#include "compiler/outline/solo.hpp"
#include "compiler/plan/explain.hpp"

namespace raygraph {
namespace {

constexpr int most_inlined_calls = 100000;
constexpr int most_copies = 10000;
constexpr int deepest_loops = 32;
constexpr std::size_t most_code_megabytes = 4;
constexpr std::string_view no_cage =
    R"(is endless, or can move or grow without limit, so an engine has no cage for it; add scene.bounds, such as )"
    R"("bounds": {"min": [-5, -5, -5], "max": [5, 5, 5]}, or give the parameters that drive it a min and a max)";

Bounds in_engine(const Bounds& bounds, Axes axes) {
  const Conversion conversion = conversion_of(axes, "point");
  Bounds turned;
  for (std::size_t i = 0; i < 3; ++i) {
    const auto side = [&](const std::array<float, 3>& corner) {
      return static_cast<float>(corner[conversion.order[i]] * conversion.factors[i]);
    };
    turned.min[i] = std::min(side(bounds.min), side(bounds.max));
    turned.max[i] = std::max(side(bounds.min), side(bounds.max));
  }
  return turned;
}

std::vector<std::string> dropped_in_engine(const Graph& graph, const Scene& scene, Lighting lighting) {
  const auto is_given = [&](std::string_view input) { return graph.scene->is_given[graph.scene->index(input)]; };
  const auto has = [&](std::string_view field) {
    return lighting == Lighting::engine &&
           std::ranges::count(graph.values.surface_fields, field, &SurfaceField::name) > 0;
  };
  const std::initializer_list<std::pair<bool, const char*>> all = {
      {is_given("camera"), "the camera, with its exposure, tone mapping and samples"},
      {is_given("background"), "the background"},
      {is_given("lights") && lighting == Lighting::engine, "the lights (--lighting graph keeps them)"},
      {has("toon"), "toon bands"},
      {has("subsurface"), "subsurface scattering"},
      {has("mirror") || has("traced"), "traced reflections, for which the engine's own stand in"},
      {!scene.effects_of("volume").empty(), "the shadows of volumes on surfaces"},
      {!scene.effects_of("water").empty(), "what water reflects, but for the sun and sky"}};
  std::vector<std::string> dropped;
  for (const auto& [is_dropped, what] : all) {
    if (is_dropped) dropped.emplace_back(what);
  }
  return dropped;
}

const Node& innermost_endless(const Placed& surface) {
  const auto is_endless = [](const Placed& placed) { return !placed.bound().swept().is_bounded(); };
  for (const Shape* shape = surface.shape;;) {
    const auto child = std::ranges::find_if(shape->children, is_endless);
    if (child == shape->children.end()) return *shape->node;
    shape = child->shape;
  }
}

bool check_copies(const Shapes& shapes, Reporter& reporter) {
  const auto is_over = [](const Shape& shape) { return shape.copies > most_copies || shape.loops > deepest_loops; };
  const auto over = std::ranges::find_if(shapes.all(), is_over);
  if (over == shapes.all().end()) return true;
  reporter.add(over->node->offset, over->node->label(), {},
               over->copies > most_copies
                   ? fmt::format("with the repeats and mirrors inside it, it tries {:.0f} copies of a shape at each "
                                 "step, and over {} may hang a GPU; space the copies out, or nest fewer",
                                 over->copies, most_copies)
                   : fmt::format("repeats, mirrors and bends nest more than {} deep in it; each is a loop, and "
                                 "drivers cannot nest many more",
                                 deepest_loops));
  return false;
}

// By the text, since effects read the time in their own code too, which no input shows.
bool reads_time(const std::string& glsl) {
  return std::ranges::any_of(std::array{"frame.time", "frame.laps", "frame.seconds"},
                             [&](const char* field) { return glsl.find(field) != std::string::npos; });
}

}  // namespace

CoreResult build_core(std::string_view file, std::string_view text, const GraphOptions& options,
                      const GlslCheck& check_glsl, bool needs_cage) {
  Reporter reporter;
  const std::unique_ptr<Graph> graph = options.solo.empty()
                                           ? read_graph(text, options, reporter, {file, check_glsl})
                                           : read_shown_graph(text, options, reporter, {file, check_glsl}).graph;
  if (!graph) return {.problems = reporter.locate(file, text)};

  const auto refuse = [&](std::string message) {
    reporter.add(graph->scene->offset, "scene", "surface", std::move(message));
    return CoreResult{.problems = reporter.locate(file, text)};
  };
  settle_images(*graph, options);
  Shapes shapes(*graph);
  const double in_world = shapes.unshared_size(*graph->scene);
  if (in_world > most_expanded_nodes) {
    return refuse(fmt::format("shapes that hold one in the world's space cannot be shared, and these come to over {}",
                              most_expanded_nodes));
  }
  const Scene scene = analyse_scene(*graph, shapes, options.fineness);
  if (options.self_contained && shapes.all().size() > most_shapes_as_code) {
    return refuse(fmt::format(
        "it has {} shapes, and a shader with no data texture (--self-contained, shadertoy) holds at most {}",
        shapes.all().size(), most_shapes_as_code));
  }
  if (!check_copies(shapes, reporter)) return {.problems = reporter.locate(file, text)};
  const std::optional<Bounds> bounds = to_bounds(scene.clipped ? scene.clipped->bound().swept() : Box{});
  if (needs_cage && scene.surface && !bounds)
    return refuse(fmt::format("{} {}", quote(innermost_endless(*scene.surface).label()), no_cage));
  Plan plan = plan_scene(graph->values, shapes, scene, options);
  Module module = emit_scene(*graph, scene, plan, options);
  if (module.most_inlined_calls > most_inlined_calls) {
    return refuse(
        fmt::format("its shared shapes would make a driver inline over {} calls; use repeat, or share fewer levels",
                    most_inlined_calls));
  }

  if (module.text.size() > most_code_megabytes << 20U) {
    return refuse(
        fmt::format("its shader would be over {} MB, since so many of its shapes or values are unlike one "
                    "another; share or repeat shapes, or split the scene",
                    most_code_megabytes));
  }

  Core core = {.glsl = std::move(module.text),
               .comments = std::move(module.comments),
               .parameters = graph->parameters,
               .bounds = bounds,
               .has_effects = !scene.effects.empty(),
               .explanation = explain(*graph, scene, plan, options)};
  if (options.engine) {
    for (const auto& [pass, cage] : cages_of(scene))
      core.passes[pass] = cage ? std::optional(in_engine(*cage, *options.engine)) : std::nullopt;
    core.dropped = dropped_in_engine(*graph, scene, options.lighting);
    core.reads_world = in_world > 0 || core.has_effects || graph->values.reads_world;
  }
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
