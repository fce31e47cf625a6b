// The engines' files as text. tests/engines runs them.
#include <gmock/gmock.h>

#include "tests/targets/fixture.hpp"

namespace raygraph::testing {
namespace {

using ::testing::HasSubstr;

TEST(Engines, GetColoursInSrgb) {
  const std::string graph = R"({"raygraph": 1, "parameters": {"tint": {"kind": "color", "default": [0.002, 0.5, 4]}},
    "scene": {"surface": {"type": "sphere", "material": {"type": "unlit", "color": "tint"}}}})";
  const CompileResult result = compile_graph("a.json", graph, {.targets = {"godot", "unity-urp"}});
  ASSERT_EQ(text_of(result.problems), "");
  const Bundle bundle = result.bundle.value_or(Bundle{});
  EXPECT_THAT(bundle.files.at("a.gd"), ::testing::ContainsRegex(R"(Color\(0.02584[0-9]*, 0.73535[0-9]*, 1.82479)"));
  // Above 1, Unity decodes by a power of 2.2.
  EXPECT_THAT(bundle.files.at("a.urp.shader"),
              ::testing::ContainsRegex(R"(= \(0.02584[0-9]*, 0.73535[0-9]*, 1.87786)"));
}

TEST(Engines, RefuseAnEndlessSurfaceBeforeOtherTargetsAreCompiled) {
  int builds = 0;
  CompileOptions options{.targets = {"glsl", "three", "unreal"}};
  options.graph.read_file = [&builds](const std::string& /*path*/) {
    ++builds;
    return R"({"raygraph": 1, "subgraphs": {"floor": {"output": {"type": "plane"}}}})";
  };
  const std::string graph = R"({"raygraph": 1, "imports": ["floor.json"], "scene": {"surface": {"type": "floor"}}})";
  EXPECT_THAT(text_of(compile_graph("a.json", graph, options).problems), HasSubstr("add scene.bounds"));
  EXPECT_EQ(builds, 1);
}

TEST(Engines, WriteEveryPassAndTexture) {
  const std::string graph = R"({"raygraph": 1,
    "parameters": {"size": {"default": 0.5, "min": 0, "max": 1}, "skin": {"kind": "texture", "default": "a.png"},
                   "smoke": {"kind": "texture3d", "default": "b.png", "tiles": [2, 1]}},
    "nodes": {"puff": {"type": "image_3d", "image": "smoke"}},
    "scene": {
      "surface": {"type": "sphere", "radius": "size",
                  "material": {"type": "lambert", "color": {"type": "image", "image": "skin"}}},
      "effects": [{"type": "volume", "density": "puff.r"}, {"type": "water"}, {"type": "caustics"}]}})";
  CompileOptions options{.targets = engine_names(), .library = true};
  options.targets.emplace_back("msl");
  options.graph.read_file = [](const std::string& /*path*/) { return image_core(1).images[0].bytes; };
  const CompileResult result = compile_graph("a.json", graph, options);
  ASSERT_EQ(text_of(result.problems), "");
  const Bundle bundle = result.bundle.value_or(Bundle{});
  const auto shaders = [&bundle](const std::string& target) {
    std::string names;
    for (const Shader& shader : bundle.manifest.targets.at(target)) names += shader.file + ' ';
    return names;
  };
  EXPECT_EQ(shaders("godot"), "a.gdshader a.media.gdshader a.water.gdshader ");
  EXPECT_EQ(shaders("unity-builtin"), "a.builtin.shader a.media.builtin.shader a.water.builtin.shader ");
  EXPECT_EQ(shaders("unreal"), "a.ush a.media.ush a.caustics.ush a.water.ush ");
  EXPECT_THAT(bundle.files.at("a.js"), HasSubstr("size: [1, 2, 2]"));
  EXPECT_THAT(bundle.files.at("a.u_smoke.urp.asset"), HasSubstr("m_Depth: 2\n"));
  EXPECT_THAT(bundle.files.at("a.metal.h"), HasSubstr("rg_A_water_pixel("));
}

}  // namespace
}  // namespace raygraph::testing
