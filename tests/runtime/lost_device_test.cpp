// volk and libepoxy call the driver through pointers, so a test can answer in its place.
#include <epoxy/gl.h>
#include <gmock/gmock.h>
#include <volk.h>

#include <utility>

#include "raygraph/device.hpp"
#include "tests/runtime/hand_written.hpp"

namespace raygraph::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Draws once with the real function, and then with the stand-in.
template <typename Function>
void expect_loss(Api api, Function& function, std::type_identity_t<Function> stand_in) {
  const Device device = Device::open(api);
  Renderer renderer = device.load(hand_written("result = vec4(1.0);", Stage::fragment));
  ASSERT_EQ(renderer.draw({2, 2}, {}).rgba.at(0), 255);
  const Function real = std::exchange(function, stand_in);
  EXPECT_THAT([&] { (void)renderer.draw({2, 2}, {}); }, ThrowsMessage<DeviceError>(HasSubstr("the device was lost")));
  function = real;
}

TEST(LostDevice, IsAnErrorOnVulkan) {
  expect_loss(Api::vulkan, vkQueueSubmit,
              [](VkQueue, std::uint32_t, const VkSubmitInfo*, VkFence) { return VK_ERROR_DEVICE_LOST; });
  // The work must really end before its objects are destroyed.
  static const PFN_vkQueueWaitIdle wait = vkQueueWaitIdle;
  expect_loss(Api::vulkan, vkQueueWaitIdle, [](VkQueue queue) {
    wait(queue);
    return VK_ERROR_DEVICE_LOST;
  });
}

TEST(LostDevice, IsAnErrorOnOpenGl) {
  for (const Api api : {Api::gl, Api::gles}) expect_loss(api, glGetError, []() -> GLenum { return GL_CONTEXT_LOST; });
}

}  // namespace
}  // namespace raygraph::testing
