// A draft is a scene's shader with its numbers moved into a data texture. It draws the same picture more slowly, and
// it also fits every edit that changes only those numbers, so the driver can compile it before the edit is made.
#pragma once

#include "raygraph/device.hpp"

namespace raygraph::cli {

/// From a bundle with the `glsl` target. Two drafts that are `differs_only_in_data` can share a renderer.
Bundle draft_of(const Bundle& bundle);

/// Throws what `Device::load` throws. Not for OpenGL ES.
Renderer load_draft(const Device& device, Bundle draft, Stage stage);

}  // namespace raygraph::cli
