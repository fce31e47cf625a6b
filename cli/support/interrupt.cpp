#include "cli/support/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace raygraph::cli {
namespace {

std::atomic<bool> interrupted = false;

void note_signal(int number) {
  interrupted = true;
  std::signal(number, SIG_DFL);
}

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, note_signal);
}

bool is_interrupted() { return interrupted; }

}  // namespace raygraph::cli
