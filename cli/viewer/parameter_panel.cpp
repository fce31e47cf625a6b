#include "cli/viewer/parameter_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/viewer/theme.hpp"

namespace raygraph::cli {
namespace {

float limit(const std::vector<float>& limits, std::size_t component, float otherwise) {
  return limits.empty() ? otherwise : limits[std::min(component, limits.size() - 1)];
}

/// A slider between two limits; without both, a field to drag.
bool edit_component(const Parameter& parameter, std::size_t component, float& value) {
  const float low = limit(parameter.min, component, -FLT_MAX);
  const float high = limit(parameter.max, component, FLT_MAX);
  const bool is_integer = parameter.kind == "integer";
  const bool is_angle = parameter.kind == "angle";
  const char* format = is_integer ? "%.0f" : is_angle ? "%.1f°" : "%.4g";
  const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | (is_integer ? 0 : ImGuiSliderFlags_NoRoundToFormat);
  if (std::max(-low, high) < FLT_MAX / 2) return ImGui::SliderFloat("", &value, low, high, format, flags);
  const float size = std::abs(parameter.default_value[component]);
  const float speed = is_integer ? 0.1F : is_angle ? 0.5F : 0.01F * (size > 0 ? size : 1);
  return ImGui::DragFloat("", &value, speed, low, high, format, flags);
}

/// Values are linear, and a picker works in sRGB. glm's conversion would cut a bright colour down to 1.
bool edit_color(std::vector<float>& value) {
  std::vector<float> shown = value;
  for (std::size_t i = 0; i < 3; ++i) {
    shown[i] = value[i] <= 0.0031308F ? 12.92F * value[i] : 1.055F * std::pow(value[i], 1 / 2.4F) - 0.055F;
  }
  const bool is_bright = std::ranges::max(value) > 1;
  const ImGuiColorEditFlags flags =
      is_bright ? ImGuiColorEditFlags_HDR | ImGuiColorEditFlags_Float : ImGuiColorEditFlags_DisplayHex;
  if (!(value.size() == 4 ? ImGui::ColorEdit4 : ImGui::ColorEdit3)("##color", shown.data(), flags)) return false;
  value = shown;
  for (std::size_t i = 0; i < 3; ++i) {
    value[i] = shown[i] <= 0.04045F ? shown[i] / 12.92F : std::pow((shown[i] + 0.055F) / 1.055F, 2.4F);
  }
  return true;
}

bool edit(const Parameter& parameter, std::vector<float>& value) {
  if (parameter.components == 0) {
    ImGui::TextDisabled("%s", parameter.default_file.c_str());
    return false;
  }
  if (parameter.kind == "color" && value.size() >= 3) return edit_color(value);
  if (parameter.kind == "boolean" && value.size() == 1) {
    bool is_on = value[0] != 0;
    if (!ImGui::Checkbox("##on", &is_on)) return false;
    value[0] = is_on ? 1 : 0;
    return true;
  }
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(value.size()) - gap;
  bool is_edited = false;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(i));
    ImGui::SetNextItemWidth(width);
    is_edited |= edit_component(parameter, i, value[i]);
    ImGui::PopID();
  }
  return is_edited;
}

}  // namespace

void ParameterPanel::show(const std::vector<Parameter>& parameters) {
  for (const Parameter& old : parameters_) {
    const auto now = std::ranges::find(parameters, old.name, &Parameter::name);
    if (now == parameters.end() || now->default_value != old.default_value) changed_.erase(old.name);
  }
  parameters_ = parameters;
  for (const Parameter& parameter : parameters_) {
    // `--set` lets one number fill every component.
    if (const auto value = changed_.find(parameter.name); value != changed_.end() && !value->second.empty()) {
      value->second.resize(parameter.components, float{value->second.front()});
    }
  }
}

std::vector<float> ParameterPanel::value_of(const Parameter& parameter) const {
  const auto value = changed_.find(parameter.name);
  return value == changed_.end() ? parameter.default_value : value->second;
}

void ParameterPanel::draw() {
  std::vector<std::string> groups = {""};
  for (const Parameter& parameter : parameters_) {
    if (std::ranges::count(groups, parameter.group) == 0) groups.push_back(parameter.group);
  }
  for (const std::string& group : groups) {
    if (!group.empty()) ImGui::TextDisabled("%s", group.c_str());
    for (const Parameter& parameter : parameters_) {
      if (parameter.group == group) draw(parameter);
    }
  }
}

void ParameterPanel::draw(const Parameter& parameter) {
  ImGui::PushID(parameter.identifier.c_str());
  row_label(parameter.label.empty() ? parameter.name : parameter.label);
  if (ImGui::IsItemHovered() && !parameter.description.empty()) ImGui::SetTooltip("%s", parameter.description.c_str());
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) changed_.erase(parameter.name);
  if (std::vector<float> value = value_of(parameter); edit(parameter, value)) changed_[parameter.name] = value;
  ImGui::PopID();
}

std::string ParameterPanel::to_json() const {
  std::vector<std::string> members;
  for (const Parameter& parameter : parameters_) {
    const std::vector<float> value = value_of(parameter);
    std::string text = fmt::format("{:.7g}", fmt::join(value, ", "));
    if (parameter.components == 0) text = nlohmann::json(parameter.default_file).dump();
    if (value.size() > 1) text = fmt::format("[{}]", text);
    if (value.size() == 1 && parameter.kind == "boolean") text = value[0] != 0 ? "true" : "false";
    members.push_back(nlohmann::json(parameter.name).dump() + ": " + text);
  }
  return fmt::format("{{ {} }}", fmt::join(members, ", "));
}

}  // namespace raygraph::cli
