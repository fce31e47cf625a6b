// For a system with no implementation of its own. Vulkan needs none.
#include <cstdlib>
#include <string>

#include "runtime/platform/platform.hpp"

namespace raygraph {

std::unique_ptr<GlContext> open_gl_context(Api api) {
  throw DeviceError("no " + std::string(api_name(api)) + " device: on this system raygraph draws only with Vulkan");
}

void set_environment_variable(const char* name, const char* value) {
#ifdef _WIN32
  _putenv_s(name, value);
#else
  setenv(name, value, 1);
#endif
}

}  // namespace raygraph
