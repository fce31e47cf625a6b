#include "cli/viewer/source_panel.hpp"

#include <algorithm>

namespace raygraph::cli {
namespace {

void draw_lines(const std::vector<std::string>& lines) {
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(lines.size()));
  while (visible.Step()) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      ImGui::TextDisabled("%5d", i + 1);
      ImGui::SameLine(0, em(1));
      ImGui::TextUnformatted(lines[i].c_str());
    }
  }
}

}  // namespace

void SourcePanel::draw(const std::vector<std::string>& targets, ImFont* font) {
  if (ImGui::BeginTabBar("targets", ImGuiTabBarFlags_FittingPolicyScroll)) {
    for (const std::string& target : targets) {
      if (!ImGui::BeginTabItem(target.c_str())) continue;
      target_ = target;
      ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
  }
  if (files_.empty()) return;
  auto file = std::ranges::find(files_, name_, &SourceFile::name);
  if (file == files_.end()) file = files_.begin();
  name_ = file->name;
  std::vector<std::string> names(files_.size());
  std::ranges::transform(files_, names.begin(), &SourceFile::name);
  ImGui::SetNextItemWidth(em(20));
  choose("##file", name_, names);
  ImGui::SameLine();
  if (ImGui::Button("Copy")) {
    std::string text;
    for (const std::string& line : file->lines) text += line + '\n';
    ImGui::SetClipboardText(text.c_str());
  }
  ImGui::BeginChild("text", {}, false, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PushFont(font);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, em(0.15F)});
  draw_lines(file->lines);
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::EndChild();
}

}  // namespace raygraph::cli
