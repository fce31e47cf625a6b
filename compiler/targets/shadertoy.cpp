// The target `shadertoy`: the core in ESSL under a `mainImage`.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "compiler/spirv/back_end.hpp"
#include "compiler/spirv/text.hpp"
#include "compiler/targets/source_file.hpp"
#include "compiler/targets/wrapper.hpp"

namespace raygraph {
namespace {

constexpr std::size_t channel_count = 4;

bool belongs_to_core(const Declaration& declaration) {
  if (declaration.name.empty()) return declaration.text.starts_with("const ");
  return declaration.name != "main" && declaration.name != sentinel_function;
}

std::string default_constant(const Parameter& parameter) {
  std::vector<std::string> literals;
  literals.reserve(parameter.default_value.size());
  for (const float component : parameter.default_value) literals.push_back(float_literal(component));
  if (parameter.components == 1) return literals.front();
  return fmt::format("{}({})", glsl_float_type(parameter.components), fmt::join(literals, ", "));
}

std::string main_image(const Manifest& manifest) {
  std::string parameters;
  if (std::ranges::count(manifest.uniforms, "frame", &Uniform::role) > 0)
    parameters = "    inputs.frame_number = float(iFrame);\n";
  for (const Parameter& parameter : manifest.parameters) {
    if (parameter.components == 0) continue;
    parameters += fmt::format("    inputs.{} = {};\n", parameter.identifier, default_constant(parameter));
  }
  std::string channels;
  for (std::size_t i = 0; i < manifest.textures.size(); ++i) channels += fmt::format("iChannel{}, ", i);
  return fmt::format(R"(void mainImage(out vec4 fragColor, in vec2 fragCoord)
{{
    rg_Inputs inputs;
    inputs.time = iTime;
    inputs.time_residual = 0.0;
{}    fragColor = vec4(rg_pixel(inputs, {}fragCoord, iResolution.xy), 1.0);
}}
)",
                     parameters, channels);
}

/// A self-contained picture's only textures are its images.
std::string usage_comment(const Manifest& manifest) {
  if (manifest.textures.size() > channel_count) {
    throw std::runtime_error(
        fmt::format("Shadertoy has {} channels, and the graph has {} images", channel_count, manifest.textures.size()));
  }
  std::string text = comment_line("Paste it into the Image tab. Parameters are set in mainImage, at the end.");
  for (int channel = 0; const Texture& texture : manifest.textures) {
    text += comment_line(fmt::format("Put {} in iChannel{}, with VFlip off.", texture.file, channel++));
  }
  return text;
}

ShaderFile write_shadertoy(const StageCode& code) {
  Declarations declarations = split_declarations(to_essl(code.module));
  std::erase_if(declarations, [](const Declaration& declaration) { return !belongs_to_core(declaration); });
  return {fmt::format("{}{}\n{}\n{}", title_comment(code.manifest, "Shadertoy"), usage_comment(code.manifest),
                      join_declarations(declarations, code.comments), main_image(code.manifest)),
          "mainImage"};
}

}  // namespace

const Target shadertoy_target{
    .name = "shadertoy",
    .origin = Origin::bottom_left,
    .fragment_ending = ".shadertoy.glsl",
    .hosted = true,
    .write = write_shadertoy,
};

}  // namespace raygraph
