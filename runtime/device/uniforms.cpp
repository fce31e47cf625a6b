#include "runtime/device/uniforms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace raygraph {
namespace {

constexpr double shadertoy_frames_per_second = 60;
constexpr float shadertoy_sample_rate = 44100;

/// The vector for one of `camera_roles`.
std::vector<float> camera_value(const Viewpoint& camera, std::size_t role) {
  const Point lens = {camera.half_height, camera.target_distance, camera.is_orthographic ? 1.0F : 0.0F};
  const Point vector = std::array{camera.position, camera.forward, camera.right, camera.up, lens}.at(role);
  if (!std::ranges::all_of(vector, [](float number) { return std::isfinite(number); }))
    throw BundleError(fmt::format("{} takes finite numbers", camera_roles.at(role)));
  return {vector.begin(), vector.end()};
}

std::vector<float> date_value(const Inputs& inputs) {
  using namespace std::chrono;
  constexpr double day = 86400;
  const auto [first_year, first_month, first_day, first_second] = inputs.date;
  const double seconds = std::clamp(first_second + inputs.time, -1e11, 1e11);
  const double whole_days = std::floor(seconds / day);
  const year_month start = year(static_cast<int>(first_year)) / January + months(static_cast<int>(first_month));
  const year_month_day date = sys_days(start / 1) + days(static_cast<int>(first_day - 1 + whole_days));
  return {static_cast<float>(static_cast<int>(date.year())),
          static_cast<float>(static_cast<unsigned>(date.month()) - 1),
          static_cast<float>(static_cast<unsigned>(date.day())), static_cast<float>(seconds - whole_days * day)};
}

/// Empty if the role is not one of Shadertoy's alone.
std::vector<float> shadertoy_value(const Manifest& manifest, const std::string& role, const Inputs& inputs) {
  if (role == "mouse") return {inputs.mouse.begin(), inputs.mouse.end()};
  if (role == "date") return date_value(inputs);
  if (role == "frame_rate") return {static_cast<float>(inputs.frame_rate)};
  if (role == "time_delta") return {inputs.frame_rate > 0 ? static_cast<float>(1 / inputs.frame_rate) : 0};
  if (role == "sample_rate") return {shadertoy_sample_rate};
  if (role == "channel_time") return {0, 0, 0, 0};  // Only video and sound have a time.
  if (!role.starts_with("channel_resolution")) return {};
  const auto channel =
      std::ranges::find(manifest.textures, std::string("iChannel") + role.back(), &Texture::identifier);
  if (channel == manifest.textures.end()) return {0, 0, 0};
  return {static_cast<float>(channel->width), static_cast<float>(channel->height), 1};
}

std::vector<float> uniform_value(const Manifest& manifest, const Uniform& uniform, Size size, const Inputs& inputs) {
  const auto time = static_cast<float>(inputs.time);
  if (uniform.role == "resolution") return {static_cast<float>(size.width), static_cast<float>(size.height), 1};
  if (uniform.role == "time") return {time};
  if (uniform.role == "time_residual") return {static_cast<float>(inputs.time - time)};
  if (const auto* role = std::ranges::find(camera_roles, uniform.role); role != camera_roles.end())
    return camera_value(inputs.camera.value_or(Viewpoint{}), static_cast<std::size_t>(role - camera_roles.begin()));
  if (uniform.role == "camera_query") return {inputs.camera ? 0.0F : 1.0F};
  if (uniform.role == "jitter") return {inputs.jitter.begin(), inputs.jitter.end()};
  if (uniform.role == "frame") {
    if (inputs.frame) return {static_cast<float>(*inputs.frame)};
    return {static_cast<float>(std::floor(std::clamp(inputs.time * shadertoy_frames_per_second, 0.0, 1e9)))};
  }
  if (uniform.role == "parameter") return parameter_value(find_parameter(manifest, uniform.parameter), inputs);
  if (std::vector<float> value = shadertoy_value(manifest, uniform.role, inputs); !value.empty()) return value;
  throw BundleError(fmt::format(R"(uniform {} has the unknown role "{}")", uniform.identifier, uniform.role));
}

}  // namespace

int spare_rows(const Manifest& manifest, Origin origin, Size size) {
  if (origin == Origin::bottom_left || manifest.image) return 0;
  return std::ranges::count(manifest.uniforms, "spare_rows", &Uniform::role) > 0 ? size.height % 2 : 0;
}

const Parameter& find_parameter(const Manifest& manifest, const std::string& name) {
  const auto found = std::ranges::find(manifest.parameters, name, &Parameter::name);
  if (found == manifest.parameters.end()) {
    throw BundleError(fmt::format(R"({} has no parameter "{}")", manifest.name, name));
  }
  return *found;
}

std::vector<float> parameter_value(const Parameter& parameter, const Inputs& inputs) {
  const auto given = inputs.parameters.find(parameter.name);
  std::vector<float> value = given == inputs.parameters.end() ? parameter.default_value : given->second;
  const auto components = static_cast<std::size_t>(parameter.components);
  if (value.size() == 1) value = std::vector(components, value.front());
  if (value.size() != components || !std::ranges::all_of(value, [](float number) { return std::isfinite(number); })) {
    throw BundleError(fmt::format(R"(parameter "{}" takes {} finite number{})", parameter.name, components,
                                  components == 1 ? "" : "s"));
  }
  for (std::size_t i = 0; i < components; ++i) {
    if (i < parameter.min.size()) value[i] = std::max(value[i], parameter.min[i]);
    if (i < parameter.max.size()) value[i] = std::min(value[i], parameter.max[i]);
  }
  return value;
}

std::vector<float> pack_uniforms(const Manifest& manifest, Size size, const Inputs& inputs, int spare) {
  for (const auto& given : inputs.parameters) find_parameter(manifest, given.first);
  std::vector<float> block(manifest.block_size / sizeof(float));
  for (const Uniform& uniform : manifest.uniforms) {
    const std::vector<float> value = uniform.role == "spare_rows" ? std::vector{static_cast<float>(spare)}
                                                                  : uniform_value(manifest, uniform, size, inputs);
    const auto count = static_cast<std::size_t>(uniform.components);
    const std::size_t first = uniform.offset / sizeof(float);
    if (count > value.size() || first + count > block.size()) {
      throw BundleError(fmt::format("uniform {} does not fit its role or its block", uniform.identifier));
    }
    std::copy_n(value.data(), count, block.data() + first);
  }
  return block;
}

}  // namespace raygraph
