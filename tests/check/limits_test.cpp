// The limits of docs/format.md: what is just within them works, and what is past them is refused.
#include "raygraph/limits.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <pthread.h>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

auto is_refused_for(const std::string& cause) {
  return ElementsAre(::testing::Field(&Problem::message, HasSubstr(cause)));
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

/// Graphs that nest this deep: inline, by shapes' names, by values' names, and by subgraphs. Each is a ball of radius
/// 0.5 at x = 1.
std::vector<std::string> nested_graphs(int depth) {
  const std::string position = fmt::format(R"("position": [{}, 0, 0])", 1.0 / depth);
  const std::string level = fmt::format(R"({{"type": "union", {}, "shapes": [)", position);
  std::string shapes = R"("nodes": {)";
  std::string values = shapes;
  std::string subgraphs = R"("subgraphs": {)";
  for (int i = 0; i < depth; ++i) {
    shapes += fmt::format(R"("n{}": {}"n{}"]}}, )", i, level, i + 1);
    values += fmt::format(R"("n{}": {{"type": "value", "value": "n{} + {}"}}, )", i, i + 1, 1.0 / depth);
    subgraphs += fmt::format(R"("n{}": {{"output": {{"type": "n{}", {}}}}}, )", i, i + 1, position);
  }
  return {surface_graph(repeated(level, depth) + R"({"type": "sphere"})" + repeated("]}", depth)),
          surface_graph(R"("n0")", shapes + fmt::format(R"("n{}": {{"type": "sphere"}}}})", depth)),
          surface_graph(R"({"type": "sphere", "position": ["n0", 0, 0]})",
                        values + fmt::format(R"("n{}": {{"type": "value", "value": 0}}}})", depth)),
          surface_graph(R"({"type": "n0"})",
                        subgraphs + fmt::format(R"("n{}": {{"output": {{"type": "sphere"}}}}}})", depth))};
}

void on_small_stack(std::function<void()> work) {
  const auto call = [](void* given) -> void* {
    (*static_cast<std::function<void()>*>(given))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread = {};
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{1} << 20U);
  ASSERT_EQ(pthread_create(&thread, &attributes, call, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(Nesting, AThousandLevelsCompileAndRun) {
  for (const std::string& graph : nested_graphs(1000)) {
    expect_distances(graph, [](Vec p) { return ball(p - Vec{1, 0, 0}, 0.5); });
    expect_valid_everywhere(graph);
  }
}

TEST(Nesting, TheDeepestWorksOnASmallStack) {
  for (const std::string& graph : nested_graphs(9998)) {
    on_small_stack([&] {
      const CompileResult result = compile_graph("g.json", graph, {.targets = {"glsl"}});
      const Bounds bounds = result.bundle.value_or(Bundle{}).manifest.bounds.value_or(Bounds{});
      EXPECT_NEAR(bounds.max[0], 1.5, 0.01) << printed(result.problems);
    });
  }
}

TEST(Nesting, PastTheLimitIsRefusedOnce) {
  for (const std::string& graph : nested_graphs(10010))
    on_small_stack([&] { EXPECT_THAT(check_graph("g.json", graph), is_refused_for("nest more than 10000 deep")); });
}

TEST(Limits, AGraphAnImportAndAnImageHaveAtMost64Megabytes) {
  const std::string large = surface_graph(R"({"type": "sphere"})") + std::string(max_file_bytes, ' ');
  const GraphOptions options = {.read_file = [&](const std::string&) { return std::optional(large); }};
  for (const std::string& graph : {large, surface_graph(R"({"type": "sphere"})", R"("imports": ["a.json"])"),
                                   surface_graph(R"({"type": "sphere", "radius": "1 + map.r"})",
                                                 R"("nodes": {"map": {"type": "image", "image": "a.png"}})")}) {
    EXPECT_THAT(check_graph("g.json", graph, options), is_refused_for("over 64 MB"));
  }
}

TEST(Limits, PlainNodesAndThoseOfSubgraphsCountTogether) {
  const auto united = [](const std::string& type, int count) {
    return fmt::format(R"({{"type": "union", "shapes": [{}{{"type": "box"}}]}})",
                       repeated(fmt::format(R"({{"type": "{}"}}, )", type), count));
  };
  const std::string graph =
      surface_graph(united("row", 190), fmt::format(R"("nodes": {{"a": {}}}, "subgraphs": {{"row": {{"output": {}}}}})",
                                                    united("box", 10000), united("box", 1000)));
  EXPECT_THAT(check_graph("g.json", graph), is_refused_for("over 200000 nodes"));
}

Problems compile_problems(const std::string& surface) {
  return compile_graph("g.json", surface_graph(surface), {.targets = {"spirv"}}).problems;
}

std::string nested_in(const std::string& modifier, int depth) {
  return repeated("{" + modifier + R"(, "shape": )", depth) + R"({"type": "sphere"})" + repeated("}", depth);
}

TEST(Limits, CopiesAtOnePointMultiply) {
  EXPECT_THAT(compile_problems(nested_in(R"("type": "mirror")", 13)), IsEmpty());
  EXPECT_THAT(compile_problems(nested_in(R"("type": "mirror")", 14)), is_refused_for("tries 16384 copies"));
  EXPECT_THAT(compile_problems(nested_in(R"("type": "repeat", "spacing": 0.2)", 1)), IsEmpty());
  EXPECT_THAT(compile_problems(nested_in(R"("type": "repeat", "spacing": 0.02)", 1)), is_refused_for("may hang a GPU"));
}

TEST(Limits, LoopsNest32Deep) {
  EXPECT_THAT(compile_problems(nested_in(R"("type": "bend", "rate": 1)", 32)), IsEmpty());
  EXPECT_THAT(compile_problems(nested_in(R"("type": "bend", "rate": 1)", 33)), is_refused_for("more than 32 deep"));
}

TEST(Limits, AShaderHasAtMost4Megabytes) {
  const std::string name(40, 'n');
  std::string sum = "1";
  for (int i = 1; i <= 100000; ++i) sum += fmt::format(" + sin({}.123 * {} + 0.{}1)", i, name, i);
  const std::string graph = surface_graph(fmt::format(R"({{"type": "sphere", "radius": "{}"}})", sum),
                                          fmt::format(R"("parameters": {{"{}": {{"default": 1}}}})", name));
  EXPECT_THAT(compile_graph("g.json", graph, {.targets = {"spirv"}}).problems, is_refused_for("over 4 MB"));
}

TEST(Limits, StepCountsMultiplyUpToAParametersMax) {
  const auto problems = [](int most_samples) {
    return check_graph("g.json",
                       scene_graph(R"("camera": {"samples": "n"},
                                      "effects": [{"type": "volume", "steps": 1024, "shadow_steps": 64}])",
                                   fmt::format(R"("parameters": {{"n": {{"default": 1, "max": {}}}}})", most_samples)));
  };
  EXPECT_THAT(problems(4), IsEmpty());
  EXPECT_THAT(problems(64), is_refused_for("may hang a GPU: 64 camera samples x 2 rays"));
}

}  // namespace
}  // namespace raygraph::testing
