#pragma once

#include "compiler/emit/printer.hpp"

namespace raygraph {

/// The functions that read flipbooks and 3D textures, as far as these images need them.
void add_slice_readers(Module& module, const std::vector<ImageUse>& images);

}  // namespace raygraph
