// Lets a recursion go as deep as a graph does, whatever stack the host calls with, by carrying on in new threads.
//
//     const StackLevel level;
//     if (level.is_last()) return on_fresh_stack([&] { return the_same_function(its, arguments); });
#pragma once

#include <functional>
#include <optional>
#include <type_traits>

namespace raygraph {

/// Counts one level of recursion on this thread while it lives.
class StackLevel {
 public:
  StackLevel();
  StackLevel(const StackLevel&) = delete;
  StackLevel& operator=(const StackLevel&) = delete;
  ~StackLevel();

  /// Whether this thread has no room for more.
  [[nodiscard]] bool is_last() const { return is_last_; }

 private:
  bool is_last_;
};

/// Waits for the work, and passes on what it throws.
void run_on_fresh_stack(const std::function<void()>& work);

template <typename Work, typename Result = std::invoke_result_t<Work>>
Result on_fresh_stack(const Work& work) {
  if constexpr (std::is_void_v<Result>) {
    run_on_fresh_stack(work);
  } else {
    std::optional<Result> result;
    run_on_fresh_stack([&] { result.emplace(work()); });
    return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access): the work sets it or throws.
  }
}

}  // namespace raygraph
