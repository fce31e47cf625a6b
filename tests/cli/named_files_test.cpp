// Graphs that name other files or have variants, through the built program.
#include <sys/stat.h>

#include "raygraph/picture.hpp"
#include "tests/cli/program.hpp"

namespace raygraph::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* library = R"({"raygraph": 1, "subgraphs": {"ball": {
  "inputs": {"radius": {"default": 1}}, "output": {"type": "sphere", "radius": "radius"}}}})";

/// The ball fills the view, and shows its image with no light.
constexpr const char* toy_graph = R"({"raygraph": 1, "imports": ["parts/ball.json"],
  "parameters": {"size": {"default": 1}, "skin": {"kind": "texture", "default": "skin.png"}},
  "scene": {"camera": {"position": [0, 0, 3], "fov": 10}, "surface": {"type": "ball", "radius": "size",
    "material": {"type": "unlit", "color": {"type": "image", "image": "skin"}}}},
  "variants": {"large": {"parameters": {"size": 2}}, "other": {"parameters": {"skin": "other.png"}}}})";

class NamedFiles : public ProgramTest {
 protected:
  NamedFiles() {
    write("art/toy.json", toy_graph);
    write("art/parts/ball.json", library);
    write("art/skin.png", encode_png({{1, 1}, {200, 100, 50, 255}}));
    write("art/other.png", encode_png({{1, 1}, {10, 20, 250, 255}}));
  }

  std::vector<std::uint8_t> rendered(const std::string& arguments) {
    EXPECT_EQ(run("render -o a.png --size 1x1 " + arguments), 0) << err;
    return decode_png(read("a.png")).value_or(Picture{}).rgba;
  }
};

TEST_F(NamedFiles, CompileWritesTheGraphAndEachVariantWithItsImages) {
  ASSERT_EQ(run("check art/toy.json"), 0) << err;
  ASSERT_EQ(run("compile art/toy.json -t spirv -o out"), 0) << err;
  EXPECT_EQ(run("compile art/toy.json -t spirv -o out --check"), 0) << out;
  EXPECT_EQ(read("out/toy.large.texture0.png"), read("art/skin.png"));
  fs::remove_all(folder / "art");
  EXPECT_THAT(rendered("out/toy.manifest.json"), ElementsAre(200, 100, 50, 255));
  EXPECT_THAT(rendered("out/toy.other.manifest.json"), ElementsAre(10, 20, 250, 255));
}

TEST_F(NamedFiles, VariantPicksOneOnEveryCommand) {
  ASSERT_EQ(run("compile art/toy.json -t glsl -o out --variant large"), 0) << err;
  for (const auto& entry : fs::directory_iterator(folder / "out")) {
    EXPECT_THAT(entry.path().filename().string(), ::testing::StartsWith("toy.large."));
  }
  EXPECT_THAT(rendered("art/toy.json --variant other --api gl"), ElementsAre(10, 20, 250, 255));
  write("points", "0 5 0\n");
  ASSERT_EQ(run("eval art/toy.json --variant large <points"), 0) << err;
  EXPECT_EQ(out, "3\n");
  for (const std::string command : {"compile -t glsl", "render -o a.png", "eval <points", "verify", "bench"}) {
    EXPECT_EQ(run(command + " art/toy.json --variant larg"), 1) << command;
    EXPECT_THAT(err, HasSubstr(R"(there is no variant "larg")")) << command;
  }
  EXPECT_EQ(run("render out/toy.large.manifest.json -o a.png --variant large"), 2);
}

TEST_F(NamedFiles, VerifyRunsAllButMetalWithImages) {
  ASSERT_EQ(run("verify art/toy.json --size 8x8 --json"), 0) << out << err;
  const nlohmann::json rows = json().at("variants");
  for (const nlohmann::json& row : rows) EXPECT_EQ(row.at("result") == "not run", row.at("name") == "msl") << row;
}

TEST_F(NamedFiles, AVariantAndAGraphCannotWriteOneFile) {
  write("art/toy.large.json", R"({"raygraph": 1, "scene": {}})");
  EXPECT_EQ(run("compile art/toy.json art/toy.large.json -t glsl -o out"), 1);
  EXPECT_THAT(err, HasSubstr("art/toy.json (variant large) would both write out/toy.large.frag"));
  EXPECT_FALSE(fs::exists(folder / "out"));
}

TEST_F(NamedFiles, AreNeverOverwritten) {
  const std::string skin = read("art/skin.png");
  write("art/toy.texture0.png", skin);
  ASSERT_EQ(run("compile art/toy.json -t spirv -o out"), 0) << err;
  for (const char* arguments :
       {"render art/toy.json --size 2x2 -o art/skin.png", "render art/toy.json --size 2x2 -o art/parts/ball.json",
        "render out/toy.manifest.json --size 2x2 -o out/toy.texture0.png",
        "compile art/toy.json -t glsl -o art --set skin=toy.texture0.png"}) {
    EXPECT_EQ(run(arguments), 1) << arguments;
    EXPECT_THAT(err, HasSubstr("would overwrite the input")) << arguments;
  }
  EXPECT_EQ(read("art/skin.png"), skin);
}

TEST_F(NamedFiles, APipeIsRefusedByNameAndOnce) {
  fs::remove(folder / "art/skin.png");
  ASSERT_EQ(mkfifo((folder / "art/skin.png").c_str(), S_IRUSR), 0);
  EXPECT_EQ(run("compile art/toy.json -t glsl -o out", "timeout 20"), 1);
  EXPECT_THAT(err, HasSubstr("art/skin.png"));
  EXPECT_THAT(err.substr(err.find("error:") + 1), Not(HasSubstr("error:")));
}

TEST_F(NamedFiles, TheSliceViewShowsTheInsideInOrange) {
  const std::vector<std::uint8_t> inside = rendered("art/toy.json --view slice");
  EXPECT_GT(inside.at(0), inside.at(2) + 50);
}

}  // namespace
}  // namespace raygraph::testing
