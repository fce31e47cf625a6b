// A GLFW window with Dear ImGui in it, which sleeps until something happens.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/viewer/presenter.hpp"
#include "raygraph/device.hpp"

namespace raygraph::cli {

/// The connection to the desktop. Throws a `Failure` that points to `render` if there is none.
struct Desktop {
  Desktop();
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop();
};

class Window {
 public:
  Window(const Desktop& desktop, Api api, Size size, const std::string& title);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Until the window is closed, calls `compose` for each frame, and `hidden` in its place while it is minimised.
  void run(const std::function<void()>& compose, const std::function<void()>& hidden);
  /// Asks for a frame, from any thread.
  void wake();
  void close();
  void set_title(const std::string& title);

  /// The GLFW keys pressed since the last frame. ImGui misses those that are let go within one.
  [[nodiscard]] const std::vector<int>& pressed_keys() const { return keys_; }
  [[nodiscard]] Presenter& presenter() { return *presenter_; }
  [[nodiscard]] ImFont* code_font() const { return code_font_; }

 private:
  void listen();
  void follow_scale();

  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::unique_ptr<Presenter> presenter_;
  std::vector<int> keys_;
  std::string title_;
  ImFont* code_font_ = nullptr;
  float scale_ = 0;
  int frames_owed_ = 0;
  std::atomic<bool> is_woken_ = true;
};

}  // namespace raygraph::cli
