// The graph's layout, and its panel under a mouse, with no window.
#include "cli/viewer/graph_panel.hpp"

#include <gtest/gtest.h>
#include <imgui.h>

#include <algorithm>
#include <random>

#include "cli/viewer/graph_layout.hpp"

namespace raygraph::cli {
namespace {

// Each node feeds so many earlier ones.
Outline random_graph(std::size_t count, int readers) {
  std::mt19937 random(count);
  Outline outline;
  for (std::size_t node = 0; node < count; ++node) {
    outline.nodes.push_back({std::to_string(node), std::to_string(node), "sphere", "solids"});
    for (int i = 0; i < readers && node > 0; ++i) outline.wires.push_back({node, random() % node});
  }
  return outline;
}

TEST(GraphLayout, WiresRunRightAndNodesDoNotOverlap) {
  const Outline outline = random_graph(20000, 2);
  std::vector<GraphCell> cells = lay_out_graph(outline.nodes.size(), outline.wires);
  for (const Wire& wire : outline.wires) ASSERT_LT(cells[wire.from].column, cells[wire.to].column);
  std::ranges::sort(cells, {}, [](GraphCell cell) { return std::pair(cell.column, cell.row); });
  for (std::size_t i = 1; i < cells.size(); ++i)
    ASSERT_TRUE(cells[i].column != cells[i - 1].column || cells[i].row - cells[i - 1].row > 0.99F);
}

TEST(GraphLayout, ATreeHasNoCrossings) {
  const Outline outline = random_graph(300, 1);
  const std::vector<GraphCell> cells = lay_out_graph(outline.nodes.size(), outline.wires);
  for (const Wire& a : outline.wires) {
    for (const Wire& b : outline.wires) {
      if (cells[a.from].column != cells[b.from].column) continue;
      ASSERT_GE((cells[a.from].row - cells[b.from].row) * (cells[a.to].row - cells[b.to].row), 0);
    }
  }
}

class Panel : public ::testing::Test {
 protected:
  Panel() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {600, 400};
    io.Fonts->Build();
    panel.show(random_graph(20000, 1));
  }
  ~Panel() override { ImGui::DestroyContext(); }

  std::optional<std::string> frame(ImVec2 mouse, bool is_down) {
    ImGui::GetIO().MousePos = mouse;
    ImGui::GetIO().MouseDown[0] = is_down;
    ImGui::GetIO().DeltaTime = 1;
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("graph", nullptr, ImGuiWindowFlags_NoDecoration);
    std::optional<std::string> clicked = panel.draw(selected);
    ImGui::End();
    ImGui::Render();
    return clicked;
  }

  std::optional<std::string> drag(ImVec2 from, ImVec2 to) {
    for (const bool is_down : {false, false, false, true}) frame(from, is_down);
    frame(to, true);
    return frame(to, false);
  }

  GraphPanel panel;
  std::string selected;
};

TEST_F(Panel, ScrollsToTheSelectedNodeAndTellsClicksFromDrags) {
  selected = "12345";
  EXPECT_EQ(drag({300, 200}, {300, 200}), "12345");
  EXPECT_EQ(drag({300, 200}, {420, 290}), std::nullopt);
  EXPECT_EQ(drag({420, 290}, {420, 290}), "12345");
  EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 60000);
}

}  // namespace
}  // namespace raygraph::cli
