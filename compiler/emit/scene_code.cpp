#include "compiler/emit/scene_code.hpp"

#include <fmt/format.h>

#include "compiler/emit/boundary.hpp"
#include "compiler/emit/cluster_code.hpp"
#include "compiler/emit/effects/effects.hpp"
#include "compiler/emit/frame_code.hpp"
#include "compiler/emit/group_code.hpp"
#include "compiler/emit/image_code.hpp"
#include "compiler/emit/light_code.hpp"
#include "compiler/emit/material_code.hpp"
#include "compiler/emit/picture_code.hpp"
#include "compiler/emit/radiance_code.hpp"
#include "compiler/emit/rays.hpp"

namespace raygraph {
namespace {

constexpr std::string_view queries = R"(
float rg_nearest(${parameters}const vec3 p, const float reach) {
  float nearest = ${far};
  ${nearest}
  return nearest;
}

float rg_leave_solid(${parameters}const rg_Ray ray, const int max_steps) {
  ${leave_statements}
  float t = ray.start;
  [[dont_unroll]] for (int steps = 0; steps < max_steps; ++steps) {
    float clearance = 2.0 * max(ray.margin, ray.spread * t);
    float d = rg_nearest(${arguments}ray.origin + t * ray.direction, 2.0 * clearance);
    if (d >= (steps == 0 ? 0.0 : clearance) || t > ray.end) return t;
    t += max(-d * ${leave_stride}, 0.5 * clearance);
  }
  return ray.end + ray.end;
}

rg_Hit rg_trace(${parameters}const rg_Ray ray, const int max_steps) {
  rg_Hit hit = rg_Hit(${far}, 0.0, ray.origin, -ray.direction, ${no_surface});
  ${trace}
  return hit;
}

float rg_shadow(${parameters}const rg_Ray ray, const int max_steps) {
  float lit = 1.0;
  ${shadow}
  return clamp(lit, 0.0, 1.0);
}

float rg_occlusion(${parameters}const vec3 p, const vec3 normal, const float radius) {
  if (radius <= 0.0) return 1.0;
  rg_Ray ray = rg_Ray(p, normal, radius, radius, radius, 0.0);
  rg_Taps taps = rg_Taps(vec4(1.0), 1.0);
  ${occlusion}
  return 0.2 * (dot(max(taps.first, 0.0), vec4(1.0)) + max(taps.last, 0.0));
}
)";

constexpr std::string_view plane_hit = R"({
  float t = rg_plane_trace(ray, ${plane});
  if (t < hit.t) {
    vec3 p = ray.origin + t * ray.direction;
?object_point vec3 object_p = p;
?reads_hit vec3 normal = ${normal};
?reads_hit vec3 view = -ray.direction;
?reads_hit float step_count = hit.steps;
    ${statements}
    hit = rg_Hit(t, hit.steps, p, ${normal}, ${surface});
  }
}
)";

constexpr std::string_view distance_function = R"(
float rg_distance(const rg_Inputs inputs, ${data}const vec3 p) {
?frame rg_Frame frame = rg_frame(inputs);
  return rg_nearest(${arguments}p, ${far});
}
)";

bool reads_frame(const Graph& graph) {
  return std::ranges::any_of(graph.nodes, [](const Node& node) {
    const auto moves = [](const auto& values) { return varies_with(values, uses::frame); };
    return moves(node.values) || moves(std::array{node.result}) || std::ranges::any_of(node.items, moves) ||
           (node.type != nullptr && node.type->custom != nullptr);
  });
}

class SceneWriter {
 public:
  SceneWriter(Graph& graph, const Scene& scene, const Plan& plan)
      : graph_(graph),
        values_(graph.values),
        scene_(scene),
        plan_(plan),
        module_([this](const Function& function, const std::string& signature) {
          return define_cluster(function, signature);
        }) {
    const bool has_frame = reads_frame(graph) || !scene.effects.empty() || !values_.to_world.empty();
    module_.surface_fields = values_.surface_fields;
    if (!plan.data.empty()) module_.samplers.emplace_back("data");
    for (const ImageUse& image : values_.images) {
      module_.samplers.push_back(image.identifier);
      if (image.is_3d) module_.samplers_3d.insert(image.identifier);
    }
    context_ = {{"parameters", has_frame ? "const rg_Frame frame, " : ""},
                {"arguments", has_frame ? "frame, " : ""},
                {"frame", flag(has_frame)},
                {"data", ""},
                {"far", literal(far_away)}};
    for (const std::string& sampler : module_.samplers) {
      context_["data"] += module_.sampler_parameter(sampler) + ", ";
      context_["arguments"] += sampler + ", ";
    }
    context_["parameters"] += context_["data"];
    for (const std::string list : {"parameters", "arguments"})
      context_["only_" + list] = context_[list].substr(0, context_[list].rfind(','));
  }

  Module write(const GraphOptions& options) {
    context_.merge(effect_flags(scene_, options));
    if (options.engine) {
      context_.merge(boundary_terms(*options.engine));
      add_boundary_hooks(module_, context_);
    }
    add_frame(module_, graph_, options.engine, context_);
    add_ray_library(module_, scene_.march.fineness);
    add_slice_readers(module_, values_.images);
    for (const Cluster& cluster : plan_.clusters) add_cluster_helpers(module_, cluster, context_);
    for (const Group& group : plan_.groups) add_group(module_, group, context_);
    add_queries();
    if (options.engine || !scene_.effects.empty()) add_world_shadow(module_, scene_, context_);
    add_effects(module_, scene_, plan_, context_);
    add_materials(module_);
    if (options.engine) {
      add_engine_shading(options);
    } else {
      add_lights(module_, scene_, context_);
      add_picture(module_, scene_, plan_, options, context_);
    }
    module_.add(fill(distance_function, context_));
    module_.comments.insert({
        {"rg_nearest", "The distance to the surface; exact where it is under reach."},
        {"rg_leave_solid", "Where a ray that starts inside a solid gets clear of it."},
        {"rg_trace", "The first hit along a ray."},
        {"rg_shadow", "1 in full light, 0 in full shadow. The ray's spread is the softness."},
        {"rg_occlusion", "1 in the open, less where other surfaces are near."},
        {"rg_distance", "The exact value of the graph's surface at a point."},
    });
    return std::move(module_);
  }

 private:
  std::string define_cluster(const Function& function, const std::string& signature) {
    const auto cluster = std::ranges::find_if(
        plan_.clusters, [&](const Cluster& c) { return c.distance == &function || c.surface == &function; });
    return cluster_function(module_, *cluster, cluster->surface == &function, signature);
  }

  /// An engine draws the effects in passes of their own.
  void add_engine_shading(const GraphOptions& options) {
    Scene bare = scene_;
    bare.effects.clear();
    Fill context = effect_flags(bare, options);
    context.insert(context_.begin(), context_.end());
    if (options.lighting == Lighting::graph) {
      add_lights(module_, bare, context);
      add_radiance(module_, bare, context);
    }
    add_boundary_exports(module_, scene_, context_);
  }

  /// The statements that put one question to every plane and every group.
  std::string ask_all(std::string_view of_plane, std::string_view of_group) {
    Block block(module_);
    for (const Plane& plane : plan_.planes) {
      Fill with = {{"plane", block(build(Op::construct, plane.gradient, plane.offset))}};
      block.add(fill(of_plane, with));
    }
    return block.take() + ask_groups(of_group);
  }

  [[nodiscard]] std::string ask_groups(std::string_view question) const {
    std::string statements;
    for (const Group& group : plan_.groups)
      statements += fill(question, {{"name", group.name}, {"arguments", context_.at("arguments")}});
    return statements;
  }

  std::string trace_planes() {
    Block block(module_);
    std::string statements;
    for (const Plane& plane : plan_.planes) {
      Fill with = {{"plane", block(build(Op::construct, plane.gradient, plane.offset))},
                   {"normal", block(plane.gradient / length(plane.gradient))}};
      statements += block.take();
      block.scope([&] { with["surface"] = block.results(plane.surface); });
      with["statements"] = block.take();
      with["reads_hit"] = flag(varies_with(plane.surface, uses::hit));
      with["object_point"] = flag(varies_with(plane.surface, uses::object_point));
      statements += fill(plane_hit, with);
    }
    return statements;
  }

  void add_queries() {
    Block block(module_);
    const Slope* slope = scene_.clipped ? &scene_.clipped->shape->slope : nullptr;
    Fill with = context_;
    with["no_surface"] = block.results(Fields::unpainted(values_.constant(0)));
    with["leave_stride"] =
        block(slope != nullptr ? 1.0 / (slope->local + slope->object * scene_.clipped->placement.least_scale)
                               : values_.constant(1));
    with["leave_statements"] = block.take();
    with["nearest"] = ask_all("nearest = min(nearest, dot(${plane}, vec4(p, 1.0)));\n",
                              "nearest = ${name}_nearest(${arguments}p, reach, nearest);\n");
    with["trace"] = trace_planes() + ask_groups("hit = ${name}_trace(${arguments}ray, max_steps, hit);\n");
    with["shadow"] = ask_all("lit = min(lit, rg_plane_shadow(ray, ${plane}));\n",
                             "lit = ${name}_shadow(${arguments}ray, max_steps, lit);\n");
    with["occlusion"] = ask_all("taps = rg_plane_occlusion(ray, ${plane}, taps);\n",
                                "taps = ${name}_occlusion(${arguments}ray, taps);\n");
    module_.add(fill(queries, with));
  }

  Graph& graph_;
  Values& values_;
  const Scene& scene_;
  const Plan& plan_;
  Module module_;
  Fill context_;
};

}  // namespace

Module emit_scene(Graph& graph, const Scene& scene, const Plan& plan, const GraphOptions& options) {
  return SceneWriter(graph, scene, plan).write(options);
}

}  // namespace raygraph
