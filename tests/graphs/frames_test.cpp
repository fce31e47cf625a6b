// Accumulated frames, against the mean of many samples at the last frame's time.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "raygraph/accumulator.hpp"
#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

constexpr Size frame_size{96, 64};
constexpr double fps = 30;
const std::string still_camera = R"("position": [0, 1.5, 4], "target": [0, 0.5, 0])";
const std::string moving_camera =
    R"j("position": ["4 * sin(0.6 * time)", 1.5, "4 * cos(0.6 * time)"], "target": [0, 0.5, 0])j";

std::string posts_graph(const std::string& camera, const std::string& ball_x = "-0.8", const std::string& more = "") {
  return scene_graph(fmt::format(R"("camera": {{{}}}, "surface": {{"type": "union", "shapes": [
      {{"type": "box", "size": [5, 0.1, 5], "material": {{"type": "lambert", "color": {{"type": "checker", "size": 0.8, "a": 0.1, "b": 0.7}}}}}},
      {{"type": "box", "size": [0.3, 1.6, 0.3], "position": [0.6, 0.8, 1], "rotation": [0, 20, 15]}},
      {{"type": "sphere", "radius": 0.5, "position": ["{}", 0.6, 0], "material": {{"type": "unlit", "color": [1, 0, 0]}}}}]}}{})",
                                 camera, ball_x, more));
}

double error(const Picture& a, const Picture& b) { return compare(a, b).rms; }

Picture mean_of(Renderer& renderer, const std::vector<Inputs>& frames) {
  std::vector<double> sums(frame_size.area() * 4);
  for (const Inputs& inputs : frames) {
    const LinearFrame frame = renderer.draw_frame(frame_size, inputs);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += i % 4 == 3 ? 1 : frame.texels[i / 4][i % 4];
  }
  Picture picture{frame_size};
  for (const double sum : sums) {
    const double mean = sum / static_cast<double>(frames.size());
    picture.rgba.push_back(static_cast<std::uint8_t>(
        std::lround(255 * (mean < 0.0031308 ? 12.92 * mean : 1.055 * std::pow(mean, 1 / 2.4) - 0.055))));
  }
  return picture;
}

/// At time 0, on a Fibonacci lattice of 144 samples in each pixel.
Picture reference(Renderer& renderer) {
  std::vector<Inputs> frames;
  const auto shift = [](int step) { return (static_cast<float>(step) + 0.5F) / 144 - 0.5F; };
  frames.reserve(144);
  for (int i = 0; i < 144; ++i) frames.push_back({.frame = i, .jitter = {shift(i), shift(i * 89 % 144)}});
  return mean_of(renderer, frames);
}

struct Errors {
  double one, four, sixteen, plain_mean;
};

Errors errors_of(const std::string& graph) {
  Renderer renderer = load(graph, Program::frame);
  const Picture truth = reference(renderer);
  const auto with = [&](int count) { return error(draw_accumulated(renderer, frame_size, {}, count, fps), truth); };
  std::vector<Inputs> frames(16);
  for (int i = 0; i < 16; ++i) frames[i] = {.time = -i / fps, .frame = i};
  return {with(1), with(4), with(16), error(mean_of(renderer, frames), truth)};
}

TEST(Frames, OneIsThePictureOnEveryTarget) {
  for (const std::string& target : runnable_targets()) {
    const std::string graph = posts_graph(moving_camera);
    Renderer renderer = load(graph, Program::frame, {}, target);
    const Picture picture = load(graph, Program::picture, {}, target).draw(frame_size, {.time = 1});
    EXPECT_LT(compare(draw_accumulated(renderer, frame_size, {.time = 1}, 1, fps), picture).mean, 0.05) << target;
  }
}

TEST(Frames, AStillSceneConvergesToTheMean) {
  Renderer renderer = load(posts_graph(still_camera), Program::frame);
  const Picture truth = reference(renderer);
  double last = error(draw_accumulated(renderer, frame_size, {}, 1, fps), truth);
  for (const int count : {4, 16, 64, 256}) {
    const double next = error(draw_accumulated(renderer, frame_size, {}, count, fps), truth);
    EXPECT_LT(next, 0.75 * last) << count;
    last = next;
  }
  EXPECT_LT(last, 0.6);
}

TEST(Frames, TheHistoryFollowsAMovingCamera) {
  for (const bool orthographic : {false, true}) {
    const Errors errors = errors_of(posts_graph(fmt::format(R"({}, "orthographic": {})", moving_camera, orthographic)));
    EXPECT_LT(errors.four, 0.8 * errors.one) << orthographic;
    EXPECT_LT(errors.sixteen, errors.four) << orthographic;
    EXPECT_LT(errors.sixteen, 0.33 * errors.plain_mean) << orthographic;
  }
}

TEST(Frames, AMovingShapeLeavesNoGhost) {
  const std::string graph = posts_graph(still_camera, "-0.8 - 3 * time");
  const Errors errors = errors_of(graph);
  EXPECT_LT(errors.sixteen, 0.85 * errors.one);
  EXPECT_LT(errors.sixteen, 0.3 * errors.plain_mean);
  Renderer renderer = load(graph, Program::frame);
  EXPECT_EQ(compare(draw_accumulated(renderer, frame_size, {}, 16, fps), reference(renderer)).blocks_over_12, 0);
}

TEST(Frames, ACloudBeforeTheBackgroundLosesItsGrainAndLeavesNoGhost) {
  const Errors errors =
      errors_of(scene_graph(fmt::format(R"j("camera": {{{}}}, "lights": [], "background": [0, 0, 0.1], "effects": [
      {{"type": "volume", "size": [2, 2, 2], "position": [0.5, 0.5, 1], "steps": 3, "dither": "white", "emission": [1, 0.8, 0.5],
        "density": "3 * max(1 - length(p), 0)"}}])j",
                                        moving_camera)));
  EXPECT_LT(errors.sixteen, 0.85 * errors.one);
  EXPECT_LT(errors.sixteen, 0.4 * errors.plain_mean);
}

TEST(Frames, AHostReadsTheCameraAndSuppliesItsOwn) {
  Renderer moving = load(posts_graph(moving_camera), Program::frame);
  const Viewpoint camera = moving.own_camera({.time = 2});
  EXPECT_THAT(camera.position,
              ::testing::Pointwise(::testing::FloatNear(1e-3F), {4 * std::sin(1.2F), 1.5F, 4 * std::cos(1.2F)}));

  Renderer still = load(posts_graph(still_camera), Program::frame);
  const Picture own = draw_accumulated(moving, frame_size, {.time = 2}, 2, 0);
  EXPECT_LT(error(draw_accumulated(still, frame_size, {.camera = camera}, 2, 0), own), 1);
  EXPECT_GT(error(draw_accumulated(still, frame_size, {}, 2, 0), own), 20);
}

TEST(Frames, StillFramesAreCountedUntilSomethingChanges) {
  Renderer renderer = load(posts_graph(still_camera), Program::frame);
  Accumulator accumulator;
  EXPECT_THROW(static_cast<void>(accumulator.picture()), std::logic_error);
  for (const double time : {0, 1, 2}) accumulator.add(renderer, frame_size, {.time = time});
  EXPECT_EQ(accumulator.still_frames(), 3);
  accumulator.add(renderer, frame_size, {.camera = Viewpoint{{0, 1, 5}}});
  EXPECT_EQ(accumulator.still_frames(), 1);
  accumulator.add(renderer, {8, 8});
  EXPECT_EQ(accumulator.picture().size, (Size{8, 8}));

  Renderer picture = load(posts_graph(still_camera), Program::picture);
  EXPECT_THROW(accumulator.add(picture, frame_size), BundleError);
}

}  // namespace
}  // namespace raygraph::testing
