#pragma once

#include <string>
#include <string_view>

namespace raygraph::unreal {

/// An uncompressed OpenEXR file, which Unreal imports as 32-bit floats, of little-endian RGBA32F texels.
std::string exr_file(std::string_view texels, int width, int height);

}  // namespace raygraph::unreal
