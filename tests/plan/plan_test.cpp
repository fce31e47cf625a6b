// Which plan a graph gets, as `compile --explain` tells it.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "compiler/emit/core.hpp"
#include "tests/plan/random_graph.hpp"

namespace raygraph::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Core core_of(const std::string& graph, const GraphOptions& options = {}) {
  CoreResult result = build_core("g.json", graph, options);
  if (!result.core) throw std::runtime_error(to_text(result.problems.at(0)));
  return std::move(*result.core);
}

std::string bench_scene(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(RAYGRAPH_SOURCE_DIR "/tests/bench/scenes/" + name + ".json").rdbuf();
  return text.str();
}

/// A smooth union of spheres in rows of 40, under these parameters.
std::string spheres(int count, const std::string& blend = "0.1", const std::string& parameters = {}) {
  std::vector<std::string> shapes;
  shapes.reserve(count);
  for (int i = 0; i < count; ++i)
    shapes.push_back(fmt::format(R"({{"type": "sphere", "position": [{}, {}, 0]}})", i % 40, i / 40));
  return fmt::format(
      R"({{"raygraph": 1, "parameters": {{{}}}, "scene": {{"surface": {{"type": "smooth_union", "blend": {}, "shapes": [{}]}}}}}})",
      parameters, blend, fmt::join(shapes, ","));
}

TEST(Plan, ASmallSceneIsSolvedAndMarchedWithNoData) {
  const Core core = core_of(bench_scene("blob"));
  EXPECT_THAT(core.explanation, AllOf(HasSubstr("solve "), HasSubstr("march alone"), Not(HasSubstr("blocked"))));
  EXPECT_TRUE(core.data.empty());
}

TEST(Plan, StillShapesArePrunedAheadAndMovingOnesMasked) {
  EXPECT_THAT(core_of(bench_scene("figure")).explanation, AllOf(HasSubstr("prune ahead"), Not(HasSubstr("mask"))));
  EXPECT_THAT(core_of(bench_scene("swarm")).explanation, AllOf(HasSubstr("mask per ray"), Not(HasSubstr("prune"))));
}

TEST(Plan, LikePartsShareTheirCodeWithNoTexture) {
  const Core core = core_of(bench_scene("town"), {.self_contained = true});
  EXPECT_THAT(core.explanation, AllOf(HasSubstr("64 parts"), HasSubstr("1 piece of code")));
  EXPECT_TRUE(core.data.empty());
}

// Else the property test could pass without ever trying them.
TEST(Plan, TheRandomGraphsReachEveryKindOfPlan) {
  const auto plan = [](unsigned seed) { return core_of(random_graph(seed).text).explanation; };
  EXPECT_THAT(plan(0), HasSubstr("parts, each inside its own bound"));
  EXPECT_THAT(plan(3), AllOf(HasSubstr("solve "), HasSubstr("prune ahead")));
  EXPECT_THAT(plan(5), AllOf(HasSubstr("mask per ray"), Not(HasSubstr("prune ahead"))));
  EXPECT_THAT(plan(6), AllOf(HasSubstr("mask per ray"), HasSubstr("prune ahead")));
  EXPECT_THAT(plan(8), HasSubstr(" others: "));
  EXPECT_THAT(plan(11), HasSubstr("140 rows"));
}

TEST(Plan, NamesTheParameterThatBlocksPruning) {
  EXPECT_THAT(core_of(spheres(40, R"("melt")", R"("melt": {"default": 0.1})")).explanation,
              AllOf(HasSubstr(R"(give "melt" a min and a max)"), Not(HasSubstr("prune ahead"))));
  EXPECT_THAT(core_of(spheres(40, R"("melt")", R"("melt": {"default": 0.1, "min": 0, "max": 0.3})")).explanation,
              AllOf(HasSubstr("prune ahead"), Not(HasSubstr("blocked"))));
}

TEST(Plan, CodeDoesNotGrowWithLikeShapes) {
  const Core many = core_of(spheres(5000));
  EXPECT_LT(many.glsl.size(), 1.1 * static_cast<double>(core_of(spheres(50)).glsl.size()));
  EXPECT_LT(many.data.size() * sizeof(float), 16'000'000);
  EXPECT_LT(core_of(spheres(5000), {.optimize = false}).glsl.size(), many.glsl.size());
}

TEST(Plan, ALongChainOfBlendsGrowsItsBoundByOneBlend) {
  std::string chain = R"({"type": "sphere", "radius": 1})";
  for (int link = 0; link < 300; ++link) {
    chain = fmt::format(
        R"({{"type": "smooth_union", "blend": 0.1, "shapes": [{}, {{"type": "sphere", "radius": 1}}]}})", chain);
  }
  const Bounds bounds =
      core_of(fmt::format(R"({{"raygraph": 1, "scene": {{"surface": {}}}}})", chain), {.optimize = false})
          .bounds.value();
  EXPECT_GT(bounds.max[0], 1.09);
  EXPECT_LE(bounds.max[0], 1.1);
}

TEST(Plan, BakesTheSameDataEveryTime) {
  EXPECT_TRUE(core_of(bench_scene("town")).data == core_of(bench_scene("town")).data);
}

TEST(Plan, RefusesTooManyShapesWithNoTexture) {
  const CoreResult result = build_core("g.json", spheres(5000), {.self_contained = true});
  ASSERT_EQ(result.problems.size(), 1);
  EXPECT_THAT(result.problems[0].message, AllOf(HasSubstr("5001 shapes"), HasSubstr("at most 4096")));
}

}  // namespace
}  // namespace raygraph::test
