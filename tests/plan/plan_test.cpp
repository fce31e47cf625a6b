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

/// A union of copies of a shape in rows of 20. `{0}` in it is a number from 0.2 to 0.3, unlike in each copy.
std::string varied(int count, const std::string& shape, const std::string& nodes = {}) {
  std::vector<std::string> shapes;
  shapes.reserve(count);
  for (int i = 0; i < count; ++i) {
    shapes.push_back(fmt::format(R"({{"position": [{}, 0, {}], {}}})", 2 * (i % 20) + 1, 2 * (i / 20) + 1,
                                 fmt::format(fmt::runtime(shape), 0.2 + 0.1 * i / count)));
  }
  return fmt::format(
      R"({{"raygraph": 1, "nodes": {{{}}}, "scene": {{"surface": {{"type": "union", "shapes": [{}]}}}}}})", nodes,
      fmt::join(shapes, ","));
}

double shapes_to_a_cell(const Core& core) {
  const std::size_t count = core.explanation.find(" shapes, ");
  return std::stod(core.explanation.substr(count).substr(std::string_view(" shapes, ").size()));
}

TEST(Plan, ShapesWithLoopsOrModifiersArePrunedAndShareTheirCode) {
  const std::string box = R"("shape": {{"type": "box", "size": {0}, "position": [0.4, 0, 0]}})";
  for (const std::string& shape : std::vector<std::string>{
           R"("type": "ellipsoid", "radii": [{0}, 0.4, 0.5])", R"("type": "bezier_tube", "radius": {0})",
           R"("type": "helix", "major_radius": {0})", R"("type": "shell", )" + box, R"("type": "mirror", )" + box,
           R"("type": "radial_repeat", )" + box, R"("type": "bend", "rate": 40, )" + box,
           R"("type": "repeat", "spacing": [0, {0}, 0], "count": [0, 3, 0], )" + box,
           R"j("type": "displace", "amount": "0.2 * {0} * gradient_noise(5 * p)", )j" + box}) {
    const Core core = core_of(varied(60, shape));
    EXPECT_LT(shapes_to_a_cell(core), 4) << shape;
    EXPECT_LT(core.glsl.size(), 1.1 * static_cast<double>(core_of(varied(30, shape)).glsl.size())) << shape;
  }
}

TEST(Plan, AClusterUnderAModifierStillHidesItsNeighbours) {
  std::string row = R"({"type": "sphere", "radius": 0.1})";
  for (int i = 1; i < 20; ++i)
    row += fmt::format(R"(, {{"type": "sphere", "radius": 0.1, "position": [0, {}, 0]}})", 0.1 * i);
  Core core = core_of(varied(40, R"("type": "offset", "amount": {0}, "shape": "row")",
                             fmt::format(R"("row": {{"type": "smooth_union", "shapes": [{}]}})", row)));
  core.explanation.erase(0, core.explanation.rfind("prune ahead"));
  EXPECT_THAT(core.explanation, HasSubstr("40 shapes"));
  EXPECT_LT(shapes_to_a_cell(core), 4);
}

TEST(Plan, ManyShapesOfAUsersGlslAreMaskedAndShareTheirCode) {
  const Core core = core_of(varied(60, R"j("type": "glsl_shape", "code": "return length(p) - size;", "min": -0.3,
                                           "max": 0.3, "slope": 1, "inputs": {{"size": {0}}})j"));
  EXPECT_THAT(core.explanation, AllOf(HasSubstr("mask per ray"), Not(HasSubstr("prune ahead"))));
  EXPECT_EQ(core.glsl.find("length(p) - size"), core.glsl.rfind("length(p) - size"));
  EXPECT_THAT(core.glsl, HasSubstr("length(p) - size"));
}

TEST(Plan, ALaterEditHidesEarlierOnesThroughAnyNumberOfCuts) {
  std::string nodes = R"("n0": {"type": "sphere"})";
  constexpr int edits = 1500;
  for (int i = 1; i < edits; ++i) {
    nodes += fmt::format(
        R"(, "n{}": {{"type": "{}", "shapes": ["n{}", {{"type": "sphere", "radius": 0.3, "position": [{}, {}, {}]}}]}})",
        i, std::array{"smooth_union", "union", "subtract"}.at(i % 3), i - 1, i % 20, i / 20 % 20, i / 400);
  }
  const Core core =
      core_of(fmt::format(R"({{"raygraph": 1, "nodes": {{{}}}, "scene": {{"surface": "n{}"}}}})", nodes, edits - 1));
  EXPECT_LT(shapes_to_a_cell(core), 5);
}

TEST(Plan, CodeGrowsLinearlyWithAChainOfModifiersAndMaterials) {
  const auto code_size = [](int links) {
    std::string chain = R"({"type": "sphere"})";
    for (int i = 0; i < links; ++i) {
      chain = fmt::format(R"({{"type": "shell", "shape": {{"type": "union", "shapes": [{}, {{"type": "box",
                              "position": [{}, 0, 0], "material": {{"type": "lambert", "color": {}}}}}]}}}})",
                          chain, i, 1.0 / (i + 1));
    }
    return core_of(fmt::format(R"({{"raygraph": 1, "scene": {{"surface": {}}}}})", chain)).glsl.size();
  };
  EXPECT_LT(code_size(200), 5 * code_size(50));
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
