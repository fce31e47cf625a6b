// Turns expressions and node bodies into values, checking their types.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/nodes/node_type.hpp"
#include "compiler/read/expression.hpp"
#include "compiler/values/clock.hpp"
#include "compiler/values/values.hpp"

namespace raygraph {

/// What an expression's names mean, and where its problems go.
struct Scope {
  /// None for an unknown name; a null value for one whose problem has been reported.
  std::function<std::optional<Value>(const Token&)> find;
  std::function<std::vector<std::string>()> names;
  std::function<void(std::size_t offset, const std::string& message)> report;
  /// The calls that only a node's body can make, such as `shape(point)`. None for any other.
  std::function<std::optional<Value>(const Token&, const std::vector<Value>&)> call;
  /// Whether divisions are kept away from zero. Node bodies see to that themselves.
  bool guards_division = false;
};

/// Null after a problem.
Value lower(Values& values, const Expression& expression, const Scope& scope);

/// The period of an operation in its first operand; null if it has none.
Value period_of(Values& values, Op op, std::span<const Value> operands);

/// `a number` or `a vec3`.
std::string describe_width(int width);

using Bindings = std::map<std::string, Value, std::less<>>;

/// A modifier's `shape(point)`, which may look at what the body has assigned so far.
using ShapeCall = std::function<Value(Value point, const Bindings&)>;

/// The binding of one item of a list.
inline std::string item_name(const std::string& list, std::size_t index) { return list + "_" + std::to_string(index); }

/// Runs a node's body on its inputs, and gives them back with all that it assigned. `prefix` starts its local names.
/// Without `p`, `a`, `b` or `shape`, whatever depends on them is null. Throws `std::invalid_argument` if the
/// widths of a value node's inputs do not fit each other.
Bindings run_body(Values& values, const NodeType& type, Bindings bindings, const std::string& prefix = {},
                  const ShapeCall& shape = {});

/// A binding, or `otherwise`.
Value bound_or(const Bindings& bindings, std::string_view name, Value otherwise);

}  // namespace raygraph
