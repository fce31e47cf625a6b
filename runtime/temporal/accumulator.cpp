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

/// Linear light to 8-bit sRGB by tables, since `pow` for every channel takes longer than a GPU's whole frame.
class SrgbEncoder {
 public:
  SrgbEncoder() {
    for (std::size_t level = 0; level < ends_.size(); ++level) {
      const double encoded = (static_cast<double>(level) + 0.5) / UINT8_MAX;
      ends_[level] =
          static_cast<float>(encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4));
    }
    for (std::size_t bin = 0; bin <= bins; ++bin) {
      least_[bin] =
          static_cast<std::uint8_t>(std::ranges::upper_bound(ends_, static_cast<float>(bin) / bins) - ends_.begin());
    }
  }

  std::uint8_t operator()(float linear) const {
    const float light = linear > 0 ? std::min(linear, 1.0F) : 0;
    const std::uint8_t least = least_[static_cast<std::size_t>(light * bins)];
    return static_cast<std::uint8_t>(least + static_cast<int>(light >= ends_[least]));
  }

 private:
  static constexpr std::size_t bins = 4096;  ///< Each is narrower than the darkest level.

  std::array<float, UINT8_MAX + 1> ends_{};  ///< Where each level gives way to the next.
  std::array<std::uint8_t, bins + 1> least_{};
};

}  // namespace

void Accumulator::reset() {
  means_.clear();  // Keeps the memory, which takes longer to get than to fill.
  next_frame_ = 0;
  still_frames_ = 0;
}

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
  static const SrgbEncoder to_srgb;
  Picture picture{last_frame_.size, std::vector<std::uint8_t>(means_.size() * Picture::channels, UINT8_MAX)};
  std::uint8_t* pixel = picture.rgba.data();
  for (const auto& mean : means_) {
    std::transform(mean.begin(), mean.end() - 1, pixel, std::cref(to_srgb));
    pixel += Picture::channels;
  }
  return picture;
}

Picture draw_accumulated(Renderer& renderer, Size size, Inputs inputs, int count, double fps,
                         const std::function<void()>& on_frame) {
  const double end = inputs.time;
  Accumulator accumulator;
  // Backwards, so that what only the last frame shows is seen through each pixel's centre.
  for (int left = count - 1; left >= 0; --left) {
    inputs.frame = left;
    inputs.time = fps > 0 ? end - left / fps : end;
    accumulator.add(renderer, size, inputs);
    if (on_frame) on_frame();
  }
  return accumulator.picture();
}

}  // namespace raygraph
