#include "raygraph/accumulator.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/temporal/reproject.hpp"

namespace raygraph {
namespace {

/// Where the count of frames starts again, while a float still holds it with room to spare.
constexpr int frame_period = 1 << 16;

/// The R2 sequence, which covers a pixel evenly for any number of frames.
std::array<float, 2> jitter_of(int frame) {
  const auto along = [frame](double step) { return static_cast<float>(std::remainder(frame * step, 1.0)); };
  return {along(0.7548776662466927), along(0.5698402909980532)};
}

std::uint8_t to_srgb(float linear) {
  const float level = std::clamp(linear, 0.0F, 1.0F);
  const float encoded = level <= 0.0031308F ? 12.92F * level : 1.055F * std::pow(level, 1 / 2.4F) - 0.055F;
  return static_cast<std::uint8_t>(std::lround(encoded * UINT8_MAX));
}

}  // namespace

void Accumulator::add(Renderer& renderer, Size size, Inputs inputs) {
  if (size != last_frame_.size) reset();
  const int number = inputs.frame.value_or(next_frame_);
  inputs.frame = number;
  inputs.jitter = jitter_of(number);
  LinearFrame frame = renderer.draw_frame(size, inputs);

  const bool has_changed = inputs.parameters != last_inputs_.parameters ||
                           (inputs.time != last_inputs_.time && renderer.manifest().is_animated.value_or(true));
  if (means_.empty()) {
    means_.resize(size.area());
  } else if (has_changed || frame.camera != last_frame_.camera) {
    means_ = reproject(means_, last_frame_, frame);
    still_frames_ = 0;
  }
  for (std::size_t i = 0; i < means_.size(); ++i) {
    const float count = ++means_[i][3];
    for (std::size_t channel = 0; channel < 3; ++channel)
      means_[i][channel] += (frame.texels[i][channel] - means_[i][channel]) / count;
  }
  ++still_frames_;
  next_frame_ = (next_frame_ + 1) % frame_period;
  last_frame_ = std::move(frame);
  last_inputs_ = std::move(inputs);
}

Picture Accumulator::picture() const {
  if (means_.empty()) throw std::logic_error("no frame has been added");
  Picture picture{last_frame_.size};
  picture.rgba.reserve(means_.size() * Picture::channels);
  for (const auto& mean : means_)
    picture.rgba.insert(picture.rgba.end(), {to_srgb(mean[0]), to_srgb(mean[1]), to_srgb(mean[2]), UINT8_MAX});
  return picture;
}

Picture draw_accumulated(Renderer& renderer, Size size, Inputs inputs, int count, double fps) {
  const double end = inputs.time;
  Accumulator accumulator;
  // Backwards, so that what only the last frame shows is seen through each pixel's centre.
  for (int left = count - 1; left >= 0; --left) {
    inputs.frame = left;
    inputs.time = fps > 0 ? end - left / fps : end;
    accumulator.add(renderer, size, inputs);
  }
  return accumulator.picture();
}

}  // namespace raygraph
