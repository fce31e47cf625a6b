// A widget for each parameter, and the values that the user has changed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "raygraph/bundle.hpp"

namespace raygraph::cli {

class ParameterPanel {
 public:
  using Values = std::map<std::string, std::vector<float>>;

  explicit ParameterPanel(Values changed = {}) : changed_(std::move(changed)) {}

  /// A changed value outlives a reload, unless the file has changed that parameter's default: the later edit wins.
  void show(const std::vector<Parameter>& parameters);
  void draw();
  void reset() { changed_.clear(); }

  [[nodiscard]] bool empty() const { return parameters_.empty(); }
  [[nodiscard]] const Values& changed() const { return changed_; }
  /// Every value by its name, in the form that a `default` takes.
  [[nodiscard]] std::string to_json() const;

 private:
  [[nodiscard]] std::vector<float> value_of(const Parameter& parameter) const;
  void draw(const Parameter& parameter);

  std::vector<Parameter> parameters_;
  Values changed_;
};

}  // namespace raygraph::cli
