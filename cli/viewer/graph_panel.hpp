// The picture of a graph. Drag to pan, scroll to zoom, double-click the background to fit.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "raygraph/outline.hpp"

namespace raygraph::cli {

class GraphPanel {
 public:
  GraphPanel();
  GraphPanel(const GraphPanel&) = delete;
  GraphPanel& operator=(const GraphPanel&) = delete;
  ~GraphPanel();

  /// Lays out another graph. The view stays where the user has put it.
  void show(const Outline& outline);
  /// Fills the rest of the current ImGui window. Marks the node with the label `selected`, and scrolls to it when
  /// that changes. Gives the label of a node that was clicked.
  std::optional<std::string> draw(const std::string& selected);

 private:
  class Canvas;
  std::unique_ptr<Canvas> canvas_;
};

}  // namespace raygraph::cli
