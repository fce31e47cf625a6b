// Temporal anti-aliasing: the mean of many jittered frames, which follows the camera.
//
//     Accumulator accumulator;
//     for (int i = 0; i < 16; ++i) accumulator.add(renderer, {640, 360}, {.time = i / 60.0});
//     Picture picture = accumulator.picture();
#pragma once

#include "raygraph/device.hpp"

namespace raygraph {

class Accumulator {
 public:
  /// Draws a frame of a frame program, and blends it in. `inputs.frame` picks the dither and the jitter, of which
  /// frame 0 has none; by default it counts the frames added. Another size starts afresh.
  void add(Renderer& renderer, Size size, Inputs inputs = {});

  /// Forgets all frames. Call it when the renderer or one of its images is replaced.
  void reset();

  /// In sRGB. Throws `std::logic_error` if no frame has been added.
  [[nodiscard]] Picture picture() const;

  /// How many of the last frames showed the same thing. A viewer can stop drawing once these are enough.
  [[nodiscard]] int still_frames() const { return still_frames_; }

 private:
  std::vector<std::array<float, 4>> means_;  ///< A pixel's linear colour, and how many frames it stands for.
  LinearFrame last_frame_;
  Inputs last_inputs_;
  int next_frame_ = 0;
  int still_frames_ = 0;
};

/// Accumulates `count` frames that lead up to `inputs.time`, `fps` to a second. With an `fps` of 0, all are at that
/// time. `on_frame` is called after each.
Picture draw_accumulated(Renderer& renderer, Size size, Inputs inputs, int count, double fps,
                         const std::function<void()>& on_frame = {});

}  // namespace raygraph
