#include "cli/support/progress.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace raygraph::cli {
namespace {

constexpr int bar_width = 24;
constexpr int line_width = 70;
constexpr std::chrono::milliseconds refresh{100};

}  // namespace

ProgressBar::ProgressBar(std::int64_t frames) : total_(frames), is_shown_(frames > 1 && isatty(fileno(stderr)) != 0) {
  if (is_shown_) show();
}

ProgressBar::~ProgressBar() {
  if (is_shown_) std::fprintf(stderr, "\r%*s\r", line_width, "");
}

void ProgressBar::advance() {
  ++done_;
  if (is_shown_ && (done_ == total_ || Clock::now() - shown_at_ >= refresh)) show();
}

void ProgressBar::show() {
  shown_at_ = Clock::now();
  const std::string filled(static_cast<std::size_t>(bar_width * done_ / total_), '#');
  std::string line = fmt::format("[{:<{}}] {}/{} frames", filled, bar_width, done_, total_);
  if (done_ > 0) {
    const std::int64_t left = std::llround(std::chrono::duration<double>(shown_at_ - start_).count() *
                                           static_cast<double>(total_ - done_) / static_cast<double>(done_));
    line += fmt::format(", {}:{:02} left", left / 60, left % 60);
  }
  fmt::print(stderr, "\r{:<{}}", line, line_width);
}

}  // namespace raygraph::cli
