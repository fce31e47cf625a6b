#pragma once

#include <vector>

#include "raygraph/device.hpp"

namespace raygraph {

/// The contents of the manifest's uniform block, the same for every API.
std::vector<float> pack_uniforms(const Manifest& manifest, Size size, const Inputs& inputs, int spare = 0);

/// Rows to draw above the picture, so that derivatives pair the rows from the bottom up, as Shadertoy does.
int spare_rows(const Manifest& manifest, Origin origin, Size size);

/// Throws `BundleError` if there is none of that name.
const Parameter& find_parameter(const Manifest& manifest, const std::string& name);

/// The value given, else the default, within the parameter's limits.
std::vector<float> parameter_value(const Parameter& parameter, const Inputs& inputs);

}  // namespace raygraph
