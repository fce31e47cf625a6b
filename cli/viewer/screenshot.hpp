#pragma once

#include <string>

#include "raygraph/picture.hpp"

namespace raygraph::cli {

/// Writes `STEM-N.png` with the first N that is free, and gives that name. Throws `std::system_error` if it cannot.
std::string save_screenshot(const Picture& picture, const std::string& stem);

}  // namespace raygraph::cli
