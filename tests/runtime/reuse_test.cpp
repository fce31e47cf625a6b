// volk calls the driver through pointers, so a test can count what is asked of it.
#include <gmock/gmock.h>
#include <volk.h>

#include <utility>

#include "raygraph/device.hpp"
#include "tests/runtime/hand_written.hpp"

namespace raygraph::testing {
namespace {

TEST(Vulkan, AllocatesNothingForAPictureNoLargerThanAnEarlierOne) {
  Renderer renderer = Device::open(Api::vulkan).load(hand_written("result = vec4(1.0);", Stage::fragment));
  static int allocations = 0;
  static const PFN_vkAllocateMemory real = vkAllocateMemory;
  vkAllocateMemory = [](auto... arguments) {
    ++allocations;
    return real(arguments...);
  };
  renderer.draw({64, 32});
  EXPECT_EQ(std::exchange(allocations, 0), 2) << "the target, and the buffer to read it through";
  for (const Size size : {Size{5, 1}, Size{64, 32}}) EXPECT_THAT(renderer.draw(size).rgba, ::testing::Each(255));
  EXPECT_EQ(allocations, 0);
  vkAllocateMemory = real;
}

}  // namespace
}  // namespace raygraph::testing
