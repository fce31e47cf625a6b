// One picture on every driver, from each style of source.
#include <gmock/gmock.h>

#include <spirv-tools/libspirv.hpp>

#include "compiler/spirv/front_end.hpp"
#include "raygraph/compile.hpp"
#include "raygraph/device.hpp"
#include "raygraph/transpile.hpp"

namespace raygraph::testing {
namespace {

using ::testing::ElementsAre;

const std::string opengl_vertex = R"(#version 330
out vec2 unread;
out vec2 clip;
uniform float depth;
void main() {
  clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  unread = vec2(9.0);
  gl_Position = vec4(clip, depth, 1.0);
})";

class SamePicture : public ::testing::TestWithParam<std::string> {
 protected:
  /// The colour of the top left pixel of 4 x 4.
  static std::vector<int> corner(const std::vector<ShaderSource>& sources, const Inputs& inputs = {}) {
    const std::string& target = GetParam();
    TranspileResult result = transpile(sources, {.targets = {target}});
    if (!result.bundle) throw std::runtime_error(to_text(result.problems.at(0)));
    Bundle bundle = std::move(*result.bundle);
    for (const auto& [name, bytes] : bundle.files) {
      if (!name.ends_with(".spv")) continue;
      const auto* const words = reinterpret_cast<const std::uint32_t*>(bytes.data());
      EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_1).Validate(words, bytes.size() / 4)) << name;
    }
    bundle.manifest.program = Program::picture;
    if (target == "hlsl") {
      // Vulkan stands in for Direct3D, whose clip space is the other way up.
      const auto on_vulkan = [&](const char* file) { return ShaderSource{file, bundle.files.at(file)}; };
      bundle = transpile({on_vulkan("a.vert.hlsl"), on_vulkan("a.hlsl")}, {.targets = {"spirv"}}).bundle.value();
      bundle.manifest.program = Program::picture;
      for (Uniform& uniform : bundle.manifest.uniforms) {
        if (uniform.identifier.ends_with("rg_resolution"))
          uniform = {uniform.identifier, "resolution", "", 2, uniform.offset};
      }
    }
    Inputs named;
    for (const auto& [name, value] : inputs.parameters) {
      for (const Parameter& parameter : bundle.manifest.parameters) {
        if (parameter.name.ends_with(name)) named.parameters[parameter.name] = value;
      }
    }
    const Api gl = target == "essl" ? Api::gles : Api::gl;
    const Picture picture =
        Device::open(target.ends_with("ssl") || target == "glsl" ? gl : Api::vulkan).load(bundle).draw({4, 4}, named);
    return {picture.rgba.begin(), picture.rgba.begin() + 3};
  }

  static std::vector<int> webgl(const std::string& colour) {
    const std::string fragment =
        "precision mediump float; uniform float one; varying vec2 clip;\n"
        "void main() { float unset; gl_FragColor = vec4(vec3(" +
        colour + ") / 255.0, 1.0); }";
    return corner({{"a.vert", opengl_vertex}, {"a.frag", fragment}},
                  {.parameters = {{"one", {1}}, {"depth", {-0.5F}}}});
  }
};

TEST_P(SamePicture, KeepsOpenGlsAxes) {
  EXPECT_THAT(webgl("gl_FragCoord.y * 2.0, clip.y * 100.0, 100.0 + dFdy(clip.y) * 100.0"), ElementsAre(7, 75, 150));
  EXPECT_THAT(webgl("gl_FragCoord.z * 100.0, gl_FragCoord.xy * 2.0"), ElementsAre(25, 1, 7));
}

TEST_P(SamePicture, KeepsAnOriginAtTheTopWithUniformsInBothStages) {
  const std::string fragment = R"(#version 330
layout(origin_upper_left) in vec4 gl_FragCoord;
uniform float two;
out vec4 colour;
void main() { colour = vec4(gl_FragCoord.xy * two, gl_FragCoord.z * 100.0, 255.0) / 255.0; })";
  EXPECT_THAT(
      corner({{"a.vert", opengl_vertex}, {"a.frag", fragment}}, {.parameters = {{"two", {2}}, {"depth", {-0.5F}}}}),
      ElementsAre(1, 1, 25));
}

TEST_P(SamePicture, KeepsGlslsMaths) {
  EXPECT_THAT(webgl("mod(-one, 3.0), round(2.5 * one), 64.0 * smoothstep(one, 0.0, 0.25)"), ElementsAre(2, 2, 54));
  EXPECT_THAT(webgl("mat2(one, 2.0, 3.0, 4.0) * vec2(10.0, one), unset + 5.0"), ElementsAre(13, 24, 5));
}

TEST_P(SamePicture, KeepsVulkansAxesFromGlslAndFromSpirv) {
  const std::string vertex = R"(#version 450
layout(location = 2) out vec2 written;
void main() {
  written = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
  gl_Position = vec4(written, 0.25, 1.0);
})";
  const std::string fragment = R"(#version 450
layout(location = 2) in vec2 read;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Values { float unused; };
void main() {
  colour = vec4(gl_FragCoord.y * 2 + gl_FragCoord.z * 40, -read.y * 100, 100 + dFdy(read.y) * 100, 255) / 255;
})";
  const auto binary = [](const std::string& text, Stage stage) {
    return to_bytes(glsl_to_spirv("", text, stage).module);
  };
  // The renderer binds one block, so the one that `gl_FragCoord` needs in ESSL must be alone.
  std::string lone = fragment;
  if (GetParam() == "essl") lone.erase(lone.find("layout(binding"), lone.find("void") - lone.find("layout(binding"));
  EXPECT_THAT(corner({{"a.frag", lone}, {"a.vert", vertex}}), ElementsAre(11, 75, 150));
  EXPECT_THAT(corner({{"a.vert.spv", binary(vertex, Stage::vertex)}, {"a.frag.spv", binary(lone, Stage::fragment)}}),
              ElementsAre(11, 75, 150));
}

TEST_P(SamePicture, KeepsHlslsMathsPackingAndSemantics) {
  const std::string text = R"(
cbuffer Values : register(b0) { float one; float2 pair; };
struct Out { float4 position : SV_Position; float other : COLOR; float2 clip : TEXCOORD0; };
Out VS(uint id : SV_VertexID) {
  Out o;
  o.clip = float2(id & 1, id >> 1) * 4 - 1;
  o.other = 0;
  o.position = float4(o.clip, 0.5, 1);
  return o;
}
float4 PS(float2 at : texcoord) : SV_Target {
  return float4(at.y * 100, 10 + fmod(-one, 3), mul(float2x2(1, 2, 3, 4), pair).x, 255) / 255;
})";
  EXPECT_THAT(corner({{"a.hlsl", text, Stage::vertex, "VS"}, {"a.hlsl", text, Stage::fragment, "PS"}},
                     {.parameters = {{"one", {1}}, {"pair", {10, 1}}}}),
              ElementsAre(75, 9, 12));
}

INSTANTIATE_TEST_SUITE_P(Targets, SamePicture, ::testing::Values("glsl", "essl", "spirv", "hlsl"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace raygraph::testing
