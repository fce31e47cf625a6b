#include "raygraph/limits.hpp"
#include "tests/cli/program.hpp"

namespace raygraph::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string all = " -t glsl,essl,hlsl,msl,spirv -o out";
const std::string plain = "void main() { gl_FragColor = vec4(1.0); }";

class Transpile : public ProgramTest {
 protected:
  [[nodiscard]] nlohmann::json reflection() const {
    return nlohmann::json::parse(read("out/a.manifest.json"))["reflection"];
  }
};

TEST_F(Transpile, LinksAnOldPairWithLooseUniforms) {
  write("a.vert",
        "attribute vec3 at; uniform mat4 view; varying vec2 uv; void main() { uv = at.xy; gl_Position = view * "
        "vec4(at, 1.0); }");
  write("a.frag", R"(#version 100
#extension GL_OES_standard_derivatives : enable
precision mediump float;
uniform sampler2D texture; uniform float weights[3]; uniform bool on; varying vec2 uv;
float round(float x) { return floor(x + 0.5); }
void main() { vec4 sample = texture2D(texture, uv); gl_FragData[0] = on ? sample * round(weights[1]) : vec4(fwidth(uv.x)); })");
  ASSERT_EQ(run("transpile a.frag a.vert" + all), 0) << err;
  const auto resources = reflection()["resources"];
  ASSERT_EQ(resources.size(), 2);
  EXPECT_EQ(resources[0]["members"].size(), 3);
  EXPECT_EQ(resources[1]["binding"], 1);
  EXPECT_THAT(read("out/a.hlsl"), AllOf(HasSubstr("register(t1)"), HasSubstr("register(s1)")));
  EXPECT_THAT(read("out/a.metal"), HasSubstr("[[texture(1)]]"));
  for (const char* file : {"out/a.es.vert", "out/a.es.frag"})
    EXPECT_THAT(read(file), AllOf(HasSubstr("view;"), HasSubstr("weights[3];")));
}

TEST_F(Transpile, KeepsRegistersAndSeparatesTheirBindings) {
  write("a.hlsl",
        R"(cbuffer C : register(b0) { float4 tint; }; Texture2D t : register(t0); SamplerState s : register(s0);
float4 Shade(float2 uv : TEXCOORD0) : SV_Target { return t.Sample(s, uv) * tint; })");
  EXPECT_EQ(run("transpile a.hlsl" + all), 1);
  EXPECT_THAT(err, HasSubstr("no entry point \"main\""));
  ASSERT_EQ(run("transpile a.hlsl --entry Shade" + all), 0) << err;
  EXPECT_THAT(read("out/a.hlsl"),
              AllOf(HasSubstr("register(b0)"), HasSubstr("register(t0)"), HasSubstr("register(s0)")));
  EXPECT_THAT(read("out/a.frag"), HasSubstr("uniform sampler2D t;"));
  EXPECT_EQ(reflection()["resources"][2]["binding"], 2);
}

TEST_F(Transpile, GivesSetsAndPushConstantsSlotsOfTheirOwn) {
  write("a.frag", R"(#version 450
layout(set = 0, binding = 0) uniform A { vec4 a; }; layout(set = 1, binding = 0) uniform B { vec4 b; };
layout(push_constant) uniform P { vec4 p[2]; }; layout(location = 0) out vec4 c;
void main() { c = a * b * p[1]; })");
  ASSERT_EQ(run("transpile a.frag" + all), 0) << err;
  EXPECT_THAT(read("out/a.metal"), AllOf(HasSubstr("buffer(0)"), HasSubstr("buffer(1)"), HasSubstr("buffer(2)")));
  EXPECT_THAT(read("out/a.hlsl"), AllOf(HasSubstr("(b0)"), HasSubstr("(b1)"), HasSubstr("(b2)")));
  EXPECT_EQ(reflection()["resources"][1]["set"], 1);
}

TEST_F(Transpile, FindsIncludesAndPointsIntoThem) {
  write("a.frag",
        "#version 330\n#include <one.glsl>\n#include <one.glsl>\nout vec4 c; void shade() { c = vec4(f()); }");
  write("lib/one.glsl", "#pragma once\n#include \"two.glsl\"\n");
  write("lib/two.glsl", "\n\nfloat f() { return GAIN; }");
  EXPECT_EQ(run("transpile a.frag --entry shade" + all), 1);
  EXPECT_THAT(err, AllOf(HasSubstr("a.frag:2:"), HasSubstr("one.glsl")));
  EXPECT_EQ(run("transpile a.frag --entry shade -I lib" + all), 1);
  EXPECT_THAT(err, AllOf(HasSubstr("lib/two.glsl:3:"), HasSubstr("GAIN")));
  ASSERT_EQ(run("transpile -I lib -DGAIN=0.75 a.frag --entry shade" + all), 0) << err;
  EXPECT_THAT(read("out/a.metal"), HasSubstr("0.75"));
}

TEST_F(Transpile, StopsAtACycleOfIncludes) {
  write("a.frag", "#include \"b.glsl\"\n" + plain);
  write("b.glsl", "#include \"b.glsl\"\n#include \"b.glsl\"\n");
  EXPECT_EQ(run("transpile a.frag" + all), 1);
  EXPECT_THAT(err, AllOf(HasSubstr("b.glsl:1:"), HasSubstr("includes nest without end")));
}

TEST_F(Transpile, SaysThatAnIncludeIsTooLarge) {
  write("a.frag", "#include \"b.glsl\"\n" + plain);
  write("b.glsl", "");
  std::filesystem::resize_file(folder / "b.glsl", max_file_bytes + 1);
  write("lib/b.glsl", "");
  EXPECT_EQ(run("transpile a.frag -I lib" + all), 1);
  EXPECT_THAT(err, AllOf(HasSubstr("a.frag:1:"), HasSubstr("is over 64 MB")));
}

TEST_F(Transpile, PointsAtTheLineInHlsl) {
  write("a.hlsl", "\n#include \"b.hlsli\"\nfloat4 main() : SV_Target { return f(); }");
  write("b.hlsli", "\n\nfloat f() { return missing; }");
  EXPECT_EQ(run("transpile a.hlsl" + all), 1);
  EXPECT_THAT(err, AllOf(HasSubstr("b.hlsli:3:"), HasSubstr("missing")));
}

TEST_F(Transpile, RefusesByNameWhatATargetLacks) {
  write("a.comp",
        "#version 430\nlayout(local_size_x = 64) in; buffer Data { float x[]; }; void main() { x[0] = 1.0; }");
  EXPECT_EQ(run("transpile a.comp" + all), 1);
  EXPECT_THAT(err, HasSubstr("essl cannot express this shader: a compute stage needs --essl-version 310"));
  EXPECT_FALSE(std::filesystem::exists(folder / "out"));
  ASSERT_EQ(run("transpile a.comp --essl-version 310" + all), 0) << err;
  EXPECT_EQ(reflection()["work_group"][0], 64);
  write("b.frag", "#version 450\nuniform double d; out vec4 c; void main() { c = vec4(d); }");
  EXPECT_EQ(run("transpile b.frag -t msl -o out"), 1);
  EXPECT_THAT(err, HasSubstr("it has no double"));
  write("c.frag", "#version 450\nuniform int i; out vec4 c; void main() { c = vec4(bitCount(i)); }");
  EXPECT_EQ(run("transpile c.frag -t essl -o out"), 1);
  EXPECT_THAT(err, HasSubstr("bitCount"));
  write("d.spv", "\x03\x02\x23\x07 cut short");
  EXPECT_EQ(run("transpile d.spv" + all), 1);
  EXPECT_THAT(err, HasSubstr("not valid SPIR-V"));
}

TEST_F(Transpile, NumbersColoursInTheOrderDeclared) {
  write("a.frag", "#version 330\nout vec4 colour, bright; void main() { bright = vec4(2.0); colour = vec4(1.0); }");
  ASSERT_EQ(run("transpile a.frag" + all), 0) << err;
  EXPECT_THAT(read("out/a.frag"), HasSubstr("layout(location = 0) out vec4 colour;"));
}

TEST_F(Transpile, RefusesASamplerInAStruct) {
  write("a.frag",
        "struct M { sampler2D map; }; uniform M skin; void main() { gl_FragColor = texture2D(skin.map, vec2(0.0)); }");
  EXPECT_EQ(run("transpile a.frag -t spirv -o out"), 1);
  EXPECT_THAT(err, HasSubstr("\"skin\" is a struct with a sampler"));
}

TEST_F(Transpile, LosesNoFile) {
  write("a.frag", plain);
  write("other/a.frag", plain);
  EXPECT_EQ(run("transpile a.frag -t glsl -o ."), 1);
  EXPECT_EQ(read("a.frag"), plain);
  EXPECT_EQ(run("transpile a.frag other/a.frag" + all), 1);
  EXPECT_THAT(err, HasSubstr("would both write"));
}

TEST_F(Transpile, KeepsEarlierTargetsInTheManifestWhileTheyAreCurrent) {
  // Only the later targets need `rg_resolution`, and only OpenGL's have names to bind by.
  const std::string shader = "uniform float gain; void main() { gl_FragColor = gl_FragCoord * gain; }";
  const std::string toy = "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }";
  for (const auto& [file, text] : {std::pair{"a.frag", shader}, {"a.glsl", toy}}) {
    std::filesystem::remove_all(folder / "out");
    write(file, text);
    const std::string command = fmt::format("transpile {} -t ", file);
    ASSERT_EQ(run(command + "glsl,hlsl,msl -o together"), 0) << err;
    for (const char* target : {"hlsl", "glsl", "msl"}) {
      ASSERT_EQ(run(command + target + " -o out"), 0) << err;
      EXPECT_THAT(err, Not(HasSubstr("leaves out")));
    }
    EXPECT_EQ(read("out/a.manifest.json"), read("together/a.manifest.json"));
  }
}

TEST_F(Transpile, NamesTheEarlierFilesThatTheManifestLeavesOut) {
  write("a.frag", plain);
  ASSERT_EQ(run("transpile a.frag -t hlsl,msl -o out"), 0) << err;
  write("a.frag", "void main() { gl_FragColor = vec4(0.5); }");
  ASSERT_EQ(run("transpile a.frag -t msl -o out"), 0) << err;
  EXPECT_THAT(err, HasSubstr("the manifest leaves out a.hlsl, which"));
  EXPECT_FALSE(nlohmann::json::parse(read("out/a.manifest.json"))["targets"].contains("hlsl"));
  write("a.vert", "void main() { gl_Position = vec4(1.0); }");
  ASSERT_EQ(run("transpile a.vert -t msl -o out"), 0) << err;
  EXPECT_THAT(err, HasSubstr("the manifest leaves out a.metal, which"));
  write("out/a.manifest.json", "{");
  ASSERT_EQ(run("transpile a.vert -t msl -o out"), 0) << err;
  EXPECT_EQ(reflection()["inputs"].size(), 0);
}

TEST_F(Transpile, HandsOverAShadertoyFile) {
  write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime * GAIN); }");
  ASSERT_EQ(run("transpile a.glsl -D GAIN=0.75" + all), 0) << err;
  EXPECT_THAT(read("out/a.hlsl"), HasSubstr("0.75"));
}

}  // namespace
}  // namespace raygraph::testing
