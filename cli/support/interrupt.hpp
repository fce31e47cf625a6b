#pragma once

#include <map>

namespace raygraph::cli {

/// From now on, Ctrl-C or a request to terminate only sets `is_interrupted`, so that a command can finish the files
/// that it is writing. The same signal again ends the program at once.
void catch_interrupts();

bool is_interrupted();

/// While one lives, Ctrl-C, a request to terminate or the loss of the terminal waits. One at a time.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();

 private:
  std::map<int, void (*)(int)> earlier_handlers_;
};

}  // namespace raygraph::cli
