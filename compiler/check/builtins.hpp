// The operators and functions of the expression language.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/values/op.hpp"

namespace raygraph {

/// One operation, or a definition in the expression language over the arguments `a`, `b` and `c`.
///
/// Definitions give every target the same result where the languages leave it open, and never a NaN.
struct Builtin {
  std::string_view name;
  int arity;
  std::optional<Op> op;
  std::string_view definition;
};

std::span<const Builtin> all_builtins();

const Builtin* find_builtin(std::string_view name, int arity);

/// The argument counts that a name takes; none if it is unknown.
std::vector<int> builtin_arities(std::string_view name);

std::vector<std::string> builtin_names();

}  // namespace raygraph
