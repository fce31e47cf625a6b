// Tells when the files that a piece of work read are no longer what it saw.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace raygraph::cli {

/// Goes by paths and contents, so it needs nothing of the system, and it is all one how an editor saves.
/// For one thread at a time.
class Watcher {
 public:
  /// How often to ask `has_changed`.
  static constexpr std::chrono::milliseconds interval{10};
  /// How long to hold back problems, in case they come from a save that is still under way.
  static constexpr std::chrono::milliseconds settling_time{100};

  /// The bytes of a regular file, or none. Watches the path from now on, also if nothing is there.
  /// A second read of a path gives the same bytes.
  std::optional<std::string> read(const std::string& path);

  /// Whether any file now has other bytes than `read` gave, has gone or has come.
  bool has_changed();

  /// The same, as soon as it is so, or false after `patience`.
  bool changes_within(std::chrono::milliseconds patience);

 private:
  struct Stamp {
    std::filesystem::file_time_type time;
    std::uintmax_t size = 0;

    bool operator==(const Stamp&) const = default;
  };

  struct File {
    Stamp stamp;
    std::chrono::steady_clock::time_point stamped_at;  ///< When the stamp was first seen.
    std::optional<std::string> bytes;
    std::chrono::steady_clock::time_point trusted_until;  ///< Until then, the same stamp means the same bytes.
  };

  static Stamp stamp_of(const std::string& path);
  static bool differs(const std::string& path, File& file);

  std::map<std::string, File> files_;
};

}  // namespace raygraph::cli
