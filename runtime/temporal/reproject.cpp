#include "runtime/temporal/reproject.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>

namespace raygraph {
namespace {

using Texel = LinearFrame::Texel;
using Vector = std::array<double, 3>;

/// Stands for the background's depth: so far that only turning the camera moves it.
constexpr float farthest = 1e12F;
/// The share of its depth by which a surface may be off and still be the same one.
constexpr double depth_tolerance = 0.02;
/// How far a neighbourhood's mean may be from its history's by chance, in standard deviations of its nine samples.
constexpr float chance_drift = 0.12F;
/// The same, for the drift beyond which the history shows something else.
constexpr float trusted_drift = 0.3F;
/// What a smooth area may drift besides, as a cloud does, in square roots of its brightness.
constexpr float gentle_drift = 0.08F;
/// Each resampling blurs a little, so a moving picture forgets.
constexpr float most_moved_frames = 16;

/// A point as a camera sees it: in pixels from the top left pixel's centre, and how far along the ray.
struct Sighting {
  double x = 0;
  double y = 0;
  double depth = 0;
};

Vector point_at(const LinearFrame& frame, const Sighting& at) {
  const Viewpoint& camera = frame.camera;
  const double scale = double{camera.half_height} / frame.size.height;
  const double across = (2 * at.x + 1 - frame.size.width) * scale;
  const double up = (frame.size.height - 2 * at.y - 1) * scale;
  const double ahead = camera.is_orthographic ? at.depth : at.depth / std::sqrt(1 + across * across + up * up);
  const double spread = camera.is_orthographic ? camera.target_distance : ahead;
  Vector point{};
  for (std::size_t i = 0; i < 3; ++i)
    point[i] = camera.position[i] + ahead * camera.forward[i] + spread * (across * camera.right[i] + up * camera.up[i]);
  return point;
}

/// None if the point is outside the picture.
std::optional<Sighting> sighting_of(const LinearFrame& frame, const Vector& point) {
  const Viewpoint& camera = frame.camera;
  const auto along = [&](const Point& axis) {
    double sum = 0;
    for (std::size_t i = 0; i < 3; ++i) sum += (point[i] - camera.position[i]) * axis[i];
    return sum;
  };
  const double across = along(camera.right);
  const double up = along(camera.up);
  const double ahead = along(camera.forward);
  const auto [width, height] = frame.size;
  const double scale = height / (camera.half_height * (camera.is_orthographic ? camera.target_distance : ahead));
  const bool is_inside = ahead > 0 && std::abs(across * scale) < width && std::abs(up * scale) < height;
  if (!is_inside) return std::nullopt;
  return Sighting{(across * scale + width - 1) / 2, (height - 1 - up * scale) / 2,
                  camera.is_orthographic ? ahead : std::sqrt(across * across + up * up + ahead * ahead)};
}

std::size_t index_of(Size size, int x, int y) {
  return static_cast<std::size_t>(std::clamp(y, 0, size.height - 1)) * static_cast<std::size_t>(size.width) +
         static_cast<std::size_t>(std::clamp(x, 0, size.width - 1));
}

/// Figures over the 3x3 texels round one.
struct Neighbourhood {
  Neighbourhood(const std::vector<Texel>& texels, Size size, int x, int y) {
    least = most = texels[index_of(size, x, y)];
    for (int k = 0; k < 9; ++k) {
      const Texel& texel = texels[index_of(size, x + k % 3 - 1, y + k / 3 - 1)];
      for (std::size_t i = 0; i < texel.size(); ++i) {
        const float number = std::min(texel[i], farthest);
        least[i] = std::min(least[i], number);
        most[i] = std::max(most[i], number);
        mean[i] += number / 9;
        mean_square[i] += number * number / 9;
      }
    }
  }

  [[nodiscard]] float deviation(std::size_t i) const {
    return std::sqrt(std::max(mean_square[i] - mean[i] * mean[i], 0.0F));
  }

  Texel least{};
  Texel most{};
  Texel mean{};
  Texel mean_square{};
};

constexpr int taps = 6;

/// Of the polynomial through the texels from -2 to 3, at `t`.
std::array<float, taps> lagrange_weights(float t) {
  const float a = t + 2;
  const float b = t + 1;
  const float d = t - 1;
  const float e = t - 2;
  const float f = t - 3;
  return {b * t * d * e * f / -120, a * t * d * e * f / 24,  a * b * d * e * f / -12,
          a * b * t * e * f / 12,   a * b * t * d * f / -24, a * b * t * d * e / 120};
}

/// A linear filter would blur the history away within a few frames.
Texel resample(const Means& means, Size size, double x, double y) {
  const auto left = static_cast<int>(std::floor(x));
  const auto top = static_cast<int>(std::floor(y));
  const std::array<float, taps> across = lagrange_weights(static_cast<float>(x - left));
  const std::array<float, taps> down = lagrange_weights(static_cast<float>(y - top));
  Texel sum{};
  for (int row = 0; row < taps; ++row) {
    for (int column = 0; column < taps; ++column) {
      const Texel& mean = means[index_of(size, left + column - 2, top + row - 2)];
      const float weight = across[column] * down[row];
      for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * mean[i];
    }
  }
  return sum;
}

/// A pixel's own depth on a smooth surface. On a silhouette it is the nearer side's, which the edge moves with.
float leading_depth(const LinearFrame& frame, int x, int y, float nearest) {
  const auto closeness = [&](int right, int down) {
    return 1 / frame.texels[index_of(frame.size, x + right, y + down)][3];
  };
  const float own = closeness(0, 0);
  const float bend = std::max(std::abs(closeness(-1, -1) + closeness(1, 1) - 2 * own),
                              std::abs(closeness(1, -1) + closeness(-1, 1) - 2 * own));
  return bend < depth_tolerance * own ? std::min(1 / own, farthest) : nearest;
}

/// The history of what a pixel shows now, or its own colour for no frames.
Texel fetch_history(const Means& means, const LinearFrame& before, const LinearFrame& now, int x, int y) {
  Texel none = now.texels[index_of(now.size, x, y)];
  none[3] = 0;
  const Neighbourhood here(now.texels, now.size, x, y);
  const Sighting sample = {x + double{now.jitter[0]}, y - double{now.jitter[1]},
                           leading_depth(now, x, y, here.least[3])};
  const std::optional<Sighting> then = sighting_of(before, point_at(now, sample));
  if (!then) return none;
  const double from_x = then->x - now.jitter[0];
  const double from_y = then->y + now.jitter[1];
  const Neighbourhood there(before.texels, before.size, static_cast<int>(std::lround(from_x)),
                            static_cast<int>(std::lround(from_y)));
  const double receded = then->depth - sample.depth;
  const bool was_hidden = there.most[3] < (here.least[3] + receded) * (1 - depth_tolerance);
  const bool was_absent = there.least[3] > (here.most[3] + receded) * (1 + depth_tolerance);
  if (was_hidden || was_absent) return none;
  Texel history = resample(means, before.size, from_x, from_y);
  history[3] = std::clamp(history[3], 0.0F, most_moved_frames);
  return history;
}

/// Brightness, orange and green (YCoCg): in these, a tint stands out even on a pattern of black and white.
Texel to_opponents(const Texel& rgb) {
  return {(rgb[0] + 2 * rgb[1] + rgb[2]) / 4, (rgb[0] - rgb[2]) / 2, (2 * rgb[1] - rgb[0] - rgb[2]) / 4, rgb[3]};
}

Texel to_rgb(const Texel& opponents) {
  const auto [brightness, orange, green, count] = opponents;
  return {brightness + orange - green, brightness + green, brightness - orange - green, count};
}

/// Depth does not show a moving shadow, reflection or cloud, so the history must also look like the frame. It
/// follows a small drift of the neighbourhood's mean, and is forgotten after a large one.
Texel rectify(Texel history, const Neighbourhood& remembered, const Neighbourhood& seen) {
  const float gentle = gentle_drift * std::sqrt(seen.mean[0] + 1e-4F);
  float trust = 1;
  for (std::size_t i = 0; i < 3; ++i) {
    const float drift = seen.mean[i] - remembered.mean[i];
    // Beside a strong edge, following the mean would make a halo.
    const float by_chance = chance_drift * seen.deviation(i) * (1 + seen.deviation(i) / gentle);
    history[i] += drift - std::clamp(drift, -by_chance, by_chance);
    const float allowed = trusted_drift * seen.deviation(i) + gentle;
    if (std::abs(drift) > allowed) trust = std::min(trust, allowed * allowed / (drift * drift));
    history[i] = std::clamp(history[i], seen.least[i], seen.most[i]);
  }
  history[3] *= trust * trust;
  return history;
}

/// Works out each pixel, on all cores.
template <typename Function>
Means each_pixel(Size size, const Function& function) {
  Means result(size.area());
  const int bands = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, size.height);
  std::vector<std::future<void>> jobs;
  jobs.reserve(static_cast<std::size_t>(bands));
  for (int band = 0; band < bands; ++band) {
    jobs.push_back(std::async([&, band] {
      for (int y = size.height * band / bands; y < size.height * (band + 1) / bands; ++y) {
        for (int x = 0; x < size.width; ++x) result[index_of(size, x, y)] = function(x, y);
      }
    }));
  }
  for (std::future<void>& job : jobs) job.get();
  return result;
}

}  // namespace

Means reproject(const Means& means, const LinearFrame& before, const LinearFrame& now) {
  const Size size = now.size;
  const Means moved =
      each_pixel(size, [&](int x, int y) { return to_opponents(fetch_history(means, before, now, x, y)); });
  const Means seen = each_pixel(size, [&](int x, int y) { return to_opponents(now.texels[index_of(size, x, y)]); });
  return each_pixel(size, [&](int x, int y) {
    return to_rgb(rectify(moved[index_of(size, x, y)], {moved, size, x, y}, {seen, size, x, y}));
  });
}

}  // namespace raygraph
