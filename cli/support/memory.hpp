#pragma once

namespace raygraph::cli {

/// Under a cap on address space, has all threads share one heap. Call it before any thread starts.
void fit_memory_cap();

}  // namespace raygraph::cli
