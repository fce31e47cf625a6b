#pragma once

#include <vector>

#include "raygraph/device.hpp"

namespace raygraph {

/// The contents of the manifest's uniform block, the same for every API.
std::vector<float> pack_uniforms(const Manifest& manifest, Size size, const Inputs& inputs);

/// Throws `BundleError` if there is none of that name.
const Parameter& find_parameter(const Manifest& manifest, const std::string& name);

/// The value given, else the default, within the parameter's limits.
std::vector<float> parameter_value(const Parameter& parameter, const Inputs& inputs);

}  // namespace raygraph
