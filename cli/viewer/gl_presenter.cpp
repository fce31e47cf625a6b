#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_opengl3.h>

#include <array>

#include "cli/viewer/presenter.hpp"
#include "raygraph/device.hpp"

namespace raygraph::cli {
namespace {

template <typename Function>
Function gl_function(const char* name) {
  return reinterpret_cast<Function>(glfwGetProcAddress(name));
}

class GlPresenter final : public Presenter {
 public:
  explicit GlPresenter(GLFWwindow* window) : window_(window) {
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    if (!ImGui_ImplOpenGL3_Init("#version 330 core")) throw DeviceError("OpenGL could not start in the window");
    ImGui_ImplOpenGL3_CreateDeviceObjects();
    gl_function<PFNGLGENTEXTURESPROC>("glGenTextures")(slot_count, textures_.data());
  }
  ~GlPresenter() override { ImGui_ImplOpenGL3_Shutdown(); }

  ImTextureID upload(Slot slot, const Picture& picture) override {
    gl_function<PFNGLBINDTEXTUREPROC>("glBindTexture")(GL_TEXTURE_2D, textures_.at(slot));
    const auto set = gl_function<PFNGLTEXPARAMETERIPROC>("glTexParameteri");
    set(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    set(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    set(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl_function<PFNGLTEXIMAGE2DPROC>("glTexImage2D")(GL_TEXTURE_2D, 0, GL_RGBA8, picture.size.width,
                                                     picture.size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                                                     picture.rgba.data());
    // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how ImGui's back end names a texture.
    return reinterpret_cast<ImTextureID>(static_cast<std::uintptr_t>(textures_.at(slot)));
  }

  bool present(ImDrawData& data) override {
    gl_function<PFNGLCLEARPROC>("glClear")(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(&data);
    glfwSwapBuffers(window_);
    return true;
  }

 private:
  GLFWwindow* window_;
  std::array<GLuint, slot_count> textures_{};
};

}  // namespace

std::unique_ptr<Presenter> make_gl_presenter(GLFWwindow* window) { return std::make_unique<GlPresenter>(window); }

}  // namespace raygraph::cli
