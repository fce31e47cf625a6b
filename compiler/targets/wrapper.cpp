#include "compiler/targets/wrapper.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/bundle/image.hpp"
#include "compiler/spirv/front_end.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph {
namespace {

// Every resource has a number of its own, so that one binding serves the separate spaces of all APIs.
constexpr int block_binding = 0;
constexpr int data_binding = 1;
constexpr int points_binding = 2;
constexpr int image_binding = 3;
constexpr int group_side = 8;
constexpr int texel_floats = 4;

// Mesa 22.3's llvmpipe and lavapipe let an invocation's loops turn 65,535 times in all, and from then on leave every
// loop after one turn, silently. The bound comes from a uniform so that no driver can unroll this one.
constexpr std::string_view helpers = R"(
vec2 rg_flip_y(const vec2 pixel, const float height) { return vec2(pixel.x, height - pixel.y); }

float rg_loops_completed(const float width) {
  float turns = 0.0;
  [[dont_unroll]] while (turns < 3.0 * sign(width)) turns += 1.0;
  return step(3.0, turns);
}
)";

constexpr std::string_view frame_call = R"(
  vec3 result;
  float depth = 1.0;
  if ({query} > 0.0) {{
    result = rg_own_camera({scene}, int(pixel.x));
  }} else {{
    rg_Eye eye = rg_Eye({eye});
    vec3 shown = max(rg_pixel({scene}, eye, pixel, rg_uniforms.resolution), 0.0);
    result = mix(pow((shown + 0.055) / 1.055, vec3(2.4)), shown / 12.92, lessThan(shown, vec3(0.04045)));
    depth = max(rg_eye_depth({scene}, eye, pixel, rg_uniforms.resolution), 1e-30);
  }}
)";

std::uint32_t round_up(std::uint32_t size, std::uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

/// Its names come from its number alone, since the graph's own text could lead out of the bundle's folder.
const Texture& add_image(Bundle& bundle, const Core::Image& image, int number) {
  const ImageHeader header = read_image_header(image.bytes).value_or(ImageHeader{});
  const std::string file = fmt::format("{}.texture{}.{}", bundle.manifest.name, number, header.ending);
  bundle.files[file] = image.bytes;
  return bundle.manifest.textures.emplace_back(
      Texture{fmt::format("rg_texture{}", number), image.is_3d ? "image_3d" : "image", file, header.width,
              header.height, first_texture_binding + number, image.parameter, image.tiles, image.tiles_parameter,
              image.is_filtered ? "linear_repeat" : ""});
}

/// Adds a frame program's uniforms, and gives the end of its body.
std::string add_frame_program(Manifest& manifest, const std::string& scene) {
  std::string eye;
  const auto add = [&](std::string_view role, int components) {
    add_uniform(manifest, {.identifier = std::string(role), .role = std::string(role), .components = components});
    return "rg_uniforms." + manifest.uniforms.back().identifier;
  };
  for (const std::string_view role : camera_roles) eye += add(role, 3) + ", ";
  eye += add("jitter", 2);
  return fmt::format(frame_call, fmt::arg("scene", scene), fmt::arg("eye", eye),
                     fmt::arg("query", add("camera_query", 1)));
}

std::string resource_declarations(const Manifest& manifest) {
  std::string glsl = fmt::format("layout(std140, binding = {}) uniform {} {{\n", block_binding, manifest.block_name);
  for (const Uniform& uniform : manifest.uniforms) {
    glsl += fmt::format("  {} {};\n", glsl_float_type(uniform.components), uniform.identifier);
  }
  glsl += "} rg_uniforms;\n";
  for (const Texture& texture : manifest.textures) {
    glsl += fmt::format("layout(binding = {}) uniform sampler{}D {};\n", texture.binding, texture.is_3d() ? 3 : 2,
                        texture.identifier);
  }
  if (!manifest.image) return glsl + "layout(location = 0) out vec4 rg_output;\n";
  return glsl + fmt::format(
                    "layout({0}, binding = {1}) writeonly uniform image2D {2};\n"
                    "layout(local_size_x = {3}, local_size_y = {3}) in;\n",
                    manifest.image->format, image_binding, manifest.image->identifier, group_side);
}

/// `body` sets `vec3 result` from `pixel`: the centre of the texel that is written, with y upwards in a picture.
std::string entry_point(const Manifest& manifest, std::string_view body) {
  std::string glsl = std::string(helpers) + "void main() {\n";
  std::string centre = "gl_FragCoord.xy";
  if (manifest.image) {
    centre = "vec2(texel) + 0.5";
    glsl +=
        "  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);\n"
        "  if (any(greaterThanEqual(vec2(texel), rg_uniforms.resolution))) return;\n";
  }
  if (manifest.program != Program::distance) {
    centre = fmt::format("{}({}, rg_uniforms.resolution.y)", flip_function, centre);
  }
  glsl += fmt::format("  vec2 pixel = {};\n{}", centre, body);
  const std::string output = fmt::format("vec4(result, {}rg_loops_completed(rg_uniforms.resolution.x))",
                                         manifest.program == Program::frame ? "depth * " : "");
  if (manifest.image)
    return glsl + fmt::format("  imageStore({}, texel, {});\n}}\n", manifest.image->identifier, output);
  return glsl + fmt::format("  rg_output = {};\n}}\n", output);
}

Comments wrapper_comments() {
  return {{std::string(flip_function), "Row 0 is at the top in this API; the scene counts pixels from the bottom."},
          {std::string(sentinel_function),
           "1, or 0 once a driver has begun to cut loops short, as Mesa's software drivers do."}};
}

}  // namespace

void add_uniform(Manifest& manifest, Uniform uniform) {
  const auto bytes = [](int floats) { return static_cast<std::uint32_t>(floats * sizeof(float)); };
  const auto is_namesake = [&uniform](const Uniform& other) { return other.identifier == uniform.identifier; };
  while (std::any_of(manifest.uniforms.begin(), manifest.uniforms.end(), is_namesake)) uniform.identifier += "_value";
  if (!manifest.uniforms.empty()) {
    const Uniform& last = manifest.uniforms.back();
    uniform.offset =
        round_up(last.offset + bytes(last.components), bytes(uniform.components == 3 ? 4 : uniform.components));
  }
  manifest.block_size = round_up(uniform.offset + bytes(uniform.components), bytes(4));
  manifest.uniforms.push_back(std::move(uniform));
}

Manifest common_manifest(const std::string& name, Stage stage, Program program) {
  Manifest manifest{.name = name, .program = program, .block_name = "rg_Uniforms", .block_binding = block_binding};
  add_uniform(manifest, {.identifier = "resolution", .role = "resolution", .components = 2});
  add_uniform(manifest, {.identifier = "time", .role = "time"});
  if (stage == Stage::compute) {
    manifest.image = {
        "rg_image", program == Program::picture ? "rgba8" : "rgba32f", image_binding, {group_side, group_side}};
  }
  return manifest;
}

Wrapped wrap_core(const std::string& name, const Core& core, Stage stage, Program program) {
  Bundle bundle{common_manifest(name, stage, program)};
  Manifest& manifest = bundle.manifest;
  manifest.parameters = core.parameters;
  manifest.bounds = core.bounds;
  add_uniform(manifest, {.identifier = "time_residual", .role = "time_residual"});

  std::string body =
      "  rg_Inputs inputs;\n"
      "  inputs.time = rg_uniforms.time;\n"
      "  inputs.time_residual = rg_uniforms.time_residual;\n";
  if (core.has_effects) {
    add_uniform(manifest, {.identifier = "frame", .role = "frame"});
    body += "  inputs.frame_number = rg_uniforms.frame;\n";
  }
  for (const Parameter& parameter : core.parameters) {
    if (parameter.components == 0) continue;
    add_uniform(manifest, {parameter.identifier, "parameter", parameter.name, parameter.components});
    body += fmt::format("  inputs.{} = rg_uniforms.{};\n", parameter.identifier, manifest.uniforms.back().identifier);
  }

  std::string scene = "inputs";
  if (!core.data.empty()) {
    const auto height = static_cast<int>(core.data.size() / texel_floats / Core::data_width);
    manifest.textures.push_back({"rg_data", "data", name + ".data.bin", Core::data_width, height, data_binding});
    bundle.files[manifest.textures.back().file].assign(reinterpret_cast<const char*>(core.data.data()),
                                                       core.data.size() * sizeof(float));
    scene += ", rg_data";
  }
  for (int number = 0; const Core::Image& image : core.images) {
    scene += ", " + add_image(bundle, image, number++).identifier;
  }
  if (program == Program::picture) {
    body += fmt::format("  vec3 result = rg_pixel({}, pixel, rg_uniforms.resolution);\n", scene);
  } else if (program == Program::frame) {
    manifest.is_animated = core.is_animated;
    body += add_frame_program(manifest, scene);
  } else {
    manifest.textures.push_back({.identifier = "rg_points", .role = "points", .binding = points_binding});
    body += "  vec3 p = texelFetch(rg_points, ivec2(pixel), 0).xyz;\n";
    // This runs once. Outside any loop, a row of loops takes Mesa 22.3's software drivers exponential time to compile.
    body += "  vec3 result = vec3(0.0);\n";
    body += fmt::format(
        "  for (float x = pixel.x; x < rg_uniforms.resolution.x; x += rg_uniforms.resolution.x) result.x = "
        "rg_distance({}, p);\n",
        scene);
  }

  Comments comments = wrapper_comments();
  comments.insert(core.comments.begin(), core.comments.end());
  std::string glsl =
      glsl_preamble(stage) + core.glsl + '\n' + resource_declarations(manifest) + entry_point(manifest, body);
  return {std::move(glsl), std::move(bundle), std::move(comments)};
}

Wrapped wrap_body(Bundle bundle, Stage stage, std::string_view declarations, std::string_view body) {
  std::string glsl = fmt::format("{}{}{}{}", glsl_preamble(stage), resource_declarations(bundle.manifest), declarations,
                                 entry_point(bundle.manifest, body));
  return {std::move(glsl), std::move(bundle), wrapper_comments()};
}

}  // namespace raygraph
