// SPIR-V modules, and the two small rewrites that targets need.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "raygraph/bundle.hpp"

namespace raygraph {

using Spirv = std::vector<std::uint32_t>;

template <typename T>
T by_stage(Stage stage, T vertex, T fragment, T compute) {
  if (stage == Stage::vertex) return vertex;
  return stage == Stage::fragment ? fragment : compute;
}

/// The contents of a `.spv` file.
std::string to_bytes(const Spirv& module);

/// Turns each `x = function(first, ...)` into `x = first`. The function must be called in no other way.
Spirv without_calls(const Spirv& module, std::string_view function);

/// Declares the format of every storage image as `rgba8`.
void make_storage_images_rgba8(Spirv& module);

}  // namespace raygraph
