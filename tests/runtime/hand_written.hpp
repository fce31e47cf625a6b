// Bundles that the compiler had no part in, so that these tests hold the runtime to the manifest alone.
#pragma once

#include <string>
#include <vector>

#include "raygraph/bundle.hpp"

namespace raygraph::testing {

/// `body` sets `vec4 result`. It can read `texel` (in memory order), `pixel` (y upwards), `resolution`, `time`,
/// `time_residual`, `gain` (default 1, from 0 to 2), `tint` (default 1, 0.6, 0.2) and the textures `data`, two texels
/// wide, and `points`.
Bundle hand_written(const std::string& body, Stage stage, Program program = Program::picture,
                    const std::vector<float>& data = std::vector<float>(8));

}  // namespace raygraph::testing
