// Variants: named sets of overrides, which are laid over a graph's JSON before it is read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/read/json.hpp"

namespace raygraph {

std::vector<std::string> variants_of(const Json& root);

/// What stands for a variant in a file's name.
std::string variant_file_name(std::string_view variant);

/// Checks the form of every variant, and applies the named one, if any. False if there is no such variant.
bool apply_variant(Json& root, const std::string& name, Reporter& reporter);

}  // namespace raygraph
