#include "cli/commands/sequence.hpp"

#include "tests/cli/program.hpp"

namespace raygraph::testing {
namespace {

using ::testing::HasSubstr;

class RenderSequence : public ProgramTest {
 protected:
  void write_scene(const std::string& eye, const std::string& radius) const {
    write("g.json", fmt::format(R"({{"raygraph": 1, "scene": {{"camera": {{"position": {}, "target": [1, 0, 0]}},
        "surface": {{"type": "sphere", "radius": {}, "position": [1.6, 0.2, 0.3]}}}}}})",
                                eye, radius));
  }

  [[nodiscard]] double difference(const std::string& first, const std::string& second) const {
    const std::optional<Picture> one = decode_png(read(first));
    const std::optional<Picture> other = decode_png(read(second));
    if (!one || !other) throw std::runtime_error("a picture is missing");
    return compare(*one, *other).mean;
  }
};

TEST(NumberedPath, FillsTheHashesOfTheNameOrAddsDigits) {
  EXPECT_EQ(cli::numbered_path("c#/a#b_##.png", 7, 10), "c#/a#b_07.png");
  EXPECT_EQ(cli::numbered_path("#.png", 7, 101), "007.png");
  EXPECT_EQ(cli::numbered_path("c#/a.png", 7, 10), "c#/a_0007.png");
  EXPECT_EQ(cli::numbered_path("out/", 7, 10), "out/0007.png");
}

TEST_F(RenderSequence, EachPictureIsTheStillOfItsTime) {
  write_scene("[1, 1, 4]", R"("0.2 + 0.3 * time")");
  for (const char* frames : {"1", "3"}) {
    const std::string render = fmt::format("render g.json --size 48x32 --frames {} ", frames);
    ASSERT_EQ(run(render + "-o 'out/##.png' --sequence 3 --time 1 --fps 2"), 0) << err;
    EXPECT_EQ(out + err, "");
    ASSERT_EQ(run(render + "-o still.png --time 2 --fps 0"), 0) << err;
    EXPECT_EQ(read("out/02.png"), read("still.png"));
    EXPECT_NE(read("out/01.png"), read("still.png"));
    EXPECT_EQ(read("out/03.png"), "");
  }
}

TEST_F(RenderSequence, AQuarterTurnIsTheViewFromTheSide) {
  write_scene("[1, 1, 4]", "0.7");
  ASSERT_EQ(run("render g.json --size 48x32 -o t.png --turntable --sequence 4"), 0) << err;
  write_scene("[5, 1, 0]", "0.7");
  ASSERT_EQ(run("render g.json --size 48x32 -o side.png"), 0) << err;
  EXPECT_LT(difference("t_0001.png", "side.png"), 0.1);
  EXPECT_GT(difference("t_0000.png", "side.png"), 1);
}

TEST_F(RenderSequence, ATerminalGetsABar) {
  write_scene("[1, 1, 4]", "0.7");
  const std::string on_terminal = R"(python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' </dev/null)";
  ASSERT_EQ(run("render g.json --size 8x8 -o t.png --sequence 2 --frames 3", on_terminal), 0) << err;
  EXPECT_THAT(out, HasSubstr("#] 6/6 frames"));
}

TEST_F(RenderSequence, RefusesWhatItCannotDo) {
  write("s.glsl", "void mainImage(out vec4 color, in vec2 pixel) { color = vec4(1.0); }");
  EXPECT_EQ(run("render s.glsl -o t.png --sequence 0"), 2);
  EXPECT_THAT(err, HasSubstr("--sequence takes a whole number"));
  EXPECT_EQ(run("render s.glsl -o t.png --turntable"), 2);
  EXPECT_THAT(err, HasSubstr("--turntable needs a graph"));
}

}  // namespace
}  // namespace raygraph::testing
