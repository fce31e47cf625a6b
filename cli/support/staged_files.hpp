#pragma once

#include <filesystem>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "cli/support/folder_in_use.hpp"
#include "cli/support/interrupt.hpp"

namespace raygraph::cli {

/// New contents that wait beside their destinations, and are removed unless they are committed. What a killed process
/// left waiting is removed by the next one that writes to that folder.
class StagedFiles {
 public:
  StagedFiles() = default;
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;
  ~StagedFiles();

  /// Both throw a `Failure` if a file cannot be written.
  void add(const std::filesystem::path& path, const std::string& bytes);
  void commit();

 private:
  DeferredInterrupts interrupts_;
  std::map<std::filesystem::path, FolderInUse> folders_;
  std::random_device random_;
  std::vector<std::pair<std::filesystem::path, std::filesystem::path>> temporaries_;  ///< Each after its destination.
};

}  // namespace raygraph::cli
