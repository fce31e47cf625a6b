// The optimiser must never change the picture. RAYGRAPH_SEEDS=N tries N seeds instead of two for each layout.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <random>

#include "cli/verify/verify.hpp"
#include "raygraph/compile.hpp"
#include "tests/plan/random_graph.hpp"

namespace raygraph::test {
namespace {

unsigned seed_count() {
  const char* count = std::getenv("RAYGRAPH_SEEDS");
  return count != nullptr ? static_cast<unsigned>(std::stoul(count)) : 2 * layout_count;
}

class RandomGraphs : public testing::TestWithParam<unsigned> {
 protected:
  Renderer load(const GraphOptions& options, Program program) {
    static const Device device = Device::open(Api::vulkan);
    const CompileResult result =
        compile_graph("random.json", graph_.text, {options, {"spirv"}, Stage::fragment, program});
    if (!result.bundle) throw std::runtime_error(to_text(result.problems.at(0)));
    return device.load(*result.bundle);
  }

  void keep(const std::string& ending, const std::string& bytes) {
    std::ofstream(fmt::format("{}random_{}{}", testing::TempDir(), GetParam(), ending), std::ios::binary) << bytes;
  }

  void TearDown() override {
    if (HasFailure()) keep(".json", graph_.text);
  }

  /// Every seed tries the default plan, and every third also the plan with no texture.
  static std::vector<GraphOptions> plans() {
    if ((GetParam() + GetParam() / layout_count) % 3 != 0) return {{}};
    return {{}, {.self_contained = true}};
  }

  const RandomGraph graph_ = random_graph(GetParam());
};

TEST_P(RandomGraphs, KeepTheirPictures) {
  constexpr Size size = {160, 120};
  Renderer plain = load({.optimize = false}, Program::picture);
  for (const GraphOptions& options : plans()) {
    Renderer optimised = load(options, Program::picture);
    for (const Inputs& moment : graph_.moments) {
      const Picture expected = plain.draw(size, moment);
      const Picture drawn = optimised.draw(size, moment);
      const Difference difference = compare(expected, drawn);
      if (is_within(difference, other_plan_limits)) continue;
      if (is_as_true(drawn, expected, load(true_picture_options(), Program::picture).draw(size, moment))) continue;
      keep(".png", encode_png(difference_picture(expected, drawn)));
      ADD_FAILURE() << fmt::format(
          "at time {}, self-contained {}: mean {:.3f}, {:.3f}% over 24, {} blocks; see {}random_{}.*", moment.time,
          options.self_contained, difference.mean, 100 * difference.share_over_24, difference.blocks_over_12,
          testing::TempDir(), GetParam());
    }
  }
}

TEST_P(RandomGraphs, KeepTheirDistances) {
  std::mt19937 random(GetParam());
  std::vector<Point> points(4000);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (float& x : points[i]) x = (static_cast<float>(random() % 20001) / 1e4F - 1) * (i % 8 == 0 ? 12.0F : 2.2F);
  }
  // Pruning may leave out what is two blends beyond the nearest shape, which moves the distance by under 1/64 blend.
  constexpr float tolerance = 0.25F / 64;
  Renderer plain = load({.optimize = false}, Program::distance);
  for (const GraphOptions& options : plans()) {
    Renderer optimised = load(options, Program::distance);
    for (const Inputs& moment : graph_.moments) {
      const std::vector<float> expected = plain.distances(points, moment);
      const std::vector<float> found = optimised.distances(points, moment);
      for (std::size_t i = 0; i < points.size(); ++i) {
        ASSERT_NEAR(std::min(found[i], 1e9F), std::min(expected[i], 1e9F), tolerance) << fmt::format(
            "at {} and time {}, self-contained {}", fmt::join(points[i], " "), moment.time, options.self_contained);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomGraphs, testing::Range(0U, seed_count()));

}  // namespace
}  // namespace raygraph::test
