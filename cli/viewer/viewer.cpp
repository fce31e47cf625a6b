// The viewer's state, and the panels round the picture.
#include "cli/viewer/viewer.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "cli/viewer/graph_panel.hpp"
#include "cli/viewer/parameter_panel.hpp"
#include "cli/viewer/screenshot.hpp"
#include "cli/viewer/source_panel.hpp"
#include "cli/viewer/theme.hpp"
#include "cli/viewer/viewport.hpp"

namespace raygraph::cli {
namespace {

struct NamedView {
  const char* name;
  View view;
  bool has_boxes = false;
};

constexpr std::array<NamedView, 6> views = {{{"Shaded", View::shaded},
                                             {"Normals", View::normal},
                                             {"Depth", View::depth},
                                             {"Steps", View::steps},
                                             {"Slice", View::slice},
                                             {"Bounds", View::shaded, true}}};

constexpr double timeline_seconds = 20;

bool toggle(const char* text, float width, bool is_on) {
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered}) {
    ImGui::PushStyleColor(part, ImGui::GetStyleColorVec4(is_on ? ImGuiCol{ImGuiCol_ButtonActive} : part));
  }
  const bool is_pressed = ImGui::Button(text, {width, 0});
  ImGui::PopStyleColor(2);
  return is_pressed;
}

/// One of `count` buttons that share a row.
bool row_button(const char* text, int place, int count, bool is_on = false) {
  if (place % count != 0) ImGui::SameLine();
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  return toggle(text, (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(count - place % count) - gap,
                is_on);
}

class Viewer {
 public:
  Viewer(Window& window, const ViewerStart& start)
      : window_(window),
        start_(start),
        is_graph_(start.file.kind == Subject::Kind::graph),
        parameters_(start.inputs.parameters),
        time_(start.inputs.time),
        is_playing_(!start.is_paused),
        painter_(start.file, [&window] { window.wake(); }) {
    left_ = {code_name(start.file.api, start.stage), start.file.options.variant};
    right_ = {is_graph_ ? "unoptimised" : "hlsl", left_.variant};
    selected_ = solo_ = start.file.options.solo;
    shot_.mouse = start.inputs.mouse;
    shot_.date = start.inputs.date;
  }

  void compose() {
    take_news();
    const double now = glfwGetTime();
    if (is_playing_ && preview_.is_animated && !is_scrubbing_) time_ += now - last_frame_.value_or(now);
    last_frame_ = is_playing_ && preview_.is_animated ? std::optional(now) : std::nullopt;
    if (!ImGui::GetIO().WantTextInput) {
      for (const int key : window_.pressed_keys()) press(key);
    }
    draw();
    give_orders();
  }

  void hide() {
    painter_.want({});
    last_frame_.reset();
  }

 private:
  void take_news() {
    PainterNews news = painter_.take_news();
    if (news.preview) {
      preview_ = std::move(*news.preview);
      parameters_.show(preview_.manifest.parameters);
      if (preview_.outline) graph_.show(*preview_.outline);
    }
    if (news.painting) viewport_.show(std::move(*news.painting), window_.presenter());
    if (news.sources) sources_.show(std::move(*news.sources));
    if (news.problems) problems_ = std::move(*news.problems);
    is_compiling_ = news.is_compiling.value_or(is_compiling_);
    if (news.picked) selected_ = std::move(*news.picked);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) notice_.clear();
    if (is_screenshot_due_ && !is_compiling_ && viewport_.painting().is_final) take_screenshot();
  }

  void give_orders() {
    PreviewRequest request{{left_}, views.at(view_).view, solo_, is_source_shown_ ? sources_.target() : ""};
    if (is_split_) request.sides.push_back(right_);
    painter_.show(request);
    shot_.time = time_;
    shot_.parameters = parameters_.changed();
    shot_.needs_fresh_boxes = views.at(view_).has_boxes || !selected_.empty() || !last_frame_;
    painter_.want(is_source_shown_ ? Shot{} : shot_);
    const std::string node =
        selected_.empty() ? "" : fmt::format(" [{}{}]", selected_, solo_ == selected_ ? " alone" : "");
    window_.set_title(fmt::format("{}{}{} - raygraph", start_.file.path, node, problems_.empty() ? "" : " (error)"));
  }

  void press(int key) {
    if (is_graph_ && key >= GLFW_KEY_1 && key < GLFW_KEY_1 + std::ssize(views)) view_ = key - GLFW_KEY_1;
    if (key == GLFW_KEY_SPACE) is_playing_ = !is_playing_;
    if (key == GLFW_KEY_F) frame_everything();
    if (key == GLFW_KEY_HOME) shot_.camera.reset();
    if (key == GLFW_KEY_C) copy_camera();
    if (key == GLFW_KEY_V) copy("values", parameters_.to_json());
    if (key == GLFW_KEY_S) is_split_ = !is_split_;
    if (key == GLFW_KEY_G) is_graph_shown_ = !is_graph_shown_;
    if (key == GLFW_KEY_P || key == GLFW_KEY_F12) ask_for_screenshot();
    if (key == GLFW_KEY_ESCAPE) selected_ = solo_ = "";
    if (key == GLFW_KEY_Q) window_.close();
  }

  void frame_everything() {
    const Painting& painting = viewport_.painting();
    if (!painting.camera) return;
    if (painting.boxes.empty()) {
      notice_ = "Nothing here has bounds to frame";
      return;
    }
    Bounds all = painting.boxes.front().bounds;
    for (const ShapeBox& box : painting.boxes) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        all.min[axis] = std::min(all.min[axis], box.bounds.min[axis]);
        all.max[axis] = std::max(all.max[axis], box.bounds.max[axis]);
      }
    }
    shot_.camera = frame_all(*painting.camera, all, static_cast<float>(shot_.size.width) / shot_.size.height);
  }

  void copy_camera() {
    if (const auto& shown = viewport_.painting().camera) copy("camera", to_json(shot_.camera.value_or(*shown)));
  }

  /// Prints it too, since X11 empties the clipboard when its owner ends.
  void copy(const char* what, const std::string& json) {
    ImGui::SetClipboardText(json.c_str());
    fmt::print("{}\n", json);
    std::fflush(stdout);
    notice_ = fmt::format("Copied the {}", what);
  }

  /// Stops the time, so that the picture can be finished first.
  void ask_for_screenshot() {
    is_playing_ = false;
    is_screenshot_due_ = true;
    notice_ = "Refining the screenshot…";
    window_.wake();
  }

  void take_screenshot() {
    is_screenshot_due_ = false;
    try {
      notice_ = "Saved " + save_screenshot(viewport_.picture(), std::filesystem::path(start_.file.path).stem());
    } catch (const std::system_error& error) {
      notice_ = error.what();
    }
  }

  void draw() {
    const ImVec2 whole = ImGui::GetIO().DisplaySize;
    const float left = std::max(whole.x - em(20), std::round(whole.x / 2));
    const float bar = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    const float graph = is_graph_ && is_graph_shown_ ? std::round(whole.y * 0.28F) : 0;
    const auto panel = [](const char* name, ImVec2 corner, ImVec2 size, bool is_padded, const auto& fill) {
      if (size.x < 1 || size.y < 1) return;
      ImGui::SetNextWindowPos(corner);
      ImGui::SetNextWindowSize(size);
      ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, is_padded ? ImGui::GetStyle().WindowPadding : ImVec2());
      const ImGuiWindowFlags scrolling =
          is_padded ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
      ImGui::Begin(name, nullptr,
                   ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | scrolling);
      ImGui::PopStyleVar();
      fill();
      ImGui::End();
    };
    panel("bar", {0, 0}, {left, bar}, true, [this] { draw_bar(); });
    panel("side", {left, 0}, {whole.x - left, whole.y}, true, [this] { draw_sidebar(); });
    if (is_source_shown_) {
      panel("source", {0, bar}, {left, whole.y - bar}, true, [this] {
        if (!problems_.empty()) ImGui::TextColored(ImColor(selection_color), "Out of date: see the error under Scene.");
        sources_.draw(targets(), window_.code_font());
      });
      return;
    }
    panel("picture", {0, bar}, {left, whole.y - bar - graph}, false, [this] { draw_picture(); });
    panel("graph", {0, whole.y - graph}, {left, graph}, false, [this] {
      if (const auto clicked = graph_.draw(selected_)) selected_ = solo_ = *clicked == solo_ ? "" : *clicked;
    });
  }

  [[nodiscard]] std::vector<std::string> targets() const {
    std::vector<std::string> names;
    if (start_.file.kind == Subject::Kind::compiled) {
      for (const auto& target : preview_.manifest.targets) names.push_back(target.first);
      return names;
    }
    names = target_names();
    if (is_graph_) std::ranges::copy(engine_names(), std::back_inserter(names));
    return names;
  }

  void draw_picture() {
    const auto name = [](const Side& side) {
      return side.variant.empty() ? side.code : side.code + ", " + side.variant;
    };
    const Overlays overlays{problems_,
                            {name(left_), name(right_)},
                            preview_.outline && solo_ != selected_ ? preview_.outline->find(selected_) : std::nullopt,
                            views.at(view_).has_boxes,
                            is_compiling_,
                            notice_.empty() && !solo_.empty() ? solo_ + " alone. Esc shows all" : notice_};
    if (const auto click = viewport_.draw(shot_, overlays)) painter_.pick(*click);
  }

  void draw_bar() {
    if (toggle("Scene", em(4), !is_source_shown_)) is_source_shown_ = false;
    ImGui::SameLine(0, em(0.2F));
    if (toggle("Source", em(4), is_source_shown_)) is_source_shown_ = true;
    ImGui::SameLine(0, em(1.3F));
    ImGui::BeginDisabled(!preview_.is_animated);
    const bool is_running = is_playing_ && preview_.is_animated;
    if (ImGui::Button(is_running ? "Pause###play" : "Play###play", {em(4), 0})) is_playing_ = !is_playing_;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!is_scrubbing_) timeline_end_ = timeline_seconds * (std::floor(std::max(time_, 0.0) / timeline_seconds) + 1);
    const double beginning = 0;
    ImGui::SliderScalar("##time", ImGuiDataType_Double, &time_, &beginning, &timeline_end_, "%.2f s");
    is_scrubbing_ = ImGui::IsItemActive();
    ImGui::EndDisabled();
  }

  void draw_sidebar() {
    if (!parameters_.empty()) {
      heading("Parameters");
      parameters_.draw();
      if (row_button("Copy values", 0, 2)) press(GLFW_KEY_V);
      if (row_button("Reset", 1, 2)) parameters_.reset();
    }
    if (is_graph_) draw_graph_controls();
    heading("Code");
    draw_side(is_split_ ? "Left" : "Drawn by", left_);
    if (is_split_) draw_side("Right", right_);
    ImGui::Checkbox("Split view", &is_split_);
    ImGui::Spacing();
    if (row_button("Screenshot", 0, 1)) ask_for_screenshot();
    ImGui::PushTextWrapPos();
    draw_selection();
    ImGui::Spacing();
    ImGui::TextDisabled("%s", start_.device_name.c_str());
    ImGui::PopTextWrapPos();
  }

  void draw_graph_controls() {
    heading("View");
    for (int i = 0; i < std::ssize(views); ++i) {
      if (row_button(views.at(i).name, i, 3, i == view_)) view_ = i;
    }
    ImGui::Checkbox("Anti-aliasing", &shot_.is_smoothed);
    ImGui::SameLine();
    ImGui::Checkbox("Graph", &is_graph_shown_);
    heading("Camera");
    if (row_button("Frame all", 0, 3)) frame_everything();
    if (row_button("Reset##camera", 1, 3)) shot_.camera.reset();
    if (row_button("Copy", 2, 3)) copy_camera();
    ImGui::TextDisabled("Drag: orbit.  Right drag: pan.\nWheel: zoom.  Click: select.");
  }

  void draw_side(const char* label, Side& side) const {
    ImGui::PushID(label);
    row_label(label);
    choose("##code", side.code, code_names(start_.file.kind));
    if (!preview_.variants.empty() || !side.variant.empty()) {
      std::vector<std::string> variants = preview_.variants;
      variants.emplace(variants.begin());
      row_label("Variant");
      choose("##variant", side.variant, variants);
    }
    ImGui::PopID();
  }

  void draw_selection() {
    const auto place = preview_.outline ? preview_.outline->find(selected_) : std::nullopt;
    if (!place) return;
    const OutlineNode& node = preview_.outline->nodes[*place];
    heading("Selected");
    ImGui::Text("%s (%s)", node.label.c_str(), node.type.c_str());
    ImGui::TextDisabled("%s:%d", node.file.c_str(), node.line);
    if (bool is_alone = solo_ == selected_; ImGui::Checkbox("Alone", &is_alone)) solo_ = is_alone ? selected_ : "";
  }

  Window& window_;
  const ViewerStart& start_;
  const bool is_graph_;
  Preview preview_;
  Problems problems_;
  Viewport viewport_;
  GraphPanel graph_;
  ParameterPanel parameters_;
  SourcePanel sources_;
  Shot shot_;
  Side left_;
  Side right_;
  std::string selected_;
  std::string solo_;
  std::string notice_;
  int view_ = 0;
  double time_;
  double timeline_end_ = timeline_seconds;
  std::optional<double> last_frame_;  ///< While the time runs.
  bool is_playing_;
  bool is_compiling_ = true;
  bool is_scrubbing_ = false;
  bool is_split_ = false;
  bool is_graph_shown_ = true;
  bool is_source_shown_ = false;
  bool is_screenshot_due_ = false;
  Painter painter_;
};

}  // namespace

void run_viewer(Window& window, const ViewerStart& start) {
  Viewer viewer(window, start);
  window.run([&] { viewer.compose(); }, [&] { viewer.hide(); });
}

}  // namespace raygraph::cli
