#include "compiler/spirv/module.hpp"

#include "compiler/spirv/instructions.hpp"

namespace raygraph {

std::string to_bytes(const Spirv& module) {
  return {reinterpret_cast<const char*>(module.data()), module.size() * sizeof(std::uint32_t)};
}

Spirv without_calls(const Spirv& module, std::string_view function) {
  // glslang names a function with its signature, as in `f(vf2;`.
  const std::string prefix = std::string(function) + '(';
  std::uint32_t function_id = 0;
  std::uint32_t call_id = 0;
  std::uint32_t argument_id = 0;
  Spirv result(module.begin(), module.begin() + spirv_header_words);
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
