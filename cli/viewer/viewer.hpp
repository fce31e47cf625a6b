#pragma once

#include "cli/viewer/preview.hpp"
#include "cli/viewer/window.hpp"

namespace raygraph::cli {

struct ViewerStart {
  ViewedFile file;
  Stage stage = Stage::fragment;
  Inputs inputs;
  bool is_paused = false;
  std::string device_name;
};

/// Shows the file until the window is closed.
void run_viewer(Window& window, const ViewerStart& start);

}  // namespace raygraph::cli
