#pragma once

#include <map>

#include "compiler/check/graph.hpp"

namespace raygraph {

/// Turns the bodies of primitives and combiners into functions of the generated shader.
///
/// A function holds only the work that changes along a ray. What follows from the inputs alone becomes its
/// parameters, which callers fold, hoist or store as data.
class NodeCalls {
 public:
  explicit NodeCalls(Values& values) : values_(values) {}

  /// One name that a node's body assigns. `bindings` has its inputs, and `p` or `a` and `b`.
  Value call(const NodeType& type, const std::string& output, const Bindings& bindings);

 private:
  struct Split {
    Bindings symbols;
    const Function* function = nullptr;  ///< Null if the body is too small to be worth a call.
    std::vector<Value> arguments;        ///< In terms of `symbols`; with no function, the result itself.
  };

  Split split(const NodeType& type, const std::string& output, const Bindings& bindings);

  Values& values_;
  std::map<std::pair<const NodeType*, std::string>, Split> splits_;
};

}  // namespace raygraph
