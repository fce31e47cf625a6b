#include "cli/viewer/theme.hpp"

#include <array>
#include <cmath>
#include <filesystem>

namespace raygraph::cli {
namespace {

ImFont* add_font(const char* file, float pixels) {
  // Latin, Greek, Cyrillic and punctuation.
  static constexpr std::array<ImWchar, 7> ranges = {0x20, 0x24F, 0x370, 0x52F, 0x2010, 0x2027, 0};
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = std::round(pixels);
  config.OversampleH = 2;
  for (const char* folder : {"truetype/dejavu", "dejavu", "dejavu-sans-fonts", "dejavu-sans-mono-fonts", "TTF"}) {
    const auto path = std::filesystem::path("/usr/share/fonts") / folder / file;
    if (std::error_code error; is_regular_file(path, error)) {
      return fonts.AddFontFromFileTTF(path.c_str(), config.SizePixels, &config, ranges.data());
    }
  }
  return fonts.AddFontDefault(&config);
}

}  // namespace

ImFont* apply_theme(float scale, float density) {
  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 6};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 4;
  style.WindowBorderSize = 0;
  style.ScaleAllSizes(scale / density);
  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor(color);
  };
  paint(IM_COL32(222, 226, 233, 255), {ImGuiCol_Text});
  paint(IM_COL32(140, 148, 162, 255), {ImGuiCol_TextDisabled});
  paint(IM_COL32(30, 33, 40, 255), {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
  paint(IM_COL32(48, 53, 64, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Separator});
  paint(IM_COL32(63, 70, 85, 255), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                                    ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
  paint(IM_COL32(54, 100, 165, 255),
        {ImGuiCol_SliderGrab, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TabActive});
  paint(accent_color, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});

  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  io.FontGlobalScale = 1 / density;
  add_font("DejaVuSans.ttf", 15 * scale);
  return add_font("DejaVuSansMono.ttf", 15 * scale);
}

void heading(const char* text) {
  ImGui::Spacing();
  ImGui::TextColored(ImColor(accent_color), "%s", text);
  ImGui::Separator();
}

void row_label(const std::string& text) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(text.c_str());
  if (ImGui::GetItemRectSize().x < em(6)) ImGui::SameLine(em(7));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

void choose(const char* id, std::string& chosen, const std::vector<std::string>& names) {
  const auto shown = [](const std::string& name) { return name.empty() ? "default" : name.c_str(); };
  if (!ImGui::BeginCombo(id, shown(chosen), ImGuiComboFlags_HeightLarge)) return;
  for (const std::string& name : names) {
    if (ImGui::Selectable(shown(name), name == chosen)) chosen = name;
  }
  ImGui::EndCombo();
}

}  // namespace raygraph::cli
