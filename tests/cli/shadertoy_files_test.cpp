// Shadertoy files with known right pictures, on every target that runs here, and through the commands.
#include "cli/verify/variants.hpp"
#include "tests/cli/program.hpp"

namespace raygraph::testing {
namespace {

using ::testing::HasSubstr;
using Levels = std::vector<int>;

Levels colours(const Picture& picture) {
  Levels levels;
  for (std::size_t i = 0; i < picture.rgba.size(); ++i) {
    if (i % Picture::channels != 3) levels.push_back(picture.rgba[i]);
  }
  return levels;
}

/// Its top row has the reds 0 and 40, and its bottom row 120 and 240.
std::string four_reds() { return encode_png({{2, 2}, {0, 0, 0, 255, 40, 0, 0, 255, 120, 0, 0, 255, 240, 0, 0, 255}}); }

struct Toy {
  std::string functions;
  std::vector<std::pair<std::string, Levels>> cases;  ///< A `vec3` in 8-bit levels, and what it must come to.
  ShadertoyOptions options;
  Inputs inputs;
  int variants = 6;
};

/// Draws a pixel for each case. `one` is 1, but no constant.
void expect_on_every_target(const Toy& toy) {
  std::string text = toy.functions + "\nvoid mainImage(out vec4 c, vec2 p) {\n float one = iResolution.z;\n";
  Levels expected;
  for (const auto& [code, levels] : toy.cases) {
    text += fmt::format("{{ vec3 v = vec3({}); if (int(p.x) == {}) c.rgb += v / 255.; }}\n", code, expected.size() / 3);
    expected.insert(expected.end(), levels.begin(), levels.end());
  }
  GraphOptions reader;
  reader.read_file = [](const std::string& /*path*/) { return four_reds(); };
  const Variants variants = variants_of({Subject::Kind::shadertoy, "toy.glsl", text + "}", {}, toy.options}, reader);
  ASSERT_TRUE(variants.problems.empty()) << to_text(variants.problems.front());
  int drawn = 0;
  for (const Variant& variant : variants.list) {
    if (!variant.bundle) continue;
    Renderer renderer = Device::open(variant.api.value_or(Api::vulkan)).load(*variant.bundle, variant.stage);
    EXPECT_EQ(colours(renderer.draw({static_cast<int>(toy.cases.size()), 1}, toy.inputs)), expected) << variant.name;
    ++drawn;
  }
  EXPECT_EQ(drawn, toy.variants);
}

TEST(ShadertoyPicture, HasEveryInput) {
  expect_on_every_target({
      .cases = {{"iResolution", {7, 1, 1}},
                {"iTime, iFrame, iFrameRate", {2, 120, 25}},
                {"iTimeDelta * 100., iSampleRate / 441., iChannelTime[3]", {4, 100, 0}},
                {"iMouse.xy, iMouse.z - iMouse.w", {1, 2, 7}},
                {"iDate.x - 2000., iDate.y, iDate.z * 10. + iDate.w", {25, 0, 11}},
                {"iChannelResolution[2]", {2, 2, 1}},
                {"iChannelResolution[1]", {0, 0, 0}}},
      .options = {.channels = {{{}, {}, {"reds.png"}}}},
      .inputs = {.time = 2, .mouse = {1, 2, 3, -4}, .date = {2024, 11, 31, 86399}, .frame_rate = 25},
  });
}

TEST(ShadertoyPicture, HasTheSameMathsEverywhere) {
  expect_on_every_target(
      {.cases = {{"mod(-one, 3.), mod(-1., 3.), -mod(one, -3.)", {2, 2, 2}},
                 {"mat2(1, 2, 3, 4. * one) * vec2(1, 10), 0", {31, 42, 0}},
                 {"vec2(1, 10) * mat2(1, 2, 3, 4. * one), mat2(one, 2, 3, 4)[1].x", {21, 43, 3}},
                 {"round(2.5 * one), round(2.5), round(3.5 * one)", {2, 2, 4}},
                 {"32. * smoothstep(one, 0., .25), 32. * smoothstep(1., 0., .25), 0", {27, 27, 0}}}});
}

TEST(ShadertoyPicture, StartsVariablesAtZero) {
  expect_on_every_target({.functions = R"(
#define V vec2
#define LOOP(n) for (float j; j < n; j++)
struct Pair { float a, b; };
float global;
void add(out float sum, float more) { sum += more; }
float nested() { float n; for (int i; i < 3; i++) LOOP(4.) { V a = V(1, 1), b; b += a; n += b.x; } return n; }
float outs() { float sum = 50.; for (int i = 0; i < 3; i++) add(sum, 2.); return sum; }
float others() { Pair pair; float list[2]; pair.a += 5.; return pair.a + pair.b + list[1] + global; })",
                          .cases = {{"nested(), outs(), others()", {12, 2, 5}}}});
}

TEST(ShadertoyPicture, TakesNamesThatOtherLanguagesReserve) {
  expect_on_every_target({.functions = R"(
struct float3 { float line, device; };
float frac(float buffer) { return fract(buffer) + 1.; }
float lerp(float shared, float sampler) { float3 texture2D = float3(shared, sampler); return mix(shared, texture2D.device, .5); }
float noise1(float register) { mediump float cbuffer = register + 4096.; return cbuffer - 4096.; }
#if defined(GL_ES) && __VERSION__ == 300 && HW_PERFORMANCE == 1
const float matrix = 9.;
#endif)",
                          .cases = {{"frac(one), lerp(2., 6. * one), noise1(one) * matrix", {1, 4, 9}}}});
}

TEST(ShadertoyPicture, CountsDerivativesUpwards) {
  expect_on_every_target({.cases = {{"dFdx(p.x * 3.), dFdy(p.y * 5.), fwidth(gl_FragCoord.y)", {3, 5, 1}},
                                    {"dFdy(p.y * p.y) * 10., p.y * 10., 0", {20, 5, 0}}},
                          .variants = 4});
}

TEST(ShadertoyPicture, SamplesAsEachChannelIsSet) {
  const Toy toy{.functions = "#define AT(n, x, y, level) 255. * textureLod(iChannel##n, vec2(x, y), level).r\n",
                .cases = {{"AT(0, .25, .25, 0.), AT(0, 1.25, .75, 0.), AT(0, .25, .25, 1.)", {120, 0, 100}},
                          {"AT(1, .25, .25, 0.), AT(1, 1.25, .25, 0.), AT(1, .5, .25, 1.)", {0, 40, 20}},
                          {"AT(2, .45, .45, 0.), AT(2, -.1, .1, 0.), AT(0, .25, .25, .5)", {120, 240, 110}}},
                .options = {.channels = {{{"a.png"},
                                          {"b.png", Sampler::named("linear_clamp")},
                                          {"c.png", Sampler::named("nearest_repeat_flip")}}}}};
  expect_on_every_target(toy);
}

TEST(ShadertoyPicture, ChoosesAMipmapExceptInTheComputeStage) {
  expect_on_every_target({.cases = {{"255. * texture(iChannel0, p * 8. + .25).r, 0, 0", {100, 0, 0}}},
                          .options = {.channels = {{{"a.png"}}}},
                          .variants = 4});
}

using ShadertoyCommands = ProgramTest;

TEST_F(ShadertoyCommands, TakeChannelsCommonIncludesAndMacros) {
  write("a,b.png", four_reds());
  write("lib/green.glsl", "\xef\xbb\xbf#pragma once\r\nfloat green() { \\\r\n return float(GREEN); }");
  write("common.glsl", "#include <green.glsl>\n/*\n#include \"none\"\n*/\n#if 0\n#include \"none\"\n#endif\n");
  write("toy.glsl", R"(#include "lib/green.glsl"
void mainImage(out vec4 c, vec2 p) {
  c = texture(iChannel1, p / 2.) + vec4(0, green(), iMouse.x + iDate.z, 0) / 255.;
  if (p.x > 1. && p.y > 1.) discard;
})");
  const std::string toy =
      " toy.glsl --channel 1=a,b.png,nearest --common common.glsl -I lib -D GREEN=7 --mouse 3,4 "
      "--date 2024-02-29 --size 2x2";
  ASSERT_EQ(run("render -o out.png" + toy), 0) << err;
  EXPECT_EQ(colours(decode_png(read("out.png")).value_or(Picture{})),
            (Levels{0, 7, 32, 0, 0, 0, 120, 7, 32, 240, 7, 32}));
  EXPECT_EQ(run("verify" + toy), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("1 of 7 variants not run"));
  EXPECT_NE(run("render -o a,b.png" + toy), 0);
  EXPECT_EQ(read("a,b.png"), four_reds());
}

TEST_F(ShadertoyCommands, NameTheCauseOfAnError) {
  write("toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel2, p); }");
  write("common.glsl", "/* One.\nTwo. */\n#include \"deep/bad.glsl\"\n");
  write("deep/bad.glsl", "#define A /*\n*/ 1\nfloat f() { return oops; }\n");
  write("lost.glsl", "\n#include \"lost/file\"\n");
  write("ball.json", R"({"raygraph": 1, "scene": {"surface": {"type": "sphere"}}})");
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {"render -o o.png toy.glsl", 1, "reads iChannel2, which has no image; give it one with --channel 2=FILE"},
      {"verify toy.glsl", 1, "reads iChannel2"},
      {"bench toy.glsl --common common.glsl", 1, "deep/bad.glsl:3"},
      {"verify toy.glsl --common lost.glsl", 1, "lost.glsl:2:1: error: cannot find the include \"lost/file\""},
      {"verify toy.glsl --common none.glsl", 1, "none.glsl: error: cannot read"},
      {"verify toy.glsl --channel 2=toy.glsl", 1, "iChannel2 takes a PNG or JPEG"},
      {"verify toy.glsl --channel 4=a.png", 2, "from 0 to 3"},
      {"verify toy.glsl --channel 2=a.png,cubic", 2, "no setting \"cubic\""},
      {"verify toy.glsl --date 2023-02-29", 2, "--date takes"},
      {"verify ball.json -D A", 2, "need a Shadertoy file"}};
  for (const auto& [arguments, status, message] : cases) {
    EXPECT_EQ(run(arguments), status) << arguments;
    EXPECT_THAT(err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace raygraph::testing
