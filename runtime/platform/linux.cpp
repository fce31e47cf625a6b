#include <dlfcn.h>
#include <epoxy/egl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "runtime/platform/platform.hpp"

namespace raygraph {
namespace {

EGLenum egl_api(Api api) { return api == Api::gles ? EGL_OPENGL_ES_API : EGL_OPENGL_API; }

class EglContext final : public GlContext {
 public:
  EglContext(Api api, EGLDisplay display, EGLContext context) : api_(api), display_(display), context_(context) {}
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;

  // The display stays initialised: EGL gives every context on the device the same one, and counts no references.
  ~EglContext() override {
    release();
    eglDestroyContext(display_, context_);
  }

  bool make_current() noexcept override {
    if (eglGetCurrentContext() == context_) return true;
    eglBindAPI(egl_api(api_));
    return eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
  }

  void release() noexcept override {
    if (eglGetCurrentContext() == context_) eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  }

 private:
  Api api_;
  EGLDisplay display_;
  EGLContext context_;
};

// libepoxy aborts the process when it misses a library, so look first.
void require_library(Api api, std::initializer_list<const char*> alternatives) {
  if (std::ranges::none_of(alternatives, [](const char* name) { return dlopen(name, RTLD_LAZY) != nullptr; })) {
    throw DeviceError(fmt::format("no {} device: {} is not installed", api_name(api), *alternatives.begin()));
  }
}

std::vector<EGLDeviceEXT> devices_with_gpus_first() {
  EGLint count = 0;
  if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
      eglQueryDevicesEXT(0, nullptr, &count) != EGL_TRUE || count == 0) {
    return {};
  }
  std::vector<EGLDeviceEXT> devices(static_cast<std::size_t>(count));
  eglQueryDevicesEXT(count, devices.data(), &count);
  std::stable_partition(devices.begin(), devices.end(), [](EGLDeviceEXT device) {
    const char* extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return !epoxy_extension_in_string(extensions, "EGL_MESA_device_software");
  });
  return devices;
}

// Best first. NVIDIA gives exactly the version asked for, and compute shaders need 4.3.
std::vector<std::vector<EGLint>> context_attributes(Api api) {
  const auto core = [](EGLint major) -> std::vector<EGLint> {
    return {EGL_CONTEXT_MAJOR_VERSION,          major, EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT};
  };
  const auto versions = api == Api::gles ? std::vector<std::vector<EGLint>>{{EGL_CONTEXT_MAJOR_VERSION, 3}}
                                         : std::vector{core(4), core(3)};
  std::vector<std::vector<EGLint>> choices;
  for (const std::vector<EGLint>& version : versions) {
    // With the first, a reset of the GPU shows as an error. It does not turn on the slower, bounds-checked access.
    choices.push_back(version);
    choices.back().insert(choices.back().end(),
                          {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE});
    choices.push_back(version);
    choices.back().push_back(EGL_NONE);
  }
  return choices;
}

std::unique_ptr<GlContext> try_device(Api api, EGLDeviceEXT device) {
  EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) != EGL_TRUE) return nullptr;
  if (eglBindAPI(egl_api(api)) != EGL_TRUE) return nullptr;

  const std::array<EGLint, 5> wanted = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                        api == Api::gles ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  if (eglChooseConfig(display, wanted.data(), &config, 1, &count) != EGL_TRUE || count == 0) return nullptr;

  for (const std::vector<EGLint>& attributes : context_attributes(api)) {
    EGLContext handle = eglCreateContext(display, config, EGL_NO_CONTEXT, attributes.data());
    if (handle == EGL_NO_CONTEXT) continue;
    auto context = std::make_unique<EglContext>(api, display, handle);
    if (context->make_current()) return context;
  }
  return nullptr;
}

}  // namespace

std::unique_ptr<GlContext> open_gl_context(Api api) {
  require_library(api, {"libEGL.so.1"});
  if (api == Api::gles) {
    require_library(api, {"libGLESv2.so.2"});
  } else {
    require_library(api, {"libOpenGL.so.0", "libGL.so.1"});
  }
  for (EGLDeviceEXT device : devices_with_gpus_first()) {
    if (auto context = try_device(api, device)) return context;
  }
  throw DeviceError(fmt::format("no {} device: EGL finds no driver for version {} or later", api_name(api),
                                api == Api::gles ? "3.0" : "3.3"));
}

void set_environment_variable(const char* name, const char* value) { setenv(name, value, 1); }

}  // namespace raygraph
