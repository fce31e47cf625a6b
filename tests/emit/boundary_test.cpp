// The core's exports for engines, under each engine's axes and each kind of projection.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/effects/hosted.hpp"

namespace raygraph::testing {
namespace {

using ::testing::HasSubstr;

struct Projection {
  const char* name;
  const char* matrix;  ///< From a view that looks down -Z, with the near plane 0.5 ahead.
  const char* depths;
  bool is_parallel;
  double (*buffer_depth)(double ahead);
};

// The perspective ones are off their axis, and see 10.5 ahead or without end.
constexpr std::array projections = {Projection{"OpenGL", "2,0,0,0, 0,2,0,0, 0.3,-0.1,-1.1,-1, 0,0,-1.05,0", "-1, 1",
                                               false, [](double z) { return 1.05 - 0.525 / z; }},
                                    Projection{"Direct3D, flipped", "2,0,0,0, 0,-2,0,0, 0.3,0,-1.05,-1, 0,0,-0.525,0",
                                               "0, 1", false, [](double z) { return 1.05 - 0.525 / z; }},
                                    Projection{"reversed, endless", "2,0,0,0, 0,2,0,0, 0.3,0,0,-1, 0,0,0.5,0", "1, 0",
                                               false, [](double z) { return 0.5 / z; }},
                                    Projection{"orthographic, reversed", "0.5,0,0,0, 0,0.5,0,0, 0,0,0.2,0, 0.1,0,1.1,1",
                                               "1, -1", true, [](double z) { return 1.05 - 0.1 * z; }}};

/// Mirrors the object, stretches it to twice its depth, and moves it by (0.5, 0, -1), all in the graph's axes.
/// The eye is at `eye_z` on the Z axis. `p` is a point on the ray, and the statements give `field` of the hit.
std::string probe_solid(const Projection& projection, double eye_z, const std::string& field) {
  return fmt::format(R"(
    mat4 to_engine = mat4(mat3(rg_to_engine(vec3(1, 0, 0)), rg_to_engine(vec3(0, 1, 0)), rg_to_engine(vec3(0, 0, 1))));
    placed.object_to_world = to_engine * mat4(-1,0,0,0, 0,1,0,0, 0,0,2,0, 0.5,0,-1,1) * inverse(to_engine);
    placed.world_to_object = inverse(placed.object_to_world);
    mat4 to_view = mat4(1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,-({}),1) * inverse(to_engine);
    rg_View view = rg_View(mat4({}) * to_view, vec2({}), true);
    rg_Solid solid = rg_solid(placed, view, rg_to_engine(p));
    vec3 position = rg_from_engine(solid.position);
    vec3 normal = normalize(rg_from_engine(solid.normal));
    return solid.is_hit ? {} : -1000.0;)",
                     eye_z, projection.matrix, projection.depths, field);
}

double ask(const std::string& graph, const std::string& probe, Point on_ray, Axes axes = Axes::graph,
           const Inputs& inputs = {}) {
  return load_probe(graph, probe, {}, {.engine = axes}).distances(std::vector{on_ray}, inputs)[0];
}

// In the world it is an ellipsoid round (0.3, 0.1, -1), with the radii 0.5, 0.5 and 1.
const std::string ball_graph = surface_graph(R"({"type": "sphere", "radius": 0.5, "position": [0.2, 0.1, 0]})");

TEST(Boundary, AMirroredStretchedBallHasItsMeshsDepthAndNormalEverywhere) {
  const Vec hit = {0.6, 0.1, -0.2};
  const Vec normal = Vec{0.3 / 0.25, 0, 0.8}.unit();
  const Vec eye = {0, 0, 4};
  for (const Axes axes : {Axes::graph, Axes::unity, Axes::unreal}) {
    for (const Projection& projection : projections) {
      SCOPED_TRACE(fmt::format("{}, axes {}", projection.name, static_cast<int>(axes)));
      const Vec behind = projection.is_parallel ? hit - Vec{0, 0, 2} : hit + (hit - eye) * 0.4;
      const Point on_ray = {static_cast<float>(behind.x), static_cast<float>(behind.y), static_cast<float>(behind.z)};
      const std::string errors = fmt::format(
          "distance(position, vec3(0.6, 0.1, -0.2)) + distance(normal, vec3({}, 0, {})) + "
          "100.0 * abs(rg_buffer_depth(view, solid.position) - {})",
          normal.x, normal.z, projection.buffer_depth(4.2));
      EXPECT_NEAR(ask(ball_graph, probe_solid(projection, eye.z, errors), on_ray, axes), 0, 5e-3);
    }
  }
}

TEST(Boundary, TheNearPlaneCutsAsItCutsAMesh) {
  const std::string two = surface_graph(
      R"({"type": "repeat", "spacing": [0, 0, 2], "count": [1, 1, 2], "position": [0.5, 0, 0], "shape": {"type": "sphere", "radius": 0.5}})");
  // The balls span z from 2 to 0 and from -2 to -4.
  for (const Projection& projection : projections) {
    EXPECT_NEAR(ask(two, probe_solid(projection, 2.6, "position.z"), {0, 0, -5}), 2, 2e-3) << projection.name;
    EXPECT_NEAR(ask(two, probe_solid(projection, 2.4, "position.z"), {0, 0, -5}), -2, 2e-3) << projection.name;
  }
}

TEST(Boundary, AShapeInTheWorldsSpaceStaysPut) {
  const std::string graph = scene_graph(R"("bounds": {"min": [-3, -3, -3], "max": [3, 3, 3]},
    "surface": {"type": "union", "position": [1, 0, 0], "rotation": [0, 40, 0], "scale": 0.5, "shapes": [
      {"type": "sphere", "radius": 0.5, "position": [0, 0, 1], "space": "world",
       "material": {"type": "unlit", "color": "world_p"}}]})");
  EXPECT_NEAR(ask(graph, probe_solid(projections[0], 4, "position.z + solid.emission.z"), {0, 0, -5}, Axes::unreal), 3,
              5e-3);
  expect_distances(graph, [](Vec p) { return std::max(ball(p - Vec{0, 0, 1}, 0.5), box(p, {6, 6, 6})); });
}

TEST(Boundary, ParametersArriveInTheEnginesAxesAndUnits) {
  const std::string graph = surface_graph(R"({"type": "sphere", "radius": "r", "position": "at"})", R"("parameters": {
    "r": {"kind": "length", "default": 0.5, "min": 0, "max": 1}, "at": {"kind": "point", "default": 0, "min": -4, "max": 4}})");
  const std::string probe = "return rg_nearest(CONTEXT, p, 1e18);";
  EXPECT_NEAR(ask(graph, probe, {1, 2, 4}, Axes::unreal, {0, {{"r", {0.5}}, {"at", {1, 3, 2}}}}),
              std::hypot(0.99, 1.98, 3.97) - 0.005, 1e-4);
  EXPECT_NEAR(ask(graph, probe, {1, 2, 4}, Axes::unity, {0, {{"at", {1, 2, -3}}}}), 0.5, 1e-4);
}

TEST(Boundary, AMaterialComesBackAsItsBaseColourAndMetalness) {
  const std::string graph = surface_graph(R"({"type": "sphere", "position": [0.5, 0, 0],
    "material": {"type": "pbr", "color": [0.8, 0.4, 0.2], "metallic": 0.3, "roughness": 0.6}})");
  const std::string errors =
      "distance(solid.albedo, vec3(0.8, 0.4, 0.2)) + distance(vec3(solid.metallic, solid.roughness, solid.specular), "
      "vec3(0.3, 0.6, 0.5))";
  EXPECT_NEAR(ask(graph, probe_solid(projections[0], 4, errors), {0, 0, -5}), 0, 1e-4);
}

TEST(Engines, AnEndlessSurfaceIsToldWhatToAdd) {
  const std::string sized = R"("surface": {"type": "sphere", "radius": "r"})";
  const std::string free = R"("parameters": {"r": {"default": 1}})";
  for (const std::string& engine : engine_names()) {
    for (const std::string& graph : {surface_graph(R"({"type": "plane"})"), scene_graph(sized, free)})
      EXPECT_THAT(printed(compile_graph("g.json", graph, {.targets = {engine}}).problems),
                  HasSubstr("add scene.bounds"));
    const std::string bounded = scene_graph(sized + R"(, "bounds": {"min": [-5, -5, -5], "max": [5, 5, 5]})", free);
    EXPECT_EQ(printed(compile_graph("g.json", bounded, {.targets = {engine}}).problems), "");
  }
}

TEST(Engines, CompileNamesWhatItLeavesOut) {
  const std::string graph = scene_graph(R"("surface": {"type": "sphere", "material": {"type": "toon"}}, "lights": [])");
  const auto notes = [&](Lighting lighting) {
    return fmt::format(
        "{}", ::testing::PrintToString(compile_graph("g.json", graph, {{.lighting = lighting}, {"three"}}).notes));
  };
  EXPECT_THAT(notes(Lighting::engine), ::testing::AllOf(HasSubstr("the lights"), HasSubstr("toon bands")));
  EXPECT_THAT(notes(Lighting::graph), ::testing::Not(::testing::AnyOf(HasSubstr("the lights"), HasSubstr("toon"))));
}

}  // namespace
}  // namespace raygraph::testing
