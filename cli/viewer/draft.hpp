#pragma once

#include "raygraph/device.hpp"
#include "raygraph/draft.hpp"

namespace raygraph::cli {

/// Throws what `Device::load` throws. Not for OpenGL ES.
Renderer load_draft(const Device& device, Bundle draft, Stage stage);

}  // namespace raygraph::cli
