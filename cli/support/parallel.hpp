#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace raygraph {

/// Starts the jobs in order, at most one a core, and waits for them. None runs on the calling thread.
inline void run_in_parallel(const std::vector<std::function<void()>>& jobs, std::size_t most_at_once = SIZE_MAX) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < jobs.size(); i = next++) jobs[i]();
  };
  const std::size_t count = std::min({std::size_t{std::thread::hardware_concurrency()}, jobs.size(), most_at_once});
  std::vector<std::future<void>> workers(std::max<std::size_t>(count, 1));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace raygraph
