#include <optional>

#include "runtime/device/backend.hpp"
#include "runtime/platform/platform.hpp"

namespace raygraph {

std::string_view api_name(Api api) {
  if (api == Api::vulkan) return "Vulkan";
  return api == Api::gl ? "OpenGL" : "OpenGL ES";
}

std::string_view target_of(Api api) {
  if (api == Api::vulkan) return "spirv";
  return api == Api::gl ? "glsl" : "essl";
}

Device::Device(std::shared_ptr<Backend> backend, const DeviceOptions& options)
    : backend_(std::move(backend)), longest_draw_ms_(options.longest_draw_ms) {
  constexpr double safe_draw_ms = 500;  // A quarter of what Windows allows before it resets the GPU.
  if (!longest_draw_ms_ && info().is_gpu) longest_draw_ms_ = safe_draw_ms;
}

Device Device::open(Api api, const DeviceOptions& options) {
  return {api == Api::vulkan ? open_vulkan(options) : open_gl(api, options), options};
}

Device Device::open_best(const std::vector<Api>& apis, const DeviceOptions& options) {
  std::optional<Device> software;
  std::string reasons;
  for (const Api api : apis) {
    try {
      Device device = open(api, options);
      if (device.info().is_gpu) return device;
      if (!software) software = device;
    } catch (const DeviceError& error) {
      reasons += (reasons.empty() ? "" : "; ") + std::string(error.what());
    }
  }
  if (!software) throw DeviceError(reasons);
  return *software;
}

const DeviceInfo& Device::info() const { return backend_->info(); }

Renderer Device::load(const Bundle& bundle, Stage stage) const { return {*backend_, bundle, stage, longest_draw_ms_}; }

void disable_driver_shader_caches() {
  set_environment_variable("MESA_SHADER_CACHE_DISABLE", "true");
  set_environment_variable("__GL_SHADER_DISK_CACHE", "0");  // NVIDIA's, for Vulkan too.
}

}  // namespace raygraph
