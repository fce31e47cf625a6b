#include "cli/viewer/graph_panel.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>
#include <utility>

#include "cli/viewer/graph_layout.hpp"
#include "cli/viewer/theme.hpp"

namespace raygraph::cli {
namespace {

// Sizes are in font heights at a zoom of 1, so they follow the display's scale.
constexpr float column_pitch = 13.5F;
constexpr float row_pitch = 3.2F;
constexpr float node_width = 10;
constexpr float node_height = 2.6F;
constexpr float closest_zoom = 1.5F;
constexpr float readable_zoom = 0.85F;
constexpr float opening_zoom = 0.36F;  ///< The least at which names are easy to read.
constexpr float smallest_text = 7;     ///< In pixels.
constexpr float grain = 3;             ///< The least that is told apart, in pixels.

constexpr ImU32 backdrop = IM_COL32(22, 24, 30, 255);
constexpr ImU32 card = IM_COL32(38, 42, 52, 255);
constexpr ImU32 ink = IM_COL32(236, 239, 245, 255);

ImU32 colour_of(const std::string& category) {
  static const std::map<std::string, ImU32> colours = {
      {"solids", IM_COL32(96, 165, 250, 255)},      {"flat", IM_COL32(103, 216, 239, 255)},
      {"combiners", IM_COL32(167, 139, 250, 255)},  {"domain", IM_COL32(226, 132, 236, 255)},
      {"materials", IM_COL32(251, 146, 88, 255)},   {"lights", IM_COL32(240, 222, 130, 255)},
      {"effects", IM_COL32(70, 210, 190, 255)},     {"values", IM_COL32(126, 208, 122, 255)},
      {"parameters", IM_COL32(250, 120, 150, 255)}, {"subgraphs", IM_COL32(196, 170, 136, 255)},
      {"custom", IM_COL32(240, 100, 90, 255)}};
  const auto found = colours.find(category);
  return found != colours.end() ? found->second : IM_COL32(160, 170, 188, 255);
}

ImU32 faded(ImU32 colour, ImU32 alpha) { return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT; }

struct Rectangle {
  ImVec2 low;
  ImVec2 high;

  [[nodiscard]] bool meets(const Rectangle& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }
  [[nodiscard]] ImVec2 middle() const { return {(low.x + high.x) / 2, (low.y + high.y) / 2}; }
  [[nodiscard]] ImVec2 size() const { return {high.x - low.x, high.y - low.y}; }
  [[nodiscard]] Rectangle grown(float by) const { return {{low.x - by, low.y - by}, {high.x + by, high.y + by}}; }
};

}  // namespace

class GraphPanel::Canvas {
 public:
  void show(const Outline& outline) {
    outline_ = {outline.nodes, outline.wires};
    places_.clear();
    colours_.clear();
    extent_ = {};
    for (const GraphCell cell : lay_out_graph(outline.nodes.size(), outline.wires)) {
      const ImVec2 at = {static_cast<float>(cell.column) * column_pitch, cell.row * row_pitch};
      if (places_.empty()) extent_ = {at, at};
      extent_ = {{std::min(extent_.low.x, at.x), std::min(extent_.low.y, at.y)},
                 {std::max(extent_.high.x, at.x), std::max(extent_.high.y, at.y)}};
      places_.push_back(at);
    }
    for (const OutlineNode& node : outline.nodes) colours_.push_back(colour_of(node.category));
    selected_ = outline_.find(selected_label_);
    scene_ = outline_.find("scene");
  }

  std::optional<std::string> draw(const std::string& selected) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = ImGui::GetContentRegionAvail();
    if (size.x < 1 || size.y < 1) return std::nullopt;
    area_ = {corner, {corner.x + size.x, corner.y + size.y}};
    const bool is_released = ImGui::InvisibleButton("graph", size, ImGuiButtonFlags_MouseButtonLeft);
    ImGui::SetItemAllowOverlap();
    const bool is_hovered = ImGui::IsItemHovered();
    if (framing_ != Framing::own) fit();
    steer(is_hovered);
    if (selected != selected_label_) select(selected);

    const std::optional<std::size_t> hovered = is_hovered && !is_dragged_ ? node_under_mouse() : std::nullopt;
    paint(hovered);
    if (hovered) describe(outline_.nodes[*hovered]);
    ImGui::SetCursorScreenPos({area_.high.x - 3.5F * ImGui::GetFontSize(), corner.y + ImGui::GetFontSize() / 2});
    if (ImGui::Button("Fit", {3 * ImGui::GetFontSize(), 0}) ||
        (is_hovered && !hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)))
      framing_ = Framing::whole;
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) is_dragged_ = false;
    if (!is_released || !hovered) return std::nullopt;
    // A node that was clicked is in sight already, and should stay under the mouse.
    clicked_label_ = outline_.nodes[*hovered].label;
    return clicked_label_;
  }

 private:
  /// Until the user pans or zooms, the view follows the graph's and the panel's size. A graph that is too large to
  /// read whole opens at its scene.
  enum class Framing { opening, whole, own };

  [[nodiscard]] ImVec2 fitting_zooms() const {
    const float font = ImGui::GetFontSize();
    return {area_.size().x / font / (extent_.size().x + column_pitch),
            area_.size().y / font / (extent_.size().y + 2 * row_pitch)};
  }

  [[nodiscard]] float fitting_zoom() const { return std::min({fitting_zooms().x, fitting_zooms().y, 1.0F}); }

  // Pixels for each unit. A tall graph shrinks in height only, or else its columns would merge into one line.
  [[nodiscard]] ImVec2 scale() const {
    const float font = ImGui::GetFontSize();
    return {font * std::max(zoom_, std::min(fitting_zooms().x, readable_zoom)), font * zoom_};
  }

  [[nodiscard]] Rectangle on_screen(std::size_t node) const {
    const ImVec2 middle = {area_.middle().x + (places_[node].x - centre_.x) * scale_.x,
                           area_.middle().y + (places_[node].y - centre_.y) * scale_.y};
    const ImVec2 half = {std::max(node_width * scale_.x, 1.0F) / 2, std::max(node_height * scale_.y, grain + 1) / 2};
    return {{middle.x - half.x, middle.y - half.y}, {middle.x + half.x, middle.y + half.y}};
  }

  void fit() {
    centre_ = extent_.middle();
    zoom_ = fitting_zoom();
    if (framing_ == Framing::whole || zoom_ >= opening_zoom || !scene_) return;
    zoom_ = opening_zoom;
    const ImVec2 half = {area_.size().x / scale().x / 2, area_.size().y / scale().y / 2};
    centre_.x = std::max(centre_.x, extent_.high.x + column_pitch / 2 - half.x);
    if (2 * half.y < extent_.size().y) centre_.y = places_[*scene_].y;
  }

  void steer(bool is_hovered) {
    const ImGuiIO& io = ImGui::GetIO();
    scale_ = scale();
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
      centre_ = {centre_.x - io.MouseDelta.x / scale_.x, centre_.y - io.MouseDelta.y / scale_.y};
      is_dragged_ = true;
      framing_ = Framing::own;
    }
    if (!is_hovered || io.MouseWheel == 0) return;
    const ImVec2 before = scale_;
    zoom_ = std::clamp(zoom_ * std::pow(1.25F, io.MouseWheel), fitting_zoom() / 2, closest_zoom);
    scale_ = scale();
    centre_.x += (io.MousePos.x - area_.middle().x) * (1 / before.x - 1 / scale_.x);
    centre_.y += (io.MousePos.y - area_.middle().y) * (1 / before.y - 1 / scale_.y);
    framing_ = Framing::own;
  }

  void select(const std::string& label) {
    selected_label_ = label;
    selected_ = outline_.find(label);
    if (label == std::exchange(clicked_label_, {}) || !selected_) return;
    const ImVec2 middle = on_screen(*selected_).middle();
    if (zoom_ >= readable_zoom && area_.grown(-node_height * scale_.y).meets({middle, middle})) return;
    centre_ = places_[*selected_];
    zoom_ = std::max(zoom_, readable_zoom);
    scale_ = scale();
    framing_ = Framing::own;
  }

  [[nodiscard]] std::optional<std::size_t> node_under_mouse() const {
    const ImVec2 mouse = ImGui::GetMousePos();
    for (std::size_t node = 0; node < places_.size(); ++node) {
      if (on_screen(node).meets({mouse, mouse})) return node;
    }
    return std::nullopt;
  }

  static void describe(const OutlineNode& node) {
    ImGui::SetTooltip("%s\n%s (%s)\n%s:%d", node.label.c_str(), node.type.c_str(), node.category.c_str(),
                      node.file.c_str(), node.line);
  }

  // Of the things that fall on the same few pixels only the first is drawn, so the work follows the panel's size.
  bool is_first_at(ImVec2 from, ImVec2 to) {
    const Rectangle near = area_.grown(area_.size().y);
    std::uint64_t key = 0;
    for (const ImVec2 point : {from, to}) {
      key =
          key << 16U | static_cast<std::uint16_t>((std::clamp(point.x, near.low.x, near.high.x) - near.low.x) / grain);
      key =
          key << 16U | static_cast<std::uint16_t>((std::clamp(point.y, near.low.y, near.high.y) - near.low.y) / grain);
    }
    return drawn_.insert(key).second;
  }

  void paint(std::optional<std::size_t> hovered) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(area_.low, area_.high, true);
    list.AddRectFilled(area_.low, area_.high, backdrop);
    const auto is_marked = [&](std::size_t node) { return node == selected_ || node == hovered; };
    for (const bool is_lit : {false, true}) {
      drawn_.clear();
      for (const Wire& wire : outline_.wires) {
        if (is_lit == (is_marked(wire.from) || is_marked(wire.to))) paint_wire(list, wire, is_lit);
      }
    }
    drawn_.clear();
    for (std::size_t node = 0; node < places_.size(); ++node) {
      const Rectangle box = on_screen(node);
      if (box.meets(area_) && is_first_at(box.low, box.low)) paint_node(list, node, box);
    }
    for (const auto& [node, colour] : {std::pair(hovered, ink), std::pair(selected_, selection_color)}) {
      if (!node) continue;
      const Rectangle ring = on_screen(*node).grown(2);
      list.AddRect(ring.low, ring.high, colour, rounding() + 2, 0, 2);
    }
    list.PopClipRect();
  }

  [[nodiscard]] float rounding() const { return 0.4F * scale_.y; }

  void paint_wire(ImDrawList& list, const Wire& wire, bool is_lit) {
    constexpr int segments = 14;
    const Rectangle source = on_screen(wire.from);
    const Rectangle reader = on_screen(wire.to);
    const ImVec2 from = {source.high.x, source.middle().y};
    const ImVec2 to = {reader.low.x, reader.middle().y};
    const Rectangle span = {{from.x, std::min(from.y, to.y)}, {to.x, std::max(from.y, to.y)}};
    if (!span.meets(area_) || !is_first_at(from, to)) return;
    const float bend = (from.x + to.x) / 2;
    const ImU32 alpha = is_lit ? 255 : scale_.y < 2 ? 50 : 120;
    list.AddBezierCubic(from, {bend, from.y}, {bend, to.y}, to, faded(colours_[wire.from], alpha), is_lit ? 2 : 1,
                        segments);
  }

  void paint_node(ImDrawList& list, std::size_t place, const Rectangle& box) const {
    const OutlineNode& node = outline_.nodes[place];
    const ImU32 colour = colours_[place];
    // With no room for two lines, one line has the whole card's height.
    const bool has_two_lines = scale_.y >= ImGui::GetFontSize() * 0.75F;
    const float font = has_two_lines ? scale_.y : std::min(box.size().y * 0.9F, ImGui::GetFontSize() * readable_zoom);
    if (font < smallest_text) return list.AddRectFilled(box.low, box.high, faded(colour, 210));
    list.AddRectFilled(box.low, box.high, card, rounding());
    list.AddRectFilled(box.low, box.high, faded(colour, 36), rounding());
    list.AddRectFilled(box.low, {box.low.x + 0.35F * font, box.high.y}, colour, rounding(),
                       ImDrawFlags_RoundCornersLeft);

    const ImVec4 clip = {box.low.x, box.low.y, box.high.x - 0.3F * font, box.high.y};
    const auto write = [&](const std::string& text, float lines_down, ImU32 tint) {
      const ImVec2 at = {box.low.x + 0.8F * font, box.middle().y + lines_down * font};
      list.AddText(nullptr, font, at, tint, text.data(), text.data() + text.size(), 0, &clip);
    };
    // An inline node's place, such as `shapes[2]`, says less than its type.
    const bool is_inline = node.label != node.name && node.category != "settings" &&
                           (node.name.ends_with(']') || node.name == "shape" || node.name == "material" ||
                            node.name == "output" || node.name == "surface");
    write(is_inline ? node.type : node.name, has_two_lines ? -1.05F : -0.5F, ink);
    if (has_two_lines) write(is_inline ? node.name : node.type, 0, colour);
  }

  Outline outline_;
  std::vector<ImVec2> places_;  ///< Of the nodes' middles.
  std::vector<ImU32> colours_;
  Rectangle extent_;  ///< Of `places_`.
  Rectangle area_;    ///< The panel on the screen.
  ImVec2 centre_;
  float zoom_ = 1;
  ImVec2 scale_;
  Framing framing_ = Framing::opening;
  bool is_dragged_ = false;
  std::string selected_label_;
  std::string clicked_label_;
  std::optional<std::size_t> selected_;
  std::optional<std::size_t> scene_;
  std::unordered_set<std::uint64_t> drawn_;
};

GraphPanel::GraphPanel() : canvas_(std::make_unique<Canvas>()) {}
GraphPanel::~GraphPanel() = default;

void GraphPanel::show(const Outline& outline) { canvas_->show(outline); }

std::optional<std::string> GraphPanel::draw(const std::string& selected) { return canvas_->draw(selected); }

}  // namespace raygraph::cli
