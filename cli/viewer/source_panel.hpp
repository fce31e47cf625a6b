// The text that `compile` would write for a target.
#pragma once

#include "cli/viewer/preview.hpp"
#include "cli/viewer/theme.hpp"

namespace raygraph::cli {

class SourcePanel {
 public:
  void show(std::vector<SourceFile> files) { files_ = std::move(files); }
  /// Fills the current ImGui window.
  void draw(const std::vector<std::string>& targets, ImFont* font);

  [[nodiscard]] const std::string& target() const { return target_; }

 private:
  std::string target_;
  std::string name_;
  std::vector<SourceFile> files_;
};

}  // namespace raygraph::cli
