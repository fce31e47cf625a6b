// The ways to draw one subject, which must all give the same picture.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/verify/subject.hpp"
#include "raygraph/device.hpp"

namespace raygraph {

struct Variant {
  std::string name;
  std::optional<Api> api;  ///< None if no API here runs its language.
  Stage stage = Stage::fragment;
  bool other_plan = false;  ///< It tests other steps to the picture, not a language: Vulkan may stand in for its API.
  std::optional<Bundle> bundle;  ///< None if it cannot be drawn.
  std::string obstacle;          ///< Why not.
  bool is_defect = false;        ///< Whether that is a fault of the generated code, and not a known limit.
  /// Compiles the plain shader at a much finer precision. The same for all of a graph's other plans.
  std::function<CompileResult()> compile_true_picture;
  bool is_plain = false;
};

/// The options for a picture that is as near the true one as is practical.
inline GraphOptions true_picture_options(GraphOptions options = {}) {
  options.optimize = false;
  options.self_contained = false;
  options.fineness = 16;
  return options;
}

struct Variants {
  std::vector<Variant> list;  ///< Those of the subject's own plan first. Empty if there are problems.
  Problems problems;
};

/// Compiles them all. Needs no device.
Variants variants_of(const Subject& subject, const GraphOptions& options = {});

}  // namespace raygraph
