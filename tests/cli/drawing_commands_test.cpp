// `render`, `eval`, `bench` and `verify`, through the built program.
#include <iterator>
#include <set>
#include <sstream>

#include "raygraph/picture.hpp"
#include "tests/cli/program.hpp"
#include "tests/verify/scenes.hpp"

namespace raygraph::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* no_vulkan = "VK_ICD_FILENAMES=absent.json VK_DRIVER_FILES=absent.json ";
constexpr const char* no_gl = "__EGL_VENDOR_LIBRARY_FILENAMES=absent.json ";

class DrawingCommands : public ProgramTest {
 protected:
  DrawingCommands() {
    write("ramps.glsl", ramps_shader);
    write("ball.json", ball_graph);
  }

  Picture picture(const std::string& file) { return decode_png(read(file)).value_or(Picture{}); }

  void expect_failure(const std::string& arguments, int status, const std::string& message,
                      const std::string& environment = "") {
    EXPECT_EQ(run(arguments, environment), status) << arguments;
    EXPECT_THAT(err, HasSubstr(message)) << arguments;
    EXPECT_FALSE(std::filesystem::exists(folder / "a.png")) << arguments;
  }
};

TEST_F(DrawingCommands, RenderDrawsUprightOnEveryPath) {
  for (const char* path :
       {"", "--api vulkan", "--api gl", "--api gles", "--api vulkan --stage compute", "--api gl --stage compute"}) {
    ASSERT_EQ(run(fmt::format("render ramps.glsl -o a.png --size 2x2 --time 7 {}", path)), 0) << err;
    EXPECT_THAT(picture("a.png").rgba, ElementsAre(0, 8, 7, 255, 8, 8, 7, 255, 0, 0, 7, 255, 8, 0, 7, 255)) << path;
    std::filesystem::remove(folder / "a.png");
  }
}

TEST_F(DrawingCommands, RenderLoadsWhatCompileWrote) {
  ASSERT_EQ(run("compile ball.json -t glsl -o built"), 0) << err;
  ASSERT_EQ(run("render built/ball.manifest.json -o loaded.png --size 48x27 --set size=1.5"), 0) << err;
  ASSERT_EQ(run("render ball.json -o direct.png --size 48x27 --set size=1.5 --api gl"), 0) << err;
  ASSERT_EQ(run("render ball.json -o default.png --size 48x27 --api gl"), 0) << err;
  EXPECT_EQ(picture("loaded.png").rgba, picture("direct.png").rgba);
  EXPECT_NE(picture("loaded.png").rgba, picture("default.png").rgba);
  expect_failure("render built/ball.manifest.json -o a.png --api vulkan", 1, "without the target spirv");
  expect_failure("render built/ball.manifest.json -o a.png --set size=big", 1, "only numbers");
}

TEST_F(DrawingCommands, RenderShowsEachViewDifferently) {
  std::set<std::vector<std::uint8_t>> pictures;
  for (const char* view : {"shaded", "depth", "normal", "steps"}) {
    ASSERT_EQ(run(fmt::format("render ball.json -o a.png --size 32x18 --view {}", view)), 0) << err;
    pictures.insert(picture("a.png").rgba);
  }
  EXPECT_EQ(pictures.size(), 4);
}

TEST_F(DrawingCommands, RenderRefusesBadInput) {
  write("bad.glsl", "void mainImage(out vec4 c, in vec2 p) {\n  c = missing;\n}\n");
  write("bad.manifest.json", "{}");
  for (const char* size : {"0x4", "4", "4x", "4x4x4", "16385x1", "1.5x2", "99999999999x1"}) {
    expect_failure(fmt::format("render ramps.glsl -o a.png --size {}", size), 2, "--size takes");
  }
  expect_failure("render ramps.glsl -o a.png --time nan", 2, "--time takes");
  expect_failure("render ramps.glsl -o a.png --view depth", 2, "--view needs a graph");
  expect_failure("render ramps.glsl -o a.png --api gles --stage compute", 2, "has no compute stage");
  expect_failure("render ramps.glsl -o a.png --set size=1", 1, R"(no parameter "size")");
  expect_failure("render absent.json -o a.png", 1, "cannot read");
  expect_failure("render bad.glsl -o a.png", 1, "bad.glsl:2");
  expect_failure("render bad.manifest.json -o a.png", 1, "not a raygraph manifest");
  expect_failure("render ramps.glsl -o ramps.glsl/a.png", 3, "cannot write");
}

TEST_F(DrawingCommands, OneApiIsEnoughAndNoneIsStatusThree) {
  const std::string neither = std::string(no_vulkan) + no_gl;
  expect_failure("render ramps.glsl -o a.png", 3, "no Vulkan device", neither);
  expect_failure("bench ramps.glsl", 3, "no OpenGL device", neither);
  expect_failure("verify ramps.glsl", 3, "fewer than two variants", neither);
  expect_failure("render ramps.glsl -o a.png --api gl", 3, "no OpenGL device", no_gl);
  for (const char* without : {no_vulkan, no_gl}) {
    EXPECT_EQ(run("render ramps.glsl -o b.png --size 4x4", without), 0) << err;
    EXPECT_EQ(run("verify ramps.glsl --size 4x4", without), 0) << err;
    EXPECT_THAT(out, ::testing::ContainsRegex("not run +no (Vulkan|OpenGL) device"));
  }
}

TEST_F(DrawingCommands, OnlyDrawingNeedsTheLoaders) {
  // Empty files in their place are as good as none.
  for (const char* library : {"libvulkan.so", "libvulkan.so.1", "libEGL.so.1", "libGL.so.1", "libOpenGL.so.0"}) {
    write(fmt::format("lib/{}", library), "");
  }
  const std::string hidden = "LD_LIBRARY_PATH=lib:$LD_LIBRARY_PATH ";
  EXPECT_EQ(run("compile ball.json -t glsl,spirv -o built", hidden), 0) << err;
  expect_failure("render ball.json -o a.png", 3, "libEGL.so.1 is not installed", hidden);
  EXPECT_THAT(err, HasSubstr("the Vulkan loader is not installed"));
}

TEST_F(DrawingCommands, EvalPrintsADistanceForEachPoint) {
  write("points", "2 0.25 0\n\n+2\t4.25  0e0\r\n2 0.25 -1");
  for (const char* path : {"--api vulkan", "--api gl", "--optimize off"}) {
    ASSERT_EQ(run(fmt::format("eval ball.json --time 2 --set size=0.75 {} <points", path)), 0) << err;
    std::istringstream lines(out);
    const std::vector<float> distances{std::istream_iterator<float>(lines), {}};
    EXPECT_THAT(distances, ::testing::Pointwise(::testing::FloatNear(1e-6F), {-0.75F, 3.25F, 0.25F})) << path;
  }
}

TEST_F(DrawingCommands, EvalNamesEveryBadLine) {
  write("points", "0 0 0\n1 2\n1 2 x\n1 2 3 4\n1 2 inf\n");
  expect_failure("eval ball.json <points", 1, "three finite numbers");
  for (const int line : {2, 3, 4, 5}) EXPECT_THAT(err, HasSubstr(fmt::format("<stdin>:{}:", line)));
  EXPECT_EQ(out, "");
}

TEST_F(DrawingCommands, BenchReportsOneShaderAsAnObject) {
  ASSERT_EQ(run("bench ramps.glsl --size 64x64 --json --api gl --stage compute"), 0) << err;
  EXPECT_NE(json().at("device"), "");
  for (const char* key : {"frame_ms", "compile_ms", "first_frame_ms"}) EXPECT_GT(json().at(key), 0) << key;
}

TEST_F(DrawingCommands, BenchComparesSideBySide) {
  ASSERT_EQ(run("render ball.json -o ball.png --size 96x54 --set size=1"), 0) << err;
  ASSERT_EQ(run("bench ball.json ramps.glsl --against-plain --set size=1 --reference ball.png --size 16x9 --json"), 0)
      << err;
  const nlohmann::json results = json();
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(results[0].at("difference").at("mean"), 0);
  EXPECT_EQ(results[1].at("optimize"), false);
  EXPECT_EQ(results[2].at("file"), "ramps.glsl");
  EXPECT_GT(results[2].at("difference").at("mean"), 10);
}

TEST_F(DrawingCommands, VerifyWritesADifferencePictureForAnEditedShader) {
  ASSERT_EQ(run("compile ball.json -t glsl,essl,spirv -o built"), 0) << err;
  const std::string verify = "verify built/ball.manifest.json --size 48x27 -o differences --json";
  ASSERT_EQ(run(verify), 0) << out;
  EXPECT_FALSE(std::filesystem::exists(folder / "differences"));

  std::string essl = read("built/ball.es.frag");
  write("built/ball.es.frag", essl.replace(essl.rfind("gl_FragCoord.xy"), 15, "gl_FragCoord.yx"));
  ASSERT_EQ(run(verify), 1) << out;
  const nlohmann::json row = json().at("variants").at(1);
  EXPECT_EQ(row.at("result"), "mismatch");
  EXPECT_EQ(picture(row.at("difference_picture")).size, (Size{48, 27}));
}

}  // namespace
}  // namespace raygraph::testing
