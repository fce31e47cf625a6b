#include "cli/support/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace raygraph::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<int> deferred = 0;

void note_signal(int number) {
  interrupted = true;
  std::signal(number, SIG_DFL);
}

void defer_signal(int number) { deferred = number; }

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, note_signal);
}

bool is_interrupted() { return interrupted; }

// A signal mask would not do: any of a driver's threads may take the signal.
DeferredInterrupts::DeferredInterrupts() {
  for (const int number : {SIGINT, SIGTERM}) earlier_handlers_[number] = std::signal(number, defer_signal);
#ifdef SIGHUP
  earlier_handlers_[SIGHUP] = std::signal(SIGHUP, defer_signal);
#endif
}

DeferredInterrupts::~DeferredInterrupts() {
  for (const auto& [number, handler] : earlier_handlers_) std::signal(number, handler);
  if (const int number = deferred.exchange(0); number != 0) std::raise(number);
}

}  // namespace raygraph::cli
