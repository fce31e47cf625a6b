#include "cli/viewer/window.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>

#include <cmath>
#include <thread>
#include <utility>

#include "cli/support/failure.hpp"
#include "cli/viewer/theme.hpp"

namespace raygraph::cli {
namespace {

/// ImGui shows the result of an input up to two frames late.
constexpr int frames_after_input = 3;
/// For displays that do not make a program wait for their next refresh.
constexpr std::chrono::milliseconds shortest_frame(6);

std::string glfw_error() {
  const char* text = nullptr;
  glfwGetError(&text);
  return text != nullptr ? text : "no reason given";
}

Window& owner_of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

}  // namespace

Desktop::Desktop() {
  if (glfwInit() == GLFW_TRUE) return;
  throw Failure(Exit::environment, "there is no display to open a window on (" + glfw_error() +
                                       "). To draw to a file, use: raygraph render FILE -o picture.png");
}

Desktop::~Desktop() { glfwTerminate(); }

Window::Window(const Desktop& /*desktop*/, Api api, Size size, const std::string& title)
    : window_(nullptr, glfwDestroyWindow), title_(title) {
  const bool is_vulkan = api == Api::vulkan;
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHint(GLFW_CLIENT_API, is_vulkan ? GLFW_NO_API : GLFW_OPENGL_API);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  window_.reset(glfwCreateWindow(size.width, size.height, title.c_str(), nullptr, nullptr));
  if (!window_) throw Failure(Exit::environment, "cannot open a window: " + glfw_error());
  listen();
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOther(window_.get(), true);
  presenter_ = is_vulkan ? make_vulkan_presenter(window_.get()) : make_gl_presenter(window_.get());
}

Window::~Window() {
  presenter_.reset();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

// ImGui's own callbacks come later, and pass everything on to these.
void Window::listen() {
  GLFWwindow* window = window_.get();
  glfwSetWindowUserPointer(window, this);
  const auto redraw = [](GLFWwindow* source, auto...) { owner_of(source).frames_owed_ = frames_after_input; };
  glfwSetCursorPosCallback(window, redraw);
  glfwSetCursorEnterCallback(window, redraw);
  glfwSetMouseButtonCallback(window, redraw);
  glfwSetScrollCallback(window, redraw);
  glfwSetCharCallback(window, redraw);
  glfwSetWindowFocusCallback(window, redraw);
  glfwSetWindowRefreshCallback(window, redraw);
  glfwSetWindowIconifyCallback(window, redraw);
  glfwSetFramebufferSizeCallback(window, redraw);
  glfwSetWindowContentScaleCallback(window, redraw);
  glfwSetKeyCallback(window, [](GLFWwindow* source, int key, int /*scancode*/, int action, int modifiers) {
    Window& owner = owner_of(source);
    owner.frames_owed_ = frames_after_input;
    if (action != GLFW_PRESS || (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0) return;
    // Letters go by what is printed on the key.
    const char* name = glfwGetKeyName(key, 0);
    const bool is_letter = name != nullptr && name[0] >= 'a' && name[0] <= 'z';
    owner.keys_.push_back(is_letter ? GLFW_KEY_A + (name[0] - 'a') : key);
  });
}

void Window::follow_scale() {
  float scale = 1;
  glfwGetWindowContentScale(window_.get(), &scale, nullptr);
  if (scale == scale_) return;
  scale_ = scale;
  int points = 1;
  int pixels = 1;
  glfwGetWindowSize(window_.get(), &points, nullptr);
  glfwGetFramebufferSize(window_.get(), &pixels, nullptr);
  code_font_ = apply_theme(scale, static_cast<float>(pixels) / static_cast<float>(points));
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  Picture atlas;
  unsigned char* texels = nullptr;
  fonts.GetTexDataAsRGBA32(&texels, &atlas.size.width, &atlas.size.height);
  atlas.rgba.assign(texels, texels + atlas.size.area() * Picture::channels);
  fonts.SetTexID(presenter_->upload(Presenter::font_slot, atlas));
}

void Window::run(const std::function<void()>& compose, const std::function<void()>& hidden) {
  GLFWwindow* window = window_.get();
  frames_owed_ = frames_after_input;
  for (glfwPollEvents(); glfwWindowShouldClose(window) == GLFW_FALSE; glfwPollEvents()) {
    Size size;
    glfwGetFramebufferSize(window, &size.width, &size.height);
    const bool is_hidden = size.area() == 0 || glfwGetWindowAttrib(window, GLFW_ICONIFIED) == GLFW_TRUE ||
                           glfwGetWindowAttrib(window, GLFW_VISIBLE) == GLFW_FALSE;
    if (is_hidden) hidden();
    if (is_hidden || (!is_woken_.exchange(false) && frames_owed_ == 0)) {
      glfwWaitEvents();
      continue;
    }
    const auto start = std::chrono::steady_clock::now();
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    follow_scale();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
    compose();
    keys_.clear();
    ImGui::Render();
    if (!presenter_->present(*ImGui::GetDrawData())) is_woken_ = true;
    std::this_thread::sleep_until(start + shortest_frame);
  }
  // The threads may take a while to end.
  glfwHideWindow(window);
}

void Window::wake() {
  is_woken_ = true;
  glfwPostEmptyEvent();
}

void Window::close() { glfwSetWindowShouldClose(window_.get(), GLFW_TRUE); }

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_.get(), title.c_str());
}

}  // namespace raygraph::cli
