#include "compiler/transpile/axes.hpp"

#include <algorithm>

namespace raygraph {
namespace {

SpirvId float_type(SpirvEditor& editor) { return editor.type(spv::OpTypeFloat, {32}); }
SpirvId vector_type(SpirvEditor& editor, std::uint32_t size) {
  return editor.type(spv::OpTypeVector, {float_type(editor), size});
}
SpirvId index(SpirvEditor& editor, std::uint32_t value) {
  return editor.constant(spv::OpConstant, editor.type(spv::OpTypeInt, {32, 1}), {value});
}

/// The position is a variable, or a member of a block. 0 if there is none.
SpirvId position_pointer(SpirvEditor& editor) {
  if (const SpirvId variable = editor.built_in(spv::BuiltInPosition)) return variable;
  const auto member = std::ranges::find_if(editor.head, [](const SpirvInstruction& other) {
    return other.opcode == spv::OpMemberDecorate && other.operands[2] == spv::DecorationBuiltIn &&
           other.operands[3] == spv::BuiltInPosition;
  });
  if (member == editor.head.end()) return 0;
  const auto block = std::ranges::find_if(editor.globals, [&](const SpirvInstruction& other) {
    return other.opcode == spv::OpVariable && editor.pointee(other.operands[0]) == member->operands[0];
  });
  if (block == editor.globals.end()) return 0;
  const SpirvId variable = block->operands[1];
  const SpirvId pointer = editor.type(spv::OpTypePointer, {spv::StorageClassOutput, vector_type(editor, 4)});
  return editor.compute(spv::OpAccessChain, pointer, {variable, index(editor, member->operands[1])});
}

void move_position(SpirvEditor& editor, Convention from, Convention to) {
  const SpirvId pointer = position_pointer(editor);
  if (pointer == 0) return;
  const SpirvId number = float_type(editor);
  const SpirvId vector = vector_type(editor, 4);
  const SpirvId position = editor.compute(spv::OpLoad, vector, {pointer});
  Operands parts;
  for (std::uint32_t i = 0; i < 4; ++i) parts.push_back(editor.compute(spv::OpCompositeExtract, number, {position, i}));
  const auto times = [&](SpirvId value, float factor) {
    return editor.compute(spv::OpFMul, number, {value, editor.float_constant(number, factor)});
  };
  if (from == Convention::vulkan || to == Convention::vulkan)
    parts[1] = editor.compute(spv::OpFNegate, number, {parts[1]});
  if (from == Convention::opengl) parts[2] = times(editor.compute(spv::OpFAdd, number, {parts[2], parts[3]}), 0.5F);
  if (to == Convention::opengl) parts[2] = editor.compute(spv::OpFSub, number, {times(parts[2], 2), parts[3]});
  editor.emit({spv::OpStore, {pointer, editor.compute(spv::OpCompositeConstruct, vector, parts)}});
}

SpirvId add_block(SpirvEditor& editor, const Resource& block, SpirvId member_type, bool lists_globals) {
  const SpirvId type = editor.new_id();
  const SpirvId variable = editor.new_id();
  editor.declare({spv::OpTypeStruct, {type, member_type}});
  const SpirvId pointer = editor.type(spv::OpTypePointer, {spv::StorageClassUniform, type});
  editor.declare({spv::OpVariable, {pointer, variable, spv::StorageClassUniform}});
  editor.set_name(type, block.identifier);
  editor.annotate({spv::OpDecorate, {type, spv::DecorationBlock}});
  editor.set_decoration(variable, spv::DecorationDescriptorSet, block.set);
  editor.set_decoration(variable, spv::DecorationBinding, block.binding);
  if (lists_globals) editor.entry_point().push_back(variable);
  return variable;
}

/// Gives the new member's index.
std::uint32_t add_member(SpirvEditor& editor, const Resource& block, SpirvId& variable, bool lists_globals) {
  const SpirvId number = float_type(editor);
  const SpirvId pair = vector_type(editor, 2);
  const bool is_new = variable == 0;
  if (is_new) variable = add_block(editor, block, pair, lists_globals);
  const SpirvId type = editor.pointee(editor.declaration(variable).operands[0]);
  // The member's type must precede the block's.
  std::ranges::stable_partition(editor.globals, [&](const SpirvInstruction& other) {
    return other.operands[0] == (other.opcode == spv::OpTypeFloat ? number : 0) ||
           (other.opcode == spv::OpTypeVector && other.operands[0] == pair);
  });
  Operands& members = std::ranges::find_if(editor.globals, [type](const SpirvInstruction& other) {
                        return other.opcode == spv::OpTypeStruct && other.operands[0] == type;
                      })->operands;
  if (!is_new) members.push_back(pair);
  const auto member = static_cast<std::uint32_t>(members.size() - 2);
  Operands name = string_operands(block.members.back().identifier);
  name.insert(name.begin(), {type, member});
  editor.annotate({spv::OpMemberName, name});
  editor.annotate({spv::OpMemberDecorate, {type, member, spv::DecorationOffset, block.members.back().offset}});
  return member;
}

}  // namespace

Spirv with_clip_space(const Spirv& module, Convention from, Convention to) {
  if (from == to) return module;
  SpirvEditor editor(module);
  const SpirvId main = editor.entry_point()[1];
  SpirvId function = 0;
  editor.rewrite([&](SpirvInstruction& instruction) {
    if (instruction.opcode == spv::OpFunction) function = instruction.operands[1];
    if (instruction.opcode == spv::OpReturn && function == main) move_position(editor, from, to);
    editor.emit(std::move(instruction));
  });
  return editor.module();
}

bool reads_pixel_position(const Spirv& module) {
  const SpirvEditor editor(module);
  const SpirvId pixel = editor.built_in(spv::BuiltInFragCoord);
  return std::ranges::any_of(editor.code, [pixel](const SpirvInstruction& instruction) {
    const auto& [opcode, operands] = instruction;
    return (opcode == spv::OpLoad || opcode == spv::OpAccessChain) && operands[2] == pixel;
  });
}

Spirv with_size_member(const Spirv& module, const Resource& block, SpirvId variable) {
  SpirvEditor editor(module);
  add_member(editor, block, variable, false);
  return editor.module();
}

Spirv with_rows_reversed(const Spirv& module, const Resource& block, SpirvId& variable) {
  constexpr std::uint32_t version_that_lists_globals = 0x10400;
  SpirvEditor editor(module);
  const std::uint32_t member = add_member(editor, block, variable, module[1] >= version_that_lists_globals);
  const SpirvId pixel = editor.built_in(spv::BuiltInFragCoord);
  const SpirvId number = float_type(editor);
  const SpirvId vector = vector_type(editor, 4);
  const SpirvId pointer = editor.type(spv::OpTypePointer, {spv::StorageClassUniform, number});
  const auto reversed = [&](SpirvId result) {
    const SpirvId place =
        editor.compute(spv::OpAccessChain, pointer, {variable, index(editor, member), index(editor, 1)});
    const SpirvId height = editor.compute(spv::OpLoad, number, {place});
    const SpirvId position = editor.compute(spv::OpLoad, vector, {pixel});
    Operands parts;
    for (std::uint32_t i = 0; i < 4; ++i)
      parts.push_back(editor.compute(spv::OpCompositeExtract, number, {position, i}));
    parts[1] = editor.compute(spv::OpFSub, number, {height, parts[1]});
    return editor.compute(spv::OpCompositeConstruct, vector, parts, result);
  };
  std::map<SpirvId, SpirvId> components;
  editor.rewrite([&](SpirvInstruction& instruction) {
    const auto& [opcode, operands] = instruction;
    if (opcode == spv::OpAccessChain && operands[2] == pixel) {
      components[operands[1]] = operands[3];
    } else if (opcode == spv::OpLoad && operands[2] == pixel) {
      reversed(operands[1]);
    } else if (opcode == spv::OpLoad && components.contains(operands[2])) {
      editor.compute(spv::OpVectorExtractDynamic, number, {reversed(0), components[operands[2]]}, operands[1]);
    } else {
      editor.emit(std::move(instruction));
    }
  });
  return editor.module();
}

}  // namespace raygraph
