// Runs values on plain numbers, with their loops and calls.
#pragma once

#include <optional>

#include "compiler/values/evaluate.hpp"

namespace raygraph {

using Numbers = Components<double>;
using Assignment = ValueMap<Numbers>;

/// Answers a call of a function that has no body here, or declines.
using OpaqueCall = std::function<std::optional<Numbers>(const Function&, std::span<const Numbers> arguments)>;

/// Symbols are looked up in `local`, then in `global`. What is unknown, such as an image or a user's GLSL, counts as
/// the middle of its range, or as 0 if that is endless.
std::vector<Numbers> calculate(std::span<const Value> roots, const Assignment& local, const Assignment& global,
                               const OpaqueCall& opaque = {});

}  // namespace raygraph
