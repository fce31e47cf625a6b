// The wrapper's promises, on real drivers: which way is up, where the uniforms are, and whether loops were cut short.
#include <gmock/gmock.h>

#include "raygraph/device.hpp"
#include "tests/targets/fixture.hpp"

namespace raygraph::testing {
namespace {

using ::testing::ElementsAre;

struct Variant {
  std::string target;
  Api api;
  Stage stage;
};

class Drawing : public ::testing::TestWithParam<Variant> {
 protected:
  Device device = Device::open(GetParam().api);

  [[nodiscard]] Renderer load(const Bundle& bundle) const {
    return device.load(GetParam().target == "hlsl" ? hlsl_to_spirv(bundle).bundle.value() : bundle, GetParam().stage);
  }

  [[nodiscard]] Renderer load_toy(const std::string& body) const {
    const CompileOptions options{.targets = {GetParam().target}, .stage = GetParam().stage};
    return load(compile_shadertoy("toy", "void mainImage(out vec4 c, vec2 p) {" + body + "}", options).bundle.value());
  }
};

std::vector<int> rgb_at(const Picture& picture, int column, int row) {
  const auto start = picture.rgba.begin() + std::ptrdiff_t{row * picture.size.width + column} * Picture::channels;
  return {start, start + 3};
}

TEST_P(Drawing, CountsPixelsFromTheBottomLeft) {
  const Picture picture = load_toy("c = vec4(p - 0.5, gl_FragCoord.y - 0.5, 0.0) / 255.0;").draw({11, 9});
  EXPECT_THAT(rgb_at(picture, 0, 0), ElementsAre(0, 8, 8));
  EXPECT_THAT(rgb_at(picture, 10, 8), ElementsAre(10, 0, 0));
}

TEST_P(Drawing, ReadsEveryUniformWhereTheManifestPutsIt) {
  Renderer renderer = load(bundle_of(small_core(), {GetParam().target}, GetParam().stage));
  const Picture picture = renderer.draw({16, 16}, {.parameters = {{"lift", {1}},
                                                                  {"resolution", {-1, 0}},
                                                                  {"tint", {0.4F, 0.8F, 1.2F}},
                                                                  {"gain", {0.5F}},
                                                                  {"plane", {0.8F, 0, 1, 0}}}});
  // The ball is at (2, 2) of 4 x 4, which these parameters move to the upper right.
  EXPECT_THAT(rgb_at(picture, 12, 3), ElementsAre(51, 102, 153));
  EXPECT_THAT(rgb_at(picture, 8, 8), ElementsAre(204, 0, 255));
}

TEST_P(Drawing, BindsImagesUprightAndUnchanged) {
  const Picture picture = load(bundle_of(image_core(3), {GetParam().target}, GetParam().stage)).draw({2, 2});
  EXPECT_THAT(picture.rgba, ElementsAre(0, 0, 3, 255, 51, 0, 3, 255, 0, 51, 3, 255, 255, 255, 3, 255));
}

TEST_P(Drawing, BindsImagesInADistanceProgram) {
  Renderer renderer = load(bundle_of(image_core(2), {GetParam().target}, GetParam().stage, Program::distance));
  const std::vector<Point> points = {{0, 1, 0}, {1, 0, 0}, {1, 1, 0}};
  EXPECT_THAT(renderer.distances(points), ElementsAre(2, ::testing::FloatEq(2.2F), 3));
}

TEST_P(Drawing, ConditionalOperatorsKeepTheirMeaning) {
  const Picture picture = load_toy(R"(
    float calls = 0.0;
    vec2 low = vec2(10.0, 20.0), high = vec2(30.0, 40.0);
    bool a = p.x > 1.0 && (abs(p.y) > 1.0 || p.x + p.y > 3.5);
    bool b = (p.x < 2.0 || -p.y < -1.0) && (++calls > 0.0 && p.x * 2.0 > 2.0) || sqrt(p.x) > 1.8;
    vec2 nested = a ? (b ? high : low) : (p.x * p.y > 0.5 ? low * 5.0 : high * 5.0);
    float last = b ? calls++ : 7.0 - calls;
    c = vec4(nested.y, last, calls, 0.0) / 255.0;)")
                              .draw({4, 2});
  std::vector<std::vector<int>> colours(8);
  for (int i = 0; i < 8; ++i) colours[i] = rgb_at(picture, i % 4, i / 4);
  const std::vector<std::vector<int>> expected = {{100, 6, 1}, {40, 1, 2},  {40, 1, 2},  {40, 1, 2},
                                                  {200, 6, 1}, {100, 1, 2}, {100, 7, 0}, {40, 0, 1}};
  EXPECT_EQ(colours, expected);
}

TEST_P(Drawing, NeverPassesOffLoopsThatWereCutShort) {
  Renderer renderer = load_toy(R"(
    float turns = 0.0;
    for (float i = 0.0; i < iTime; i++)
      for (float j = 0.0; j < iTime; j++) turns++;
    c = vec4(turns / (iTime * iTime));)");
  EXPECT_THAT(rgb_at(renderer.draw({4, 4}, {.time = 50}), 0, 0), ElementsAre(255, 255, 255));
  try {
    EXPECT_THAT(rgb_at(renderer.draw({4, 4}, {.time = 400}), 0, 0), ElementsAre(255, 255, 255));
  } catch (const LoopsCutShort&) {
    EXPECT_FALSE(device.info().is_gpu);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Targets, Drawing,
    ::testing::Values(Variant{"glsl", Api::gl, Stage::fragment}, Variant{"glsl", Api::gl, Stage::compute},
                      Variant{"essl", Api::gles, Stage::fragment}, Variant{"spirv", Api::vulkan, Stage::fragment},
                      Variant{"spirv", Api::vulkan, Stage::compute}, Variant{"hlsl", Api::vulkan, Stage::fragment},
                      Variant{"hlsl", Api::vulkan, Stage::compute}),
    [](const auto& test) {
      return test.param.target + (test.param.stage == Stage::compute ? "_compute" : "_fragment");
    });

}  // namespace
}  // namespace raygraph::testing
