// The fuzzers' subjects on ordinary input, so that they keep reaching past the first error.
#include <gtest/gtest.h>

#include "tests/fuzz/replay/subjects.hpp"
#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

TEST(Fuzzed, GoodInputIsAcceptedAndBadRefused) {
  EXPECT_TRUE(try_graph(project_file("samples/melt.json")));
  EXPECT_TRUE(try_graph(surface_graph(
      R"({"type": "sphere", "material": {"type": "unlit", "color": {"type": "image", "image": "a.png"}}})")));
  EXPECT_FALSE(try_graph(surface_graph(R"({"type": "sphere"})", R"("imports": ["g.json"])")));
  EXPECT_TRUE(try_expression("a < 0.5 ? sin(p.xy * time) / b : c.zw"));
  EXPECT_FALSE(try_expression("b + c"));
}

}  // namespace
}  // namespace raygraph::testing
