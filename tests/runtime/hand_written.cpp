#include "tests/runtime/hand_written.hpp"

#include <fmt/core.h>

#include <shaderc/shaderc.hpp>
#include <stdexcept>

namespace raygraph::testing {
namespace {

// The bindings and the work group differ from the compiler's on purpose.
constexpr const char* declarations = R"(
precision highp float;
precision highp sampler2D;
#ifdef VULKAN
#define BINDING(n) layout(binding = n)
#define UPWARDS(row) (resolution.y - (row))
#else
#define BINDING(n)
#define UPWARDS(row) (row)
#endif
BINDING(4) layout(std140) uniform Block { vec2 resolution; float time; float time_residual; float gain; vec3 tint; };
BINDING(7) uniform sampler2D data;
BINDING(1) uniform sampler2D points;
vec4 shade(ivec2 texel) {
  vec2 pixel = vec2(float(texel.x) + 0.5, UPWARDS(float(texel.y) + 0.5));
  vec4 result;
  BODY
  return result;
}
)";

constexpr const char* vertex_main = R"(
#ifdef VULKAN
#define gl_VertexID gl_VertexIndex
#endif
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }
)";

constexpr const char* fragment_main = R"(
layout(location = 0) out vec4 color;
void main() { color = shade(ivec2(gl_FragCoord.xy)); }
)";

constexpr const char* compute_main = R"(
layout(local_size_x = 4, local_size_y = 2) in;
BINDING(2) layout(FORMAT) writeonly uniform image2D target;
void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(vec2(texel), resolution))) imageStore(target, texel, shade(texel));
}
)";

std::string to_spirv(const std::string& glsl, Stage stage) {
  static const shaderc::Compiler compiler;
  const std::array kinds = {shaderc_vertex_shader, shaderc_fragment_shader, shaderc_compute_shader};
  const auto result = compiler.CompileGlslToSpv("#version 450\n" + glsl, kinds.at(static_cast<int>(stage)), "test");
  if (result.GetNumErrors() > 0) throw std::runtime_error(result.GetErrorMessage());
  return {reinterpret_cast<const char*>(result.begin()), reinterpret_cast<const char*>(result.end())};
}

void add_stage(Bundle& bundle, Stage stage, const std::string& glsl) {
  const auto add = [&](const std::string& target, Origin origin, std::string bytes) {
    const std::string file = fmt::format("{}.{}", target, stage == Stage::vertex ? "vertex" : "main");
    bundle.manifest.targets[target].push_back({stage, file, "main", origin});
    bundle.files[file] = std::move(bytes);
  };
  add("spirv", Origin::top_left, to_spirv(glsl, stage));
  add("glsl", Origin::bottom_left, (stage == Stage::compute ? "#version 430\n" : "#version 330\n") + glsl);
  add("essl", Origin::bottom_left, "#version 300 es\n" + glsl);
}

}  // namespace

Bundle hand_written(const std::string& body, Stage stage, Program program, const std::vector<float>& data) {
  Bundle bundle{{
      .name = "hand",
      .program = program,
      .block_name = "Block",
      .block_binding = 4,
      .block_size = 48,
      .uniforms = {{"resolution", "resolution", "", 2, 0},
                   {"time", "time", "", 1, 8},
                   {"time_residual", "time_residual", "", 1, 12},
                   {"gain", "parameter", "gain", 1, 16},
                   {"tint", "parameter", "the tint", 3, 32}},
      .parameters = {{"gain", "gain", "number", 1, {1}, {0}, {2}}, {"the tint", "tint", "color", 3, {1, 0.6F, 0.2F}}},
      .textures = {{"data", "data", "data.bin", 2, static_cast<int>(data.size() / 8), 7}},
  }};
  bundle.files["data.bin"].assign(reinterpret_cast<const char*>(data.data()), data.size() * sizeof(float));
  if (program == Program::distance) bundle.manifest.textures.push_back({"points", "points", "", 0, 0, 1});

  const char* format = program == Program::picture ? "rgba8" : "rgba32f";
  const std::string common = fmt::format("#define FORMAT {}\n#define BODY {}\n{}", format, body, declarations);
  if (stage == Stage::compute) {
    bundle.manifest.image = {"target", format, 2, {4, 2}};
    add_stage(bundle, stage, common + compute_main);
  } else {
    add_stage(bundle, Stage::vertex, vertex_main);
    add_stage(bundle, stage, common + fragment_main);
  }
  return bundle;
}

}  // namespace raygraph::testing
