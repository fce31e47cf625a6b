#pragma once

#include <filesystem>

namespace raygraph::cli {

/// A mark on a folder that other processes can see, and that ends with this object or the process, however that dies.
/// It holds nobody up. Listing the folder in this process ends it too.
class FolderInUse {
 public:
  explicit FolderInUse(const std::filesystem::path& folder);
  FolderInUse(const FolderInUse&) = delete;
  FolderInUse& operator=(const FolderInUse&) = delete;
  ~FolderInUse();

  /// Also true where the system cannot tell.
  static bool may_be_by_another_process(const std::filesystem::path& folder);

 private:
  int descriptor_ = -1;
};

}  // namespace raygraph::cli
