#pragma once

#include <chrono>
#include <cstdint>

namespace raygraph::cli {

/// A bar on standard error, if that is a terminal. It is erased when the work ends, in whatever way.
class ProgressBar {
 public:
  explicit ProgressBar(std::int64_t frames);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// One more frame is done.
  void advance();

 private:
  using Clock = std::chrono::steady_clock;

  void show();

  std::int64_t total_;
  std::int64_t done_ = 0;
  bool is_shown_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_at_;
};

}  // namespace raygraph::cli
