// Walking a SPIR-V module.
#pragma once

#include <cstddef>
#include <span>
#include <spirv_cross/spirv.hpp>

namespace raygraph {

inline constexpr std::size_t spirv_header_words = 5;

/// Calls `visit` with each instruction's opcode and all its words.
void for_each_instruction(auto& module, const auto& visit) {
  for (auto rest = std::span(module).subspan(spirv_header_words); !rest.empty();) {
    const std::size_t length = rest[0] >> spv::WordCountShift;
    visit(static_cast<spv::Op>(rest[0] & spv::OpCodeMask), rest.first(length));
    rest = rest.subspan(length);
  }
}

}  // namespace raygraph
