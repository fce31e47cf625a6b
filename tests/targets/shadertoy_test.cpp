// Shadertoy's form, as an input and as a target.
#include <gmock/gmock.h>

#include "tests/targets/fixture.hpp"

namespace raygraph::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

CompileResult compile_toy(const std::string& text, Stage stage = Stage::fragment) {
  return compile_shadertoy("folder/toy.glsl", text, {.targets = {"glsl", "spirv", "hlsl", "msl"}, .stage = stage});
}

TEST(ShadertoyFile, HasItsInputsWhateverItsMacrosAre) {
  const std::string text =
      "\xef\xbb\xbf#define time iTime\n#define resolution iResolution\n#define pixel 1\n"
      "float scaled(float iTime) { return iTime * iTimeDelta; }\n"
      "void mainImage(out vec4 c, vec2 p) { c = iMouse + iDate + scaled(time) + float(iFrame) + resolution.z; } // end";
  for (const Stage stage : {Stage::fragment, Stage::compute}) {
    const CompileResult result = compile_toy(text, stage);
    ASSERT_EQ(text_of(result.problems), "");
    const Bundle& bundle = result.bundle.value();
    EXPECT_EQ(bundle.manifest.uniforms.at(2).role, "frame");
    EXPECT_THAT(main_file(bundle, "glsl"), HasSubstr("iFrame = int(rg_uniforms.frame);"));
    EXPECT_EQ(text_of(validate_glsl("toy", main_file(bundle, "glsl"), stage)), "");
    EXPECT_TRUE(bundle.files.contains("toy.manifest.json"));
  }
}

TEST(ShadertoyFile, HasErrorsAtItsOwnLines) {
  const CompileResult result =
      compile_toy("// A toy.\r\nvoid mainImage(out vec4 c, in vec2 p) {\r\n  c = vec4(oops);\r\n}\r\n");
  EXPECT_FALSE(result.bundle);
  ASSERT_EQ(result.problems.size(), 1) << text_of(result.problems);
  EXPECT_EQ(result.problems[0].file, "folder/toy.glsl");
  EXPECT_EQ(result.problems[0].line, 3);
  EXPECT_EQ(result.problems[0].message, "'oops' : undeclared identifier");
  EXPECT_EQ(result.problems[0].source_line, "c = vec4(oops);");
}

TEST(ShadertoyFile, IsToldWhatItLacks) {
  EXPECT_THAT(text_of(compile_toy("").problems), HasSubstr("does not define mainImage"));
}

TEST(ShadertoyFile, BindsOnlyTheChannelsThatItReads) {
  const CompileResult result = compile_toy(
      "vec4 unused() { return texture(iChannel0, vec2(0)); }\n"
      "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p); }");
  ASSERT_EQ(text_of(result.problems), "");
  const std::vector<Texture>& textures = result.bundle.value().manifest.textures;
  ASSERT_EQ(textures.size(), 1);
  EXPECT_EQ(std::tie(textures[0].identifier, textures[0].binding, textures[0].file, textures[0].sampler),
            std::tuple("iChannel1", 5, "", "mipmap_repeat_flip"));
}

TEST(ShadertoyTarget, IsWholeAndHasParametersAtTheirDefaults) {
  const std::string graph = R"({"raygraph": 1, "parameters": {"size": {"default": 0.7, "min": 0, "max": 1}},
                                "scene": {"surface": {"type": "sphere", "radius": "size"}}})";
  const CompileResult result = compile_graph("ball.json", graph, {.targets = {"shadertoy"}});
  ASSERT_EQ(text_of(result.problems), "");
  const std::string& source = result.bundle->files.at("ball.shadertoy.glsl");
  EXPECT_THAT(source, AllOf(HasSubstr("inputs.u_size = 0.7;"), Not(HasSubstr("uniform")), Not(HasSubstr("#version"))));
  const std::string page =
      "#version 300 es\nprecision highp float;\nuniform vec3 iResolution;\nuniform float iTime;\n" + source;
  EXPECT_EQ(text_of(validate_glsl("page", page, Stage::fragment)), "");
  EXPECT_EQ(text_of(compile_toy(source).problems), "");
}

TEST(ShadertoyTarget, TakesOnlyAGraphsPicture) {
  const std::string graph = R"({"raygraph": 1, "scene": {"surface": {"type": "sphere"}}})";
  const auto refusal = HasSubstr("cannot compile to \"shadertoy\"");
  EXPECT_THAT(text_of(compile_graph("a", graph, {.targets = {"shadertoy"}, .stage = Stage::compute}).problems),
              refusal);
  EXPECT_THAT(text_of(compile_graph("a", graph, {.targets = {"shadertoy"}, .program = Program::distance}).problems),
              refusal);
  EXPECT_THAT(text_of(compile_shadertoy("a", "", {.targets = {"shadertoy"}}).problems), refusal);
}

}  // namespace
}  // namespace raygraph::testing
