#include "compiler/values/stack.hpp"

#include <future>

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
  std::async(std::launch::async, [&] {
    levels_left = levels_for_new_thread;
    work();
  }).get();
}

}  // namespace raygraph
