// The timers here only report made-up times, so no test depends on a clock.
#include "raygraph/timing.hpp"

#include <gmock/gmock.h>

namespace raygraph {
namespace {

TEST(Timing, GivesTheMedianWithoutTheWarmUp) {
  int frame = 0;
  const FrameTimer cold_then_spiky = [&frame] {
    ++frame;
    if (frame <= 25) return 20.0;
    return frame % 4 == 0 ? 100.0 : 10.0;
  };
  const FrameTime time = time_side_by_side({cold_then_spiky}, true).at(0);
  EXPECT_EQ(time.median_ms, 10);
  EXPECT_EQ(time.frames, frame - 25);
}

TEST(Timing, InterleavesTheShaders) {
  std::string order;
  const auto timer = [&order](char name, double ms) -> FrameTimer {
    return [&order, name, ms] {
      order += name;
      return ms;
    };
  };
  const std::vector<FrameTime> times = time_side_by_side({timer('a', 2), timer('b', 50)}, false);
  EXPECT_THAT(order, ::testing::MatchesRegex("(aaab){9,}"));
  EXPECT_EQ(times.at(0).median_ms, 2);
  EXPECT_EQ(times.at(1).median_ms, 50);
}

TEST(Timing, EndsSoonHoweverSlowOrQuickAFrameIs) {
  EXPECT_EQ(time_side_by_side({[] { return 60000.0; }}, false).at(0).frames, 1);
  EXPECT_EQ(time_side_by_side({[] { return 1000.0; }}, true).at(0).frames, 3);
  EXPECT_LT(time_side_by_side({[] { return 0.0; }}, true).at(0).frames, 6000);
}

}  // namespace
}  // namespace raygraph
