#include "cli/support/memory.hpp"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>
#endif

namespace raygraph::cli {

// glibc reserves 64 MB for each thread's own heap, and a deep graph is read on a hundred threads.
void fit_memory_cap() {
#ifdef __GLIBC__
  rlimit cap = {};
  if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
#endif
}

}  // namespace raygraph::cli
