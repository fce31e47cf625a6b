#include "compiler/spirv/module.hpp"

#include <span>
#include <spirv_cross/spirv.hpp>

namespace raygraph {
namespace {

constexpr std::size_t header_words = 5;

/// Calls `visit` with each instruction's opcode and all its words.
void for_each_instruction(auto& module, const auto& visit) {
  for (auto rest = std::span(module).subspan(header_words); !rest.empty();) {
    const std::size_t length = rest[0] >> spv::WordCountShift;
    visit(static_cast<spv::Op>(rest[0] & spv::OpCodeMask), rest.first(length));
    rest = rest.subspan(length);
  }
}

}  // namespace

std::string to_bytes(const Spirv& module) {
  return {reinterpret_cast<const char*>(module.data()), module.size() * sizeof(std::uint32_t)};
}

Spirv without_calls(const Spirv& module, std::string_view function) {
  // glslang names a function with its signature, as in `f(vf2;`.
  const std::string prefix = std::string(function) + '(';
  std::uint32_t function_id = 0;
  std::uint32_t call_id = 0;
  std::uint32_t argument_id = 0;
  Spirv result(module.begin(), module.begin() + header_words);
  for_each_instruction(module, [&](spv::Op opcode, std::span<const std::uint32_t> words) {
    if (opcode == spv::OpName && std::string_view(reinterpret_cast<const char*>(&words[2])).starts_with(prefix)) {
      function_id = words[1];
    }
    if (opcode == spv::OpFunctionCall && words[3] == function_id) {
      call_id = words[2];
      argument_id = words[4];
      return;
    }
    result.insert(result.end(), words.begin(), words.end());
    if (opcode == spv::OpStore && result.back() == call_id) result.back() = argument_id;
  });
  return result;
}

void make_storage_images_rgba8(Spirv& module) {
  constexpr std::size_t sampled_word = 7;
  constexpr std::size_t format_word = 8;
  constexpr std::uint32_t storage_image = 2;
  for_each_instruction(module, [](spv::Op opcode, std::span<std::uint32_t> words) {
    if (opcode == spv::OpTypeImage && words[sampled_word] == storage_image) words[format_word] = spv::ImageFormatRgba8;
  });
}

}  // namespace raygraph
