// A hand-written core, so that these tests do not depend on what the graph compiler chooses to emit.
#pragma once

#include <string>
#include <vector>

#include "compiler/emit/core.hpp"
#include "raygraph/compile.hpp"

namespace raygraph::testing {

/// Has a data texture, a loop, an unused function, and parameters whose packing differs between languages.
/// `extra_term` is added to the distance.
Core small_core(const std::string& extra_term = "0.0");

/// Samples `count` images of 2 x 2 pixels, of which the first stands for the parameter `../picture`. A pixel shows the
/// texel of the last image at its place, counted from the top. The distance is that image's width plus its red at xy.
Core image_core(int count);

/// Runs the core through the wrapper, glslang and the named targets. Throws if it does not compile.
Bundle bundle_of(const Core& core, const std::vector<std::string>& targets, Stage stage = Stage::fragment,
                 Program program = Program::picture, const std::string& name = "scene");

/// The target's file for the fragment or compute stage.
const std::string& main_file(const Bundle& bundle, const std::string& target);

/// All the problems as text, which is empty if there are none.
std::string text_of(const Problems& problems);

}  // namespace raygraph::testing
