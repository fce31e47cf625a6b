#include <set>

#include "raygraph/picture.hpp"
#include "tests/cli/program.hpp"

namespace raygraph::testing {
namespace {

using ::testing::HasSubstr;

class RenderFrames : public ProgramTest {
 protected:
  RenderFrames() {
    write("g.json", R"({"raygraph": 1, "scene": {"background": [0, 0, 0],
        "surface": {"type": "sphere", "material": {"type": "unlit", "color": [1, 1, 1]}}}})");
  }

  std::size_t levels_with(const std::string& options) {
    EXPECT_EQ(run("render g.json -o g.png --size 32x32 " + options), 0) << err;
    const std::vector<std::uint8_t> bytes = decode_png(read("g.png")).value_or(Picture{}).rgba;
    return std::set(bytes.begin(), bytes.end()).size();
  }
};

TEST_F(RenderFrames, SeveralSmoothEdgesAndOneChangesNothing) {
  EXPECT_EQ(levels_with(""), 2);
  const std::string plain = read("g.png");
  EXPECT_EQ(levels_with("--frames 1"), 2);
  EXPECT_EQ(read("g.png"), plain);
  EXPECT_EQ(levels_with("--frames 4"), 5);
  EXPECT_EQ(levels_with("--frames 4 --fps 0 --api gl --stage compute"), 5);
  for (const std::string view : {"normal", "slice"}) EXPECT_GT(levels_with("--frames 2 --view " + view), 20);
}

TEST_F(RenderFrames, BadCountsAndRatesAreUsageErrors) {
  for (const std::string option :
       {"--frames=0", "--frames=-3", "--frames=2.5", "--frames=many", "--frames=99999999", "--fps=-1", "--fps=nan"}) {
    EXPECT_EQ(run("render g.json -o g.png " + option), 2) << option;
    EXPECT_THAT(err, HasSubstr(option.substr(0, option.find('=')) + " takes"));
  }
  write("toy.glsl", "void mainImage(out vec4 color, in vec2 pixel) { color = vec4(1); }");
  EXPECT_EQ(run("render toy.glsl -o g.png --frames 2"), 2);
  EXPECT_THAT(err, HasSubstr("--frames needs a graph"));
}

}  // namespace
}  // namespace raygraph::testing
