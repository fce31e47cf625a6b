// A draft is a scene's shader with its numbers moved into a data texture. It draws the same picture more slowly, and
// it also fits every edit that changes only those numbers, so the driver can compile it before the edit is made.
#pragma once

#include "raygraph/compile.hpp"

namespace raygraph {

/// From a bundle with the `glsl` target; the code of the others is left empty. Two drafts that are
/// `differs_only_in_data` can share a renderer.
Bundle draft_of(const Bundle& bundle);

/// Fills in a draft's `spirv` target from its `glsl`. This takes longer, so it is best left until a draft is loaded.
CompileResult draft_to_spirv(Bundle draft);

}  // namespace raygraph
