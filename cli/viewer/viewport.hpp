// The picture in the window: what lies over it, and what the mouse does in it.
#pragma once

#include "cli/viewer/painter.hpp"
#include "cli/viewer/presenter.hpp"

namespace raygraph::cli {

struct Overlays {
  const Problems& problems;
  std::vector<std::string> side_names;
  std::optional<std::size_t> selected;  ///< Its boxes are drawn.
  bool has_all_boxes = false;
  bool is_compiling = false;
  std::string notice;
};

class Viewport {
 public:
  void show(Painting painting, Presenter& presenter);
  /// Fills the current ImGui window. Sets the shot's size, moves its camera, and gives the point of a click.
  std::optional<ScreenPoint> draw(Shot& shot, const Overlays& overlays);

  [[nodiscard]] const Painting& painting() const { return painting_; }
  /// Both sides, as the divider shares them out. There must be a picture.
  [[nodiscard]] Picture picture() const;

 private:
  [[nodiscard]] ImVec2 at(float across, float down) const;
  std::optional<ScreenPoint> follow_mouse(Shot& shot);
  void follow_toy_mouse(Shot& shot) const;
  void draw_pictures(const Overlays& overlays) const;
  void draw_boxes(const Overlays& overlays) const;
  void draw_problems(const Problems& problems) const;

  Painting painting_;
  std::vector<ImTextureID> textures_;
  ImVec2 corner_;
  ImVec2 size_;
  float divider_ = 0.5;
  bool is_holding_divider_ = false;
};

}  // namespace raygraph::cli
