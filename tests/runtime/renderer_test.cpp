// One suite that every API passes in every stage it has, with Vulkan's validation layer listening.
#include <gmock/gmock.h>

#include "raygraph/device.hpp"
#include "tests/runtime/hand_written.hpp"

namespace raygraph::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

/// Red grows to the right, green upwards.
constexpr const char* ramps = "result = vec4(floor(pixel) / 255.0, resolution.x / 255.0, 1.0);";

Picture expected_ramps(Size size) {
  Picture picture{size, {}};
  for (int y = size.height - 1; y >= 0; --y) {
    for (int x = 0; x < size.width; ++x) {
      for (const int channel : {x, y, size.width, 255}) picture.rgba.push_back(static_cast<std::uint8_t>(channel));
    }
  }
  return picture;
}

struct Path {
  Api api;
  Stage stage;
  const char* name;
};

class EveryPath : public ::testing::TestWithParam<Path> {
 protected:
  ~EveryPath() override { EXPECT_THAT(messages, IsEmpty()); }

  template <typename... Rest>
  Renderer load(const std::string& body, const Rest&... rest) {
    return device.load(hand_written(body, GetParam().stage, rest...), GetParam().stage);
  }

  std::vector<std::string> messages;
  Device device = Device::open(GetParam().api, {[this](std::string_view text) { messages.emplace_back(text); }});
};

INSTANTIATE_TEST_SUITE_P(, EveryPath,
                         ::testing::Values(Path{Api::vulkan, Stage::fragment, "VulkanFragment"},
                                           Path{Api::vulkan, Stage::compute, "VulkanCompute"},
                                           Path{Api::gl, Stage::fragment, "GlFragment"},
                                           Path{Api::gl, Stage::compute, "GlCompute"},
                                           Path{Api::gles, Stage::fragment, "GlesFragment"}),
                         [](const auto& test) { return test.param.name; });

TEST_P(EveryPath, TilesGiveTheSameBytes) {
  DeviceOptions options{[this](std::string_view text) { messages.emplace_back(text); }};
  options.longest_draw_ms = 0;
  const Stage stage = GetParam().stage;
  Renderer tiled = Device::open(GetParam().api, options).load(hand_written(ramps, stage), stage);
  for (const Size size : {Size{251, 203}, Size{33, 255}}) {
    EXPECT_EQ(tiled.draw(size).rgba, expected_ramps(size).rgba);
    EXPECT_GT(tiled.last_tile_count(), 3);
  }
}

TEST_P(EveryPath, DrawsUprightAtAnySize) {
  Renderer renderer = load(ramps);
  for (const Size size : {Size{13, 7}, Size{1, 1}, Size{30, 202}, Size{13, 7}}) {
    const Picture picture = renderer.draw(size);
    EXPECT_EQ(picture.size, size);
    EXPECT_EQ(picture.rgba, expected_ramps(size).rgba);
  }
}

TEST_P(EveryPath, ParametersGoByTheirGraphNames) {
  Renderer renderer = load("result = vec4(gain * tint, 1.0);");
  const auto color = [&](const decltype(Inputs::parameters)& values) {
    return renderer.draw({1, 1}, {0, values}).rgba;
  };
  EXPECT_THAT(color({{"the tint", {0.2F, 0.4F, 0.8F}}}), ElementsAre(51, 102, 204, 255));
  EXPECT_THAT(color({}), ElementsAre(255, 153, 51, 255));
  EXPECT_THAT(color({{"the tint", {0.2F}}, {"gain", {9}}}), ElementsAre(102, 102, 102, 255)) << "widened and clamped";
  EXPECT_THAT([&] { color({{"tint", {1}}}); }, ThrowsMessage<BundleError>(HasSubstr(R"(no parameter "tint")")));
  EXPECT_THAT([&] { color({{"the tint", {1, 2}}}); }, ThrowsMessage<BundleError>(HasSubstr("takes 3 finite numbers")));
}

TEST_P(EveryPath, TimeKeepsWhatAFloatLoses) {
  Renderer renderer = load("result = vec4(texel.x == 0 ? time : time_residual, 0.0, 0.0, 1.0);", Program::distance);
  const std::vector<Point> which = {{0, 0, 0}, {1, 0, 0}};
  EXPECT_THAT(renderer.distances(which, {.time = 86400 + 1.0 / 1024}), ElementsAre(86400, 1.0F / 1024));
}

TEST_P(EveryPath, DataArrivesExact) {
  const std::vector<float> data = {1e-30F, -273758.55F, 16777215, 0.1F, 3e38F, -1, 2, 3,
                                   4,      5,           6,        7,    1e-9F, 9,  0, 1.0000001F};
  Renderer renderer = load(
      "ivec3 at = ivec3(texelFetch(points, texel, 0).xyz); result = vec4(texelFetch(data, at.xy, 0)[at.z], 0, 0, 1);",
      Program::distance, data);
  std::vector<Point> places;
  for (const float y : {0.0F, 1.0F}) {
    for (const float x : {0.0F, 1.0F}) {
      for (const float channel : {0.0F, 1.0F, 2.0F, 3.0F}) places.push_back({x, y, channel});
    }
  }
  EXPECT_EQ(renderer.distances(places), data);
}

TEST_P(EveryPath, DistancesKeepTheirOrder) {
  Renderer renderer =
      load("result = vec4(dot(texelFetch(points, texel, 0).xyz, vec3(1, 2, 4)), 0, 0, 1);", Program::distance);
  for (const std::size_t count : {0, 1, 1025, 1024 * 1024 + 3}) {
    std::vector<Point> points(count);
    std::vector<float> expected(count);
    for (std::size_t i = 0; i < count; ++i) {
      points[i] = {static_cast<float>(i), 1, -3};
      expected[i] = static_cast<float>(i) - 10;
    }
    EXPECT_TRUE(renderer.distances(points) == expected) << count << " points";
  }
  EXPECT_THROW(renderer.draw({1, 1}), BundleError);
}

TEST_P(EveryPath, AnUnfinishedPixelOrPointIsAnError) {
  const char* body = "result = vec4(1.0, 1.0, 1.0, texel == ivec2(1, 0) ? 0.0 : 1.0);";
  EXPECT_THAT([&] { load(body).draw({4, 3}); }, ThrowsMessage<DeviceError>(HasSubstr("1 of 12 pixels")));
  EXPECT_THAT([&] { load(body, Program::distance).distances(std::vector<Point>(3)); },
              ThrowsMessage<DeviceError>(HasSubstr("1 of 3 points")));
}

TEST_P(EveryPath, RefusesSizesOutOfRange) {
  Renderer renderer = load(ramps);
  EXPECT_THAT([&] { renderer.draw({16385, 1}); }, ThrowsMessage<DeviceError>(HasSubstr("not 16385x1")));
  EXPECT_THAT([&] { renderer.draw({4, 0}); }, ThrowsMessage<DeviceError>(HasSubstr("not 4x0")));
  EXPECT_EQ(renderer.draw({device.info().max_side, 1}).size.width, device.info().max_side);
}

TEST_P(EveryPath, NamesAShaderThatIsCutOff) {
  Bundle bundle = hand_written(ramps, GetParam().stage);
  const std::string file = std::string(target_of(GetParam().api)) + ".main";
  bundle.files.at(file).resize(bundle.files.at(file).size() - 8);
  EXPECT_THAT([&] { return device.load(bundle, GetParam().stage); }, ThrowsMessage<BundleError>(HasSubstr(file)));
}

TEST_P(EveryPath, TimesTheFrameThatItDraws) {
  Renderer renderer = load(ramps);
  if (GetParam().api == Api::gles) {
    EXPECT_THROW(renderer.time_frame({64, 64}), DeviceError);
    return;
  }
  EXPECT_GT(renderer.time_frame({64, 64}), 0);
  EXPECT_EQ(renderer.last_picture().rgba, expected_ramps({64, 64}).rgba);
}

TEST(Devices, WorkInterleavedAndOutliveTheirHandles) {
  std::vector<Renderer> renderers;
  for (const Api api : {Api::gl, Api::vulkan, Api::gles, Api::gl, Api::vulkan}) {
    const Device device = Device::open(api);
    renderers.push_back(device.load(hand_written("result = vec4(1.0);", Stage::fragment)));
    renderers.push_back(device.load(hand_written(ramps, Stage::fragment)));
  }
  for (; !renderers.empty(); renderers.erase(renderers.begin(), renderers.begin() + 2)) {
    for (std::size_t i = 0; i < renderers.size(); i += 2) {
      EXPECT_THAT(renderers[i].draw({1, 1}).rgba, ElementsAre(255, 255, 255, 255));
      EXPECT_EQ(renderers[i + 1].draw({5, 3}).rgba, expected_ramps({5, 3}).rgba);
    }
  }
}

TEST(Devices, TheValidationLayerSpeaksWhenItHasCause) {
  std::string messages;
  const Device device = Device::open(Api::vulkan, {[&](std::string_view text) { messages += text; }});
  Bundle bundle = hand_written(ramps, Stage::compute);
  bundle.manifest.targets.at("spirv").front().entry = "absent";
  EXPECT_THROW(static_cast<void>(device.load(bundle, Stage::compute)), DeviceError);
  EXPECT_THAT(messages, HasSubstr("VUID-VkPipelineShaderStageCreateInfo-pName"));
}

TEST(Devices, RefuseABundleThatContradictsItself) {
  const Device device = Device::open(Api::vulkan);
  const auto expect_refusal = [&](const std::function<void(Bundle&)>& damage, const std::string& message) {
    Bundle bundle = hand_written(ramps, Stage::fragment);
    damage(bundle);
    EXPECT_THAT([&] { device.load(bundle).draw({1, 1}); }, ThrowsMessage<BundleError>(HasSubstr(message)));
  };
  expect_refusal([](Bundle& bundle) { bundle.manifest.targets.erase("spirv"); }, "without the target spirv");
  expect_refusal([](Bundle& bundle) { bundle.manifest.targets["spirv"].pop_back(); }, "for the fragment stage");
  expect_refusal([](Bundle& bundle) { bundle.files.erase("data.bin"); }, "data.bin, which is missing");
  expect_refusal([](Bundle& bundle) { bundle.files["data.bin"].pop_back(); }, "does not hold 2x1 texels");
  expect_refusal([](Bundle& bundle) { bundle.manifest.block_size = 0; }, "cannot have 0 bytes");
  expect_refusal([](Bundle& bundle) { bundle.manifest.uniforms.back().offset = 40; }, "tint does not fit");
  expect_refusal([](Bundle& bundle) { bundle.manifest.uniforms.back().role = "joystick"; }, "unknown role");
}

}  // namespace
}  // namespace raygraph::testing
