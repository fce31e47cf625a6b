// The names and cameras of a series of pictures.
#pragma once

#include <string>

#include "raygraph/device.hpp"

namespace raygraph::cli {

/// The number takes the place of the last run of `#` in the file's name, or else follows its stem in four digits.
/// All `count` numbers get the same width, so that the names sort.
std::string numbered_path(const std::string& pattern, int number, int count);

/// The camera after a share of a turn round the vertical through its target, anticlockwise from above.
Viewpoint turned(const Viewpoint& camera, double turns);

}  // namespace raygraph::cli
