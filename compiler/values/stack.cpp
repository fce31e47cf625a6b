#include "compiler/values/stack.hpp"

#include <future>
#include <system_error>

namespace raygraph {
namespace {

// Nothing is known of the host's stack. A new thread has as little as 512 KB, on macOS.
constexpr int levels_for_host = 24;
constexpr int levels_for_new_thread = 100;

thread_local int levels_left = levels_for_host;

}  // namespace

StackLevel::StackLevel() : is_last_(--levels_left <= 0) {}

StackLevel::~StackLevel() { ++levels_left; }

void run_on_fresh_stack(const std::function<void()>& work) {
  std::future<void> done;
  try {
    done = std::async(std::launch::async, [&] {
      levels_left = levels_for_new_thread;
      work();
    });
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "a graph that nests this deep needs another thread, and none can start");
  }
  done.get();
}

}  // namespace raygraph
