// Puts Dear ImGui's triangles in a window. The scene itself is drawn elsewhere, and arrives here as a picture.
#pragma once

#include <imgui.h>

#include <memory>

#include "raygraph/picture.hpp"

struct GLFWwindow;

namespace raygraph::cli {

class Presenter {
 public:
  enum Slot { font_slot, left_slot, right_slot, slot_count };

  virtual ~Presenter() = default;

  /// Replaces the slot's texture. Call it before the frame names that texture.
  virtual ImTextureID upload(Slot slot, const Picture& picture) = 0;

  /// False if the window changed under it, so that the frame must be shown again.
  virtual bool present(ImDrawData& data) = 0;
};

/// For a window with no client API.
std::unique_ptr<Presenter> make_vulkan_presenter(GLFWwindow* window);

/// For a window with an OpenGL 3.3 context.
std::unique_ptr<Presenter> make_gl_presenter(GLFWwindow* window);

}  // namespace raygraph::cli
