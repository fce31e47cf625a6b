#include "cli/viewer/viewport.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/viewer/theme.hpp"

namespace raygraph::cli {
namespace {

constexpr std::size_t most_boxes = 2000;
constexpr std::size_t most_problems = 20;

/// Text on a dark plate. `pivot` is the share of the plate that lies left of and above `place`.
void draw_badge(const std::string& text, ImVec2 place, ImVec2 pivot) {
  if (text.empty()) return;
  const ImVec2 size = ImGui::CalcTextSize(text.c_str());
  const float margin = em(0.8F);
  const float pad = em(0.35F);
  const ImVec2 start(std::round(place.x + margin - pivot.x * (size.x + 2 * margin)),
                     std::round(place.y + margin - pivot.y * (size.y + 2 * margin)));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({start.x - pad, start.y - pad}, {start.x + size.x + pad, start.y + size.y + pad},
                     IM_COL32(16, 18, 22, 190), pad);
  list.AddText(start, IM_COL32_WHITE, text.c_str());
}

std::string status_of(const Painting& painting) {
  std::string times;
  for (const double ms : painting.frame_ms) times += fmt::format("{}{:.1f} ms", times.empty() ? "" : " | ", ms);
  const Size size = painting.pictures.front().size;
  return fmt::format("{}  ·  {}×{}{}", times, size.width, size.height,
                     painting.frames > 1 ? fmt::format("  ·  {} frames", painting.frames) : "");
}

}  // namespace

void Viewport::show(Painting painting, Presenter& presenter) {
  painting_ = std::move(painting);
  textures_.clear();
  for (const Picture& side : painting_.pictures) {
    textures_.push_back(presenter.upload(textures_.empty() ? Presenter::left_slot : Presenter::right_slot, side));
  }
}

ImVec2 Viewport::at(float across, float down) const {
  return {corner_.x + size_.x * across, corner_.y + size_.y * down};
}

std::optional<ScreenPoint> Viewport::draw(Shot& shot, const Overlays& overlays) {
  corner_ = ImGui::GetWindowPos();
  size_ = ImGui::GetWindowSize();
  const ImVec2 density = ImGui::GetIO().DisplayFramebufferScale;
  shot.size = {static_cast<int>(size_.x * density.x), static_cast<int>(size_.y * density.y)};
  ImGui::InvisibleButton(
      "picture", size_,
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  const std::optional<ScreenPoint> click = follow_mouse(shot);
  if (!textures_.empty()) {
    draw_pictures(overlays);
    draw_boxes(overlays);
    draw_badge(status_of(painting_), at(0, 1), {0, 1});
  }
  if (overlays.is_compiling) draw_badge("Compiling…", at(1, 0), {1, 0});
  draw_badge(overlays.notice, at(1, 1), {1, 1});
  if (!overlays.problems.empty()) draw_problems(overlays.problems);
  return click;
}

std::optional<ScreenPoint> Viewport::follow_mouse(Shot& shot) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool is_on_divider = textures_.size() > 1 && std::abs(io.MousePos.x - at(divider_, 0).x) < em(0.5);
  if (is_on_divider && ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActivated()) is_holding_divider_ = is_on_divider;
  if (is_holding_divider_ && ImGui::IsItemActive()) {
    divider_ = std::clamp((io.MousePos.x - corner_.x) / size_.x, 0.01F, 0.99F);
    return std::nullopt;
  }
  if (!painting_.camera) {
    follow_toy_mouse(shot);
    return std::nullopt;
  }
  const Viewpoint camera = shot.camera.value_or(*painting_.camera);
  const auto in_half_heights = [&](float x, float y) { return ScreenPoint{2 * x / size_.y, -2 * y / size_.y}; };
  const bool is_drag = io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > 9;
  const ScreenPoint drag = in_half_heights(io.MouseDelta.x, io.MouseDelta.y);
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && drag != ScreenPoint{}) {
    const bool is_left = io.MouseDown[ImGuiMouseButton_Left];
    if (!is_left || is_drag) shot.camera = is_left && !io.KeyShift ? orbit(camera, drag) : pan(camera, drag);
  }
  if (!ImGui::IsItemHovered()) return std::nullopt;
  if (io.MouseWheel != 0) shot.camera = zoom(shot.camera.value_or(camera), io.MouseWheel);
  if (!ImGui::IsItemDeactivated() || !ImGui::IsMouseReleased(ImGuiMouseButton_Left) || is_drag) return std::nullopt;
  const ImVec2 centre = at(0.5, 0.5);
  return in_half_heights(io.MousePos.x - centre.x, io.MousePos.y - centre.y);
}

// xy follows a drag, and zw is where it began. z is negative once the button is up, and w after the first frame.
void Viewport::follow_toy_mouse(Shot& shot) const {
  auto& [x, y, start_x, start_y] = shot.mouse;
  if (ImGui::IsItemDeactivated()) {
    start_x = -std::abs(start_x);
    start_y = -std::abs(start_y);
  }
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  const ImGuiIO& io = ImGui::GetIO();
  x = std::floor((io.MousePos.x - corner_.x) * io.DisplayFramebufferScale.x);
  y = std::floor((corner_.y + size_.y - io.MousePos.y) * io.DisplayFramebufferScale.y);
  if (ImGui::IsItemActivated()) start_x = x;
  start_y = ImGui::IsItemActivated() ? y : -std::abs(start_y);
}

void Viewport::draw_pictures(const Overlays& overlays) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float share = textures_.size() > 1 ? divider_ : 1;
  list.AddImage(textures_[0], at(0, 0), at(share, 1), {0, 0}, {share, 1});
  if (textures_.size() == 1) return;
  list.AddImage(textures_[1], at(share, 0), at(1, 1), {share, 0}, {1, 1});
  list.AddLine(at(share, 0), at(share, 1), IM_COL32_WHITE, em(0.1F));
  list.AddCircleFilled(at(share, 0.5), em(0.4F), IM_COL32_WHITE);
  draw_badge(overlays.side_names.front(), at(share, 0), {1, 0});
  draw_badge(overlays.side_names.back(), at(share, 0), {0, 0});
}

void Viewport::draw_boxes(const Overlays& overlays) const {
  if (!painting_.camera) return;
  const ImVec2 centre = at(0.5, 0.5);
  const auto place = [&](ScreenPoint point) {
    return ImVec2(centre.x + point[0] * size_.y / 2, centre.y - point[1] * size_.y / 2);
  };
  std::size_t drawn = 0;
  for (const ShapeBox& box : painting_.boxes) {
    const bool is_selected = box.node == overlays.selected;
    if (!is_selected && (!overlays.has_all_boxes || ++drawn > most_boxes)) continue;
    const auto corner = [&](unsigned bits) {
      Point point = box.bounds.min;
      for (unsigned axis = 0; axis < 3; ++axis) {
        if ((bits >> axis & 1U) != 0) point[axis] = box.bounds.max[axis];
      }
      return point;
    };
    for (unsigned from = 0; from < 8; ++from) {
      for (const unsigned axis : {1U, 2U, 4U}) {
        const auto line =
            (from & axis) == 0 ? project(*painting_.camera, corner(from), corner(from | axis)) : std::nullopt;
        if (!line) continue;
        ImGui::GetWindowDrawList()->AddLine(place(line->first), place(line->second),
                                            is_selected ? selection_color : accent_color, em(0.12F));
      }
    }
  }
}

void Viewport::draw_problems(const Problems& problems) const {
  std::string text;
  for (std::size_t i = 0; i < std::min(problems.size(), most_problems); ++i) {
    text += to_text(problems[i]);
    if (!text.ends_with('\n')) text += '\n';
  }
  if (problems.size() > most_problems) text += fmt::format("and {} more", problems.size() - most_problems);
  ImFont* const font = ImGui::GetIO().Fonts->Fonts.back();
  const float width = size_.x - em(2);
  const float height = font->CalcTextSizeA(em(1), FLT_MAX, width, text.c_str()).y + em(2);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner_, {corner_.x + size_.x, corner_.y + height}, IM_COL32(90, 16, 22, 235));
  list.AddText(font, em(1), {corner_.x + em(1), corner_.y + em(1)}, IM_COL32(255, 228, 225, 255), text.c_str(), nullptr,
               width);
}

Picture Viewport::picture() const {
  Picture joined = painting_.pictures.front();
  const std::size_t row = static_cast<std::size_t>(joined.size.width) * Picture::channels;
  const std::size_t left = static_cast<std::size_t>(divider_ * joined.size.width) * Picture::channels;
  for (std::size_t start = 0; start < joined.rgba.size(); start += row) {
    std::copy_n(&painting_.pictures.back().rgba[start + left], row - left, &joined.rgba[start + left]);
  }
  return joined;
}

}  // namespace raygraph::cli
