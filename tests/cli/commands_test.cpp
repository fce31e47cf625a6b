// The commands that need no device.
#include "raygraph/bundle.hpp"
#include "raygraph/reference.hpp"
#include "tests/cli/program.hpp"

namespace raygraph::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Not;

std::string ball(const std::string& radius = "\"size\"") {
  return R"({"raygraph": 1, "parameters": {"size": {"default": 0.5, "min": 0, "max": 2}},
"scene": {"surface": {"type": "sphere", "radius": )" +
         radius + "}}}";
}

class Commands : public ProgramTest {
 protected:
  Commands() { write("ball.json", ball()); }

  [[nodiscard]] Manifest manifest() const { return manifest_from_json(read("out/ball.manifest.json")); }

  [[nodiscard]] std::map<std::string, std::string> output_files() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::directory_iterator(folder / "out")) {
      files[entry.path().filename().string()] = cli::read_file(entry).value_or("");
    }
    return files;
  }
};

TEST_F(Commands, CompileWritesEveryTargetQuietly) {
  ASSERT_EQ(run("compile -t glsl,essl,spirv ball.json -t hlsl,msl,shadertoy,glsl -o out"), 0) << err;
  EXPECT_EQ(out + err, "");
  EXPECT_THAT(output_files(),
              ElementsAre(Key("ball.es.frag"), Key("ball.es.vert"), Key("ball.frag"), Key("ball.frag.spv"),
                          Key("ball.hlsl"), Key("ball.manifest.json"), Key("ball.metal"), Key("ball.shadertoy.glsl"),
                          Key("ball.vert"), Key("ball.vert.hlsl"), Key("ball.vert.metal"), Key("ball.vert.spv")));
  EXPECT_EQ(manifest().targets.at("glsl").size(), 2);
}

TEST_F(Commands, CompileTakesItsOptions) {
  ASSERT_EQ(run("compile --set size=1.5 ball.json -t glsl -o out --stage compute --explain"), 0) << err;
  EXPECT_THAT(out, HasSubstr("ball.json:\n"));
  EXPECT_THAT(manifest().parameters.at(0).default_value, ElementsAre(1.5F));
  const std::string optimised = read("out/ball.comp");
  ASSERT_EQ(run("compile --set size=1.5 ball.json -t glsl -o out --stage compute --optimize off"), 0) << err;
  EXPECT_NE(read("out/ball.comp"), optimised);
}

TEST_F(Commands, WrongUsageIsStatus2) {
  for (const char* arguments :
       {"", "compil ball.json", "compile ball.json", "compile -t glsl", "compile ball.json -t wgsl",
        "compile ball.json -t essl --stage compute", "compile ball.json -t glsl --set size",
        "compile ball.json -t glsl --optimize maybe", "check", "nodes --json --markdown"}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_THAT(err, HasSubstr("raygraph: error: "));
  }
  EXPECT_EQ(run("compile --help"), 0);
  EXPECT_THAT(out, HasSubstr("--self-contained"));
}

TEST_F(Commands, AnUnknownCommandGetsItsNearMissAndNoHelp) {
  for (const char* arguments : {"compil ball.json", "compil --help", "--help compil"}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_EQ(out + err, "raygraph: error: unknown command \"compil\"; did you mean \"compile\"?\n");
  }
  EXPECT_EQ(run("nosuch --help"), 2);
  EXPECT_THAT(err, HasSubstr("the commands are new, view, compile, "));
  EXPECT_EQ(run("--help"), 0);
}

TEST_F(Commands, EveryProblemOfEveryGraphIsListedAndNothingWritten) {
  write("typo.json", ball("\"sise\""));
  write("broken.json", "{");
  for (const std::string command : {"compile -t glsl -o out", "check"}) {
    EXPECT_EQ(run(command + " ball.json typo.json absent.json . broken.json"), 1);
    EXPECT_THAT(err, AllOf(HasSubstr("typo.json:2:"), HasSubstr("broken.json:1:"), HasSubstr("No such file"),
                           HasSubstr("Is a directory")));
  }
  EXPECT_FALSE(fs::exists(folder / "out"));
}

TEST_F(Commands, CheckPrintsJson) {
  EXPECT_EQ(run("check ball.json --json"), 0);
  EXPECT_EQ(out, "[]\n");
  write("typo.json", ball("\"sise\""));
  EXPECT_EQ(run("check typo.json --json"), 1);
  const auto problem = json().at(0);
  EXPECT_EQ(problem.at("file"), "typo.json");
  EXPECT_EQ(problem.at("line"), 2);
  EXPECT_EQ(problem.at("input"), "radius");
}

TEST_F(Commands, UnchangedFilesKeepTheirTime) {
  ASSERT_EQ(run("compile ball.json -t glsl -o out"), 0);
  const auto long_ago = fs::last_write_time(folder / "out/ball.vert") - std::chrono::hours(1);
  for (const char* file : {"out/ball.vert", "out/ball.frag"}) fs::last_write_time(folder / file, long_ago);
  write("ball.json", ball("0.25"));
  ASSERT_EQ(run("compile ball.json -t glsl -o out"), 0);
  EXPECT_TRUE(fs::last_write_time(folder / "out/ball.vert") == long_ago);
  EXPECT_TRUE(fs::last_write_time(folder / "out/ball.frag") > long_ago);
}

TEST_F(Commands, CheckModeShowsADiffAndWritesNothing) {
  EXPECT_EQ(run("compile ball.json -t glsl -o out --check"), 1);
  EXPECT_THAT(out, HasSubstr("out/ball.frag is missing"));
  EXPECT_FALSE(fs::exists(folder / "out"));

  ASSERT_EQ(run("compile ball.json -t glsl,spirv -o out"), 0);
  EXPECT_EQ(run("compile ball.json -t glsl,spirv -o out --check"), 0) << err;
  write("out/ball.vert", "// edited\n" + read("out/ball.vert"));
  write("out/ball.frag.spv", "");
  const auto before = output_files();
  EXPECT_EQ(run("compile ball.json -t glsl,spirv -o out --check"), 1);
  EXPECT_EQ(out,
            "Binary file out/ball.frag.spv differs\n"
            "--- out/ball.vert\n+++ out/ball.vert (compiled now)\n@@ -1,1 +1,0 @@\n-// edited\n");
  EXPECT_EQ(output_files(), before);
}

TEST_F(Commands, AFailedWriteChangesNothing) {
  ASSERT_EQ(run("compile ball.json -t glsl -o out"), 0);
  fs::create_directory(folder / "out/ball.metal");
  write("ball.json", ball("0.25"));
  const auto before = output_files();
  EXPECT_EQ(run("compile ball.json -t glsl,msl -o out"), 3);
  EXPECT_THAT(err, HasSubstr("cannot write out/ball.metal"));
  EXPECT_EQ(output_files(), before);
  EXPECT_EQ(run("compile ball.json -t glsl -o ball.json/out"), 3);
}

TEST_F(Commands, TwoGraphsCannotWriteOneFile) {
  write("other/ball.json", ball("0.25"));
  EXPECT_EQ(run("compile ball.json other/ball.json -t glsl -o out"), 1);
  EXPECT_THAT(err, HasSubstr("would both write out/ball.frag"));
  EXPECT_FALSE(fs::exists(folder / "out"));
  EXPECT_EQ(run("compile ball.json ./ball.json -t glsl -o out"), 0) << err;
}

TEST_F(Commands, AnInputIsNeverOverwritten) {
  write("ball.manifest.json", ball());
  EXPECT_EQ(run("compile ball.json ball.manifest.json -t glsl -o ."), 1);
  EXPECT_THAT(err, HasSubstr("would overwrite the input ball.manifest.json"));
  EXPECT_EQ(read("ball.manifest.json"), ball());
  EXPECT_FALSE(fs::exists(folder / "ball.frag"));
}

TEST_F(Commands, TheManifestListsEarlierTargetsOnlyWhileTheyAreCurrent) {
  ASSERT_EQ(run("compile ball.json -t glsl -o out"), 0);
  ASSERT_EQ(run("compile ball.json -t hlsl -o out"), 0);
  EXPECT_THAT(manifest().targets, ElementsAre(Key("glsl"), Key("hlsl")));
  EXPECT_EQ(run("compile ball.json -t glsl -o out --check"), 0) << err;

  write("ball.json", ball("0.25"));
  ASSERT_EQ(run("compile ball.json -t hlsl -o out"), 0);
  EXPECT_THAT(err, HasSubstr("the glsl files in out are out of date"));
  EXPECT_THAT(manifest().targets, ElementsAre(Key("hlsl")));
}

TEST_F(Commands, CompileLoadsNoGraphicsLibrary) {
  ASSERT_EQ(run("compile ball.json -t glsl,spirv -o out", "LD_DEBUG=files"), 0);
  EXPECT_THAT(err, AllOf(HasSubstr("file=libc.so"), Not(::testing::ContainsRegex("file=lib(E?GL|OpenGL|vulkan)"))));
}

TEST_F(Commands, NodesListsTypesAndDescribesOne) {
  ASSERT_EQ(run("nodes"), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("solids\n  bezier_tube "), HasSubstr("\n  camera ")));
  ASSERT_EQ(run("nodes sphere"), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("radius: length, at least 0, may use p; default 0.5"), HasSubstr("rotation: ")));
  ASSERT_EQ(run("nodes camera"), 0);
  EXPECT_THAT(out, HasSubstr("fov: "));
  ASSERT_EQ(run("nodes torus --json"), 0);
  EXPECT_EQ(json().at(0).at("type"), "torus");
  EXPECT_EQ(json().at(0).at("category"), "solids");
  ASSERT_EQ(run("nodes --markdown"), 0);
  EXPECT_EQ(out, node_reference(ReferenceFormat::markdown));
  EXPECT_EQ(run("nodes camra"), 1);
  EXPECT_THAT(err, HasSubstr(R"(unknown type "camra"; did you mean "camera"?)"));
}

TEST_F(Commands, SchemaPrintsAJsonSchema) {
  ASSERT_EQ(run("schema"), 0);
  EXPECT_THAT(json().at("required"), ElementsAre("raygraph"));
  EXPECT_TRUE(json().at("properties").contains("variants"));
}

}  // namespace
}  // namespace raygraph::testing
