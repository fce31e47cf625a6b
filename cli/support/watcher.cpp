#include "cli/support/watcher.hpp"

#include <algorithm>
#include <thread>

#include "cli/support/files.hpp"

namespace raygraph::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// Longer than the coarsest timestamps, FAT's. Until then, a second save may leave the stamp as it is.
constexpr std::chrono::milliseconds timestamp_step{2500};
/// Files up to this size are cheap enough to compare every time.
constexpr std::uintmax_t small_size = 65536;

}  // namespace

Watcher::Stamp Watcher::stamp_of(const std::string& path) {
  std::error_code missing;
  return {std::filesystem::last_write_time(path, missing), std::filesystem::file_size(path, missing)};
}

bool Watcher::differs(const std::string& path, File& file) {
  if (const Stamp stamp = stamp_of(path); stamp != file.stamp) {
    file.stamp = stamp;
    file.stamped_at = Clock::now();
  } else if (file.is_stamp_trusted) {
    return false;
  }
  const bool is_old = Clock::now() - file.stamped_at > timestamp_step;
  const bool is_same = read_named_file(path) == file.bytes;
  file.is_stamp_trusted = is_same && is_old && file.bytes && file.stamp.size > small_size;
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
