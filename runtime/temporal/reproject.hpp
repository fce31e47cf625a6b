#pragma once

#include "raygraph/device.hpp"

namespace raygraph {

/// For each pixel, a linear colour and how many frames it stands for.
using Means = std::vector<std::array<float, 4>>;

/// Moves the means that end with `before` to where `now` shows the same points. What was hidden or looks different now
/// stands for fewer frames, or none.
Means reproject(const Means& means, const LinearFrame& before, const LinearFrame& now);

}  // namespace raygraph
