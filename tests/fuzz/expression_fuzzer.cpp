#include "tests/fuzz/replay/subjects.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  raygraph::testing::try_expression({data, size});
  return 0;
}
