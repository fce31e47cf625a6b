#include "cli/support/folder_in_use.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

namespace raygraph::cli {

#ifdef _WIN32

FolderInUse::FolderInUse(const std::filesystem::path& /*folder*/) {}
FolderInUse::~FolderInUse() = default;
bool FolderInUse::may_be_by_another_process(const std::filesystem::path& /*folder*/) { return true; }

#else

// A read lock, which is always granted: a folder cannot be opened for the write lock that would refuse it.
FolderInUse::FolderInUse(const std::filesystem::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY)) {
  struct flock lock = {};
  lock.l_type = F_RDLCK;
  fcntl(descriptor_, F_SETLK, &lock);
}

FolderInUse::~FolderInUse() {
  if (descriptor_ != -1) close(descriptor_);
}

bool FolderInUse::may_be_by_another_process(const std::filesystem::path& folder) {
  const FolderInUse own(folder);
  struct flock lock = {};
  lock.l_type = F_WRLCK;
  return fcntl(own.descriptor_, F_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

#endif

}  // namespace raygraph::cli
