#include "tests/targets/fixture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "compiler/spirv/front_end.hpp"
#include "compiler/targets/target.hpp"
#include "compiler/targets/wrapper.hpp"
#include "raygraph/picture.hpp"

namespace raygraph::testing {

Core small_core(const std::string& extra_term) {
  Core core;
  core.glsl = R"(
struct rg_Inputs { float time; float time_residual; float lift; vec3 tint; float gain; vec2 resolution; vec4 plane; };
struct rg_Hit { float t; bool found; };

float rg_unused(const float x) { return x; }

float rg_distance(const rg_Inputs inputs, sampler2D data, const vec3 p) {
  vec4 ball = texelFetch(data, ivec2(0), 0);
  return length(mod(p, 8.0) - ball.xyz - vec3(0.0, inputs.lift, 0.0)) - ball.w * 0.8 + )" +
              extra_term + R"(;
}

rg_Hit rg_trace(const rg_Inputs inputs, sampler2D data, const vec3 origin) {
  float t = 0.0;
  [[dont_unroll]] for (int i = 0; i < 64; i++) {
    float d = rg_distance(inputs, data, origin + vec3(0.0, 0.0, t));
    if (t > 0.0 && abs(d) < 0.001) return rg_Hit(t, true);
    t += d;
  }
  return rg_Hit(0.0, false);
}

vec3 rg_pixel(const rg_Inputs inputs, sampler2D data, const vec2 pixel, const vec2 resolution) {
  rg_Hit hit = rg_trace(inputs, data, vec3(4.0 * pixel / resolution + inputs.resolution, 0.0));
  return hit.found ? inputs.tint * inputs.gain : inputs.plane.xyz;
}
)";
  core.comments = {{"rg_trace", "Marches one ray."}, {"rg_Hit", "Where a ray ended."}};
  const auto add = [&core](const std::string& name, const std::vector<float>& value) {
    core.parameters.push_back(
        {name, name, value.empty() ? "texture" : "number", static_cast<int>(value.size()), value});
  };
  add("lift", {0.25F});
  add("tint", {1, 0.5F, 0});
  add("picture", {});
  add("gain", {0.9F});
  add("resolution", {0, 0});
  add("plane", {0, 0, 1, 0});
  core.data = {2, 2, 2, 1};
  core.data.resize(std::size_t{4} * Core::data_width);
  return core;
}

Core image_core(int count) {
  Core core;
  std::string samplers;
  for (int i = 1; i <= count; ++i) {
    const auto blue = static_cast<std::uint8_t>(i);
    const Picture picture{{2, 2}, {0, 0, blue, 255, 51, 0, blue, 255, 0, 51, blue, 255, 255, 255, blue, 0}};
    core.images.push_back({fmt::format("image{}", i), i == 1 ? "../picture" : "", encode_png(picture)});
    samplers += fmt::format("sampler2D image{}, ", i);
  }
  core.glsl = fmt::format(R"(
struct rg_Inputs {{ float time; float time_residual; }};
float rg_distance(const rg_Inputs inputs, {0}const vec3 p) {{
  return float(textureSize(image{1}, 0).x) + texelFetch(image{1}, ivec2(p.xy), 0).r;
}}
vec3 rg_pixel(const rg_Inputs inputs, {0}const vec2 pixel, const vec2 resolution) {{
  return texelFetch(image{1}, ivec2(pixel.x, resolution.y - pixel.y), 0).rgb;
}}
)",
                          samplers, count);
  return core;
}

Bundle bundle_of(const Core& core, const std::vector<std::string>& targets, Stage stage, Program program,
                 const std::string& name) {
  const Wrapped wrapped = wrap_core(name, core, stage, program);
  const SpirvResult compiled = glsl_to_spirv(name, wrapped.glsl, stage);
  if (!compiled.problems.empty()) throw std::runtime_error(text_of(compiled.problems));
  std::vector<const Target*> chosen = all_targets();
  std::erase_if(chosen, [&](const Target* target) { return std::ranges::count(targets, target->name) == 0; });
  Bundle bundle = wrapped.bundle;
  add_targets(bundle, chosen, compiled.module, stage, wrapped.comments);
  return bundle;
}

const std::string& main_file(const Bundle& bundle, const std::string& target) {
  return bundle.files.at(bundle.manifest.targets.at(target).back().file);
}

std::string text_of(const Problems& problems) {
  std::string text;
  for (const Problem& problem : problems) text += to_text(problem) + '\n';
  return text;
}

}  // namespace raygraph::testing
