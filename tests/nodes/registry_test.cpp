// Holds every shape and value of the library to what its file declares, at seeded random points and inputs.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/nodes/specimen.hpp"

namespace raygraph::testing {
namespace {

using Points = std::vector<Vec>;
using Distances = std::vector<float>;

/// The software drivers' `atan`, `sin` and `cos` are good to about this.
double noise(Vec p, double distance) { return 2e-4 * (1 + p.length() + std::abs(distance)); }

std::string text_of(Vec p) { return fmt::format("({:.6g}, {:.6g}, {:.6g})", p.x, p.y, p.z); }

/// One specimen's shaders, and the checks for one set of inputs at a time.
class Trial {
 public:
  Trial(const NodeType& type, const Specimen& specimen)
      : type_(type),
        specimen_(specimen),
        vulkan_(load(specimen.graph(), Program::distance, example_options(false), "spirv")),
        opengl_(load(specimen.graph(), Program::distance, example_options(true), "glsl")) {}

  void run(int rounds) {
    check({});
    EXPECT_LT(std::ranges::min(distances_), 0) << "nothing is inside";
    EXPECT_GT(std::ranges::max(distances_), 0) << "nothing is outside";
    check(specimen_.least_inputs());
    for (int i = 0; i < rounds && !::testing::Test::HasFailure(); ++i) check(specimen_.random_inputs(random_));
  }

 private:
  void check(const Inputs& inputs) {
    SCOPED_TRACE(fmt::format("time {}, inputs {}", inputs.time, inputs.parameters));
    inputs_ = inputs;
    promises_ = specimen_.promises(inputs);
    points_.clear();
    for (const double reach : {0.3, 0.6, 0.6, 1.0, 2.0, 6.0}) {
      for (int i = 0; i < 100; ++i) points_.push_back(random_vector(reach));
    }
    distances_ = at(points_);

    check_agreement();
    check_bound(points_, distances_);
    check_special_points();
    if (!promises_.is_rough) promises_.is_global ? check_slope_everywhere() : check_slope_to_surface();
    if (type_.is_shape()) check_slope_of_inputs();
    if (type_.is_exact) check_exactness();
  }

  Vec random_vector(double reach) {
    std::uniform_real_distribution within(-reach, reach);
    return {within(random_), within(random_), specimen_.is_flat() ? 0 : within(random_)};
  }

  static Distances ask(Renderer& renderer, const Points& points, const Inputs& inputs) {
    std::vector<Point> floats;
    for (const Vec p : points) {
      floats.push_back({static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)});
    }
    return renderer.distances(floats, inputs);
  }

  Distances at(const Points& points) { return ask(vulkan_, points, inputs_); }

  void check_agreement() {
    const Distances others = ask(opengl_, points_, inputs_);
    int differing = 0;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      differing += std::abs(others[i] - distances_[i]) <= noise(points_[i], distances_[i]) ? 0 : 1;
    }
    // At a jump, rounding decides the side.
    EXPECT_LE(differing, promises_.is_global ? 0 : 3) << "points where optimised OpenGL is not plain Vulkan";
  }

  void check_bound(const Points& points, const Distances& distances) const {
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_TRUE(std::isfinite(distances[i])) << "at " << text_of(points[i]);
      const double least = promises_.least_distance(points[i]);
      if (least <= 0) continue;
      ASSERT_GE(distances[i], least - noise(points[i], least)) << "the bound fails at " << text_of(points[i]);
    }
  }

  // The origin, the axes and the diagonals, where angles and directions are undefined.
  void check_special_points() {
    Points lattice;
    for (const double x : {-1.0, -0.25, 0.0, 0.25, 1.0}) {
      for (const double y : {-1.0, -0.25, 0.0, 0.25, 1.0}) {
        for (const double z : {-1.0, 0.0, 0.25}) lattice.push_back({x, y, specimen_.is_flat() ? 0 : z});
      }
    }
    const Distances distances = at(lattice);
    check_bound(lattice, distances);
    if (promises_.is_global && !promises_.is_rough) check_slope_round(lattice, distances, 0.003);
  }

  void check_slope_round(const Points& points, const Distances& distances, double reach) {
    Points moved = points;
    for (Vec& p : moved) p = p + random_vector(reach);
    const Distances there = at(moved);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_LE(std::abs(there[i] - distances[i]),
                1.01 * promises_.slope * (moved[i] - points[i]).length() + noise(points[i], there[i]))
          << "the slope " << promises_.slope << " fails from " << text_of(points[i]) << " to " << text_of(moved[i]);
    }
  }

  void check_slope_everywhere() {
    for (const double reach : {0.02, 0.3}) check_slope_round(points_, distances_, reach);
  }

  void check_slope_to_surface() {
    Points inside;
    Points outside;
    for (std::size_t i = 0; i < points_.size(); ++i) (distances_[i] < 0 ? inside : outside).push_back(points_[i]);
    if (inside.empty() || outside.empty()) return;
    Points surface;
    for (std::size_t i = 0; i < outside.size(); ++i) surface.push_back(inside[i % inside.size()]);
    for (int halving = 0; halving < 16; ++halving) {
      Points middles;
      for (std::size_t i = 0; i < outside.size(); ++i) middles.push_back((surface[i] + outside[i]) * 0.5);
      const Distances there = at(middles);
      for (std::size_t i = 0; i < outside.size(); ++i) (there[i] < 0 ? surface : outside)[i] = middles[i];
    }
    const Distances zeros(surface.size());
    for (const double reach : {0.02, 0.1, 0.5, 2.0}) check_slope_round(surface, zeros, reach);
  }

  void check_slope_of_inputs() {
    for (const InputType& input : type_.inputs) {
      Inputs changed = inputs_;
      const auto found = changed.parameters.find(Specimen::parameter_of(input.name));
      if (input.is_uniform || found == changed.parameters.end()) continue;
      constexpr float step = 0.03F;
      found->second[random_() % found->second.size()] += step;
      const Distances there = ask(vulkan_, points_, changed);
      for (std::size_t i = 0; i < points_.size(); ++i) {
        ASSERT_LE(std::abs(there[i] - distances_[i]), 1.01 * step + noise(points_[i], there[i]))
            << input.name << " must be uniform: see " << text_of(points_[i]);
      }
    }
  }

  // With a slope of 1, a distance is the true one if a step of that length down the gradient ends on the surface.
  void check_exactness() {
    constexpr double h = 2e-3;
    Points probes;
    for (const Vec p : points_) {
      for (const Vec step : {Vec{h, 0, 0}, Vec{0, h, 0}, Vec{0, 0, h}})
        probes.insert(probes.end(), {p + step, p - step});
    }
    const Distances around = at(probes);
    Points landings;
    std::vector<std::size_t> starts;
    std::size_t creased = 0;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const float* d = &around[6 * i];
      const Vec gradient = Vec{d[0] - d[1], d[2] - d[3], d[4] - d[5]} * (0.5 / h);
      if (std::abs(gradient.length() - 1) > 0.002 * (1 + points_[i].length())) {
        ++creased;
      } else if (distances_[i] > 0 || inputs_.parameters.empty()) {
        // A tube that overlaps itself understates its depth, so only the example is tried from inside.
        landings.push_back(points_[i] - gradient.unit() * distances_[i]);
        starts.push_back(i);
      }
    }
    ASSERT_LE(creased, points_.size() / 10) << "points where the gradient is not a unit vector";
    const Distances left = at(landings);
    for (std::size_t i = 0; i < landings.size(); ++i) {
      const double way = std::abs(distances_[starts[i]]);
      // Beside a crease the gradient leans a little.
      ASSERT_LE(std::abs(left[i]), 0.002 + 0.15 * way)
          << "no surface lies " << way << " from " << text_of(points_[starts[i]]);
    }
    const auto is_off = [](float distance) { return std::abs(distance) > 0.004; };
    EXPECT_LE(std::ranges::count_if(left, is_off), left.size() / 25) << "steps that miss the surface";
  }

  const NodeType& type_;
  const Specimen& specimen_;
  Renderer vulkan_;
  Renderer opengl_;
  std::mt19937 random_{1};
  Inputs inputs_;
  Promises promises_;
  Points points_;
  Distances distances_;
};

void check_pictures_agree(const Specimen& specimen) {
  const auto draw = [&](const char* target) {
    return load(specimen.graph(), Program::picture, example_options(true), target).draw({16, 16});
  };
  const Picture vulkan = draw("spirv");
  const Picture opengl = draw("glsl");
  EXPECT_GT(pixel(vulkan, 8, 8).length(), 0);
  EXPECT_LE((pixel(vulkan, 8, 8) - pixel(opengl, 8, 8)).length(), 3);
}

std::vector<std::string> shapes_and_values() {
  std::vector<std::string> names;
  for (const auto& [name, type] : node_types()) {
    // Other functions are parts of nodes, and are tried through those.
    const bool declares_slope = std::ranges::count(type.body, "result_slope", &Statement::name) > 0;
    if (type.is_shape() || type.role == Role::value || declares_slope) names.push_back(name);
  }
  return names;
}

class Registry : public ::testing::TestWithParam<std::string> {};

TEST_P(Registry, KeepsItsPromises) {
  constexpr int rounds = 12;
  const NodeType& type = node_types().at(GetParam());
  const Specimen example(type);
  SCOPED_TRACE(example.graph());
  if (example.needs_hit()) return check_pictures_agree(example);
  Trial(type, example).run(type.role == Role::modifier ? rounds / 4 : rounds);
  if (type.role != Role::modifier || type.category == "custom") return;
  for (const Dimension child : {Dimension::solid, Dimension::flat}) {
    if (type.takes != child && type.takes != Dimension::either) continue;
    const Specimen probed(type, child);
    SCOPED_TRACE(probed.graph());
    Trial(type, probed).run(rounds);
  }
}

TEST_P(Registry, CompilesForEveryTarget) {
  expect_valid_everywhere(Specimen(node_types().at(GetParam())).graph(), true, example_options(true));
}

INSTANTIATE_TEST_SUITE_P(Nodes, Registry, ::testing::ValuesIn(shapes_and_values()),
                         [](const auto& instance) { return instance.param; });

TEST(Nodes, NoTwoFilesShareAName) { EXPECT_EQ(node_types().size(), node_files().size()); }

}  // namespace
}  // namespace raygraph::testing
