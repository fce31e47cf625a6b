#pragma once

#include <vector>

#include "compiler/values/values.hpp"

namespace raygraph {

/// Where the rows call shapes' functions that differ only in their numbers, has them call one that takes the numbers as
/// arguments. Then a hundred mirrored or displaced shapes can be one kind of row.
void merge_like_functions(std::vector<std::vector<Value>>& rows);

}  // namespace raygraph
