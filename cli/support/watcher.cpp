#include "cli/support/watcher.hpp"

#include <algorithm>
#include <thread>

#include "cli/support/files.hpp"

namespace raygraph::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// Longer than the coarsest timestamps, FAT's. Until then, a second save may leave the stamp as it is.
constexpr std::chrono::milliseconds timestamp_step{2500};
/// A tool may keep a file's time, so files up to this size are still compared, at this pace.
constexpr std::uintmax_t small_size = 65536;
constexpr std::chrono::milliseconds small_interval{250};

}  // namespace

Watcher::Stamp Watcher::stamp_of(const std::string& path) {
  std::error_code missing;
  return {std::filesystem::last_write_time(path, missing), std::filesystem::file_size(path, missing)};
}

bool Watcher::differs(const std::string& path, File& file) {
  if (const Stamp stamp = stamp_of(path); stamp != file.stamp) {
    file.stamp = stamp;
    file.stamped_at = Clock::now();
    file.trusted_until = {};
  }
  const Clock::time_point now = Clock::now();
  if (now < file.trusted_until) return false;
  const bool is_same = read_named_file(path) == file.bytes;
  if (is_same && now - file.stamped_at > timestamp_step) {
    file.trusted_until = file.bytes && file.stamp.size > small_size ? Clock::time_point::max() : now + small_interval;
  }
  return !is_same;
}

std::optional<std::string> Watcher::read(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  if (is_new) entry->second = {stamp_of(path), Clock::now(), read_named_file(path)};
  return entry->second.bytes;
}

bool Watcher::has_changed() {
  return std::ranges::any_of(files_, [](auto& entry) { return differs(entry.first, entry.second); });
}

bool Watcher::changes_within(std::chrono::milliseconds patience) {
  const Clock::time_point end = Clock::now() + patience;
  while (!has_changed()) {
    if (Clock::now() >= end) return false;
    std::this_thread::sleep_for(interval);
  }
  return true;
}

}  // namespace raygraph::cli
