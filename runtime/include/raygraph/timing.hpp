// Times several shaders in turns, so that a change of the GPU's clocks touches them all alike.
#pragma once

#include <functional>
#include <vector>

namespace raygraph {

/// Draws one frame and gives its time in milliseconds, as `Renderer::time_frame` does.
using FrameTimer = std::function<double()>;

struct FrameTime {
  double median_ms = 0;
  int frames = 0;  ///< How many were measured.
};

/// Gives each timer's result, in order. The run's length is bounded in drawing time, not in frames: each timer gets
/// about half a second, up to three if its frames are slow, and one frame at least. `warm_up` first draws for half a
/// second unmeasured, which a GPU needs to raise its clocks.
std::vector<FrameTime> time_side_by_side(const std::vector<FrameTimer>& timers, bool warm_up);

}  // namespace raygraph
