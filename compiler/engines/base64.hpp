// For textures that travel inside a script.
#pragma once

#include <string>
#include <string_view>

namespace raygraph {

std::string base64(std::string_view bytes);

}  // namespace raygraph
