// A volume's density as a function that does no more work than a point needs.
#pragma once

#include "compiler/analyse/shape.hpp"
#include "compiler/plan/fields.hpp"

namespace raygraph {

struct Volume {
  const Node* node = nullptr;
  std::string name;
  Placement placement;
  /// Of the box's own `p`, and of `blur`: detail that is finer than this may be replaced by its mean. A result below 0
  /// stands for no density, and says that there is none within that distance either.
  const Function* density = nullptr;
  std::size_t layers = 0;  ///< How many noises and textures the density reads.
  bool skips = false;      ///< Whether the result can be below 0.
};

/// Without `optimize`, the density is the same but nothing is skipped.
Volume plan_volume(const Node& node, std::string name, Shapes& shapes, Fields& fields, bool optimize);

}  // namespace raygraph
