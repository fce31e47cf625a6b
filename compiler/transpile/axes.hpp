// The same picture on APIs whose clip space and rows differ.
#pragma once

#include "compiler/spirv/editor.hpp"
#include "raygraph/transpile.hpp"

namespace raygraph {

/// A vertex stage whose position is moved from one convention's clip space to another's.
Spirv with_clip_space(const Spirv& module, Convention from, Convention to);

bool reads_pixel_position(const Spirv& module);

/// The stage with the last member of `block`, the target's size, added to `variable`.
Spirv with_size_member(const Spirv& module, const Resource& block, SpirvId variable);

/// A fragment stage whose `gl_FragCoord` counts rows from the other end. It reads the target's size from the last
/// member of `block`, which it adds to `variable`. If that is 0, it becomes a new block of just that member.
Spirv with_rows_reversed(const Spirv& module, const Resource& block, SpirvId& variable);

}  // namespace raygraph
