// The viewer's colours and fonts, and the few widgets that its panels share.
#pragma once

#include <imgui.h>

#include <string>
#include <vector>

namespace raygraph::cli {

inline constexpr ImU32 accent_color = IM_COL32(86, 156, 245, 255);
inline constexpr ImU32 selection_color = IM_COL32(255, 214, 92, 255);

/// Sets the style and fonts for a display's scale, and gives the font for code. `density` is pixels per window unit.
ImFont* apply_theme(float scale, float density);

/// A length in font heights.
inline float em(float count) { return count * ImGui::GetFontSize(); }

void heading(const char* text);
/// Names the next widget, which then fills the row.
void row_label(const std::string& text);
/// An empty name shows as "default".
void choose(const char* id, std::string& chosen, const std::vector<std::string>& names);

}  // namespace raygraph::cli
