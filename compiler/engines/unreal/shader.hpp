// A pass's HLSL. A Custom node's text is the body of a function, so the core's functions become a struct's methods.
#pragma once

#include <string>
#include <vector>

#include "compiler/engines/unreal/pins.hpp"

namespace raygraph::unreal {

/// What one Custom node computes. A function is the caustics pass, for a point that a material supplies.
struct NodeKind {
  Core::Pass pass = Core::Pass::solid;
  bool is_function = false;
};

struct CustomNode {
  std::string type;  ///< Of its result.
  std::vector<Pin> inputs;
  std::vector<Pin> outputs;  ///< Besides the result.
  std::string text;          ///< For the node's Code field.
  std::string include;       ///< The same as a function, for a .ush.
};

CustomNode custom_node(const EngineGraph& graph, NodeKind kind);

/// The solid's World Position Offset, which is the same for every graph.
CustomNode cage_node(const EngineGraph& graph);

}  // namespace raygraph::unreal
