// The parameter block: one layout that std140, HLSL, MSL and C++ all read alike.
#pragma once

#include <string>
#include <vector>

#include "compiler/engines/engine.hpp"

namespace raygraph {

struct BlockMember {
  std::string name;
  int floats = 1;  ///< 1 to 4, or 16 for a matrix, which goes column by column.
  int offset = 0;
  std::string input;  ///< Its member of `rg_Inputs`. Empty for padding.
  std::vector<float> default_value;
  const Knob* knob = nullptr;
};

/// Every gap is a member, since the languages pad differently, and the end is a multiple of 16 bytes.
std::vector<BlockMember> block_members(const EngineGraph& graph);

/// `PREFIXBlock`, and `PREFIXinputs`, which makes the core's inputs from one.
std::string block_code(const std::vector<BlockMember>& members, Language language, const std::string& prefix);

}  // namespace raygraph
