#include "raygraph/timing.hpp"

#include <algorithm>

namespace raygraph {
namespace {

constexpr double warm_up_ms = 500;
constexpr double turn_ms = 5;  // Quick shaders draw several frames a turn, so that most find their caches warm.
constexpr double least_frame_cost_ms = 0.1;  // Submitting and waiting take about this, whatever the timer says.
constexpr double usual_ms_each = 500;
constexpr double most_ms_each = 3000;
constexpr int usual_rounds = 9;

/// Gives the time that the turn took.
double take_turn(const FrameTimer& timer, std::vector<double>& samples) {
  double spent = 0;
  while (spent < turn_ms) {
    samples.push_back(timer());
    spent += std::max(samples.back(), least_frame_cost_ms);
  }
  return spent;
}

FrameTime summarize(std::vector<double> samples) {
  std::ranges::sort(samples);
  const std::size_t count = samples.size();
  return {(samples[(count - 1) / 2] + samples[count / 2]) / 2, static_cast<int>(count)};
}

}  // namespace

std::vector<FrameTime> time_side_by_side(const std::vector<FrameTimer>& timers, bool warm_up) {
  if (timers.empty()) return {};
  if (warm_up) {
    std::vector<double> unused;
    double spent = 0;
    for (std::size_t turn = 0; spent < warm_up_ms; ++turn) spent += take_turn(timers[turn % timers.size()], unused);
  }

  std::vector<std::vector<double>> samples(timers.size());
  double spent_each = 0;
  for (int round = 0; spent_each < (round < usual_rounds ? most_ms_each : usual_ms_each); ++round) {
    for (std::size_t i = 0; i < timers.size(); ++i) {
      spent_each += take_turn(timers[i], samples[i]) / static_cast<double>(timers.size());
    }
  }
  std::vector<FrameTime> times(timers.size());
  std::ranges::transform(samples, times.begin(), summarize);
  return times;
}

}  // namespace raygraph
