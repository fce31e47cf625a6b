#pragma once

#include <vector>

#include "raygraph/device.hpp"

namespace raygraph {

/// The contents of the manifest's uniform block, the same for every API.
std::vector<float> pack_uniforms(const Manifest& manifest, Size size, const Inputs& inputs);

}  // namespace raygraph
