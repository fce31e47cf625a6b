#pragma once

#include <string>
#include <vector>

#include "compiler/engines/library/block.hpp"

namespace raygraph {

std::string texture_file(const EngineGraph& graph, const EngineTexture& texture);

/// C++17: the block with its defaults, and tables of the parameters, the cages and the textures.
std::string host_header(const EngineGraph& graph, const std::vector<BlockMember>& members, const std::string& space);

}  // namespace raygraph
