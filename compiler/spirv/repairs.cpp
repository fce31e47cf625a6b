#include "compiler/spirv/repairs.hpp"

#include <spirv_cross/GLSL.std.450.h>

#include <bit>
#include <optional>
#include <set>

#include "compiler/spirv/editor.hpp"

namespace raygraph {
namespace {

SpirvId glsl_instruction_set(const SpirvEditor& editor) {
  for (const auto& [opcode, operands] : editor.head) {
    if (opcode == spv::OpExtInstImport && operand_string(operands, 1) == "GLSL.std.450") return operands[0];
  }
  return 0;
}

std::optional<float> float_value(const SpirvEditor& editor, SpirvId id) {
  if (!editor.is_global(id) || editor.declaration(id).opcode != spv::OpConstant) return {};
  return std::bit_cast<float>(editor.declaration(id).operands[2]);
}

bool is_single_precision(const SpirvEditor& editor, SpirvId type) {
  const auto& [opcode, operands] = editor.declaration(type);
  return (opcode == spv::OpTypeVector ? editor.declaration(operands[1]).operands[1] : operands[1]) == 32;
}

/// `call` is `{type, result, set, instruction, edge 0, edge 1, x}`. It becomes the step from 0 to 1 of x's share of the
/// way between the edges, unless they are constants in order.
void order_edges(SpirvEditor& editor, Operands& call) {
  const SpirvId type = call[0];
  const auto first = float_value(editor, call[4]);
  const auto second = float_value(editor, call[5]);
  if (!is_single_precision(editor, type) || (first && second && *first < *second)) return;
  const SpirvId way = editor.compute(spv::OpFSub, type, {call[6], call[4]});
  const SpirvId span = editor.compute(spv::OpFSub, type, {call[5], call[4]});
  call[4] = editor.float_constant(type, 0);
  call[5] = editor.float_constant(type, 1);
  call[6] = editor.compute(spv::OpFDiv, type, {way, span});
}

bool has_zero(const SpirvEditor& editor, SpirvId type) {
  while (editor.declaration(type).opcode == spv::OpTypeArray) type = editor.declaration(type).operands[1];
  const spv::Op opcode = editor.declaration(type).opcode;
  return (opcode >= spv::OpTypeBool && opcode <= spv::OpTypeMatrix) || opcode == spv::OpTypeStruct;
}

/// The variables that need no zero, because the first thing that happens to them is a store of their whole value, in
/// the block that opens their function or, for a local, in the only block that mentions them.
std::set<SpirvId> stored_first(const SpirvEditor& editor) {
  struct Use {
    SpirvId block;
    bool is_safe;
    bool is_at_start;
  };
  std::map<SpirvId, Use> uses;
  SpirvId block = 0;
  int blocks = 0;
  for (const auto& [opcode, operands] : editor.code) {
    if (opcode == spv::OpFunction) blocks = 0;
    if (opcode == spv::OpLabel) {
      block = operands[0];
      ++blocks;
    }
    if (opcode == spv::OpVariable) continue;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      Use& use = uses.try_emplace(operands[i], Use{block, opcode == spv::OpStore && i == 0, blocks == 1}).first->second;
      if (use.block != block && !use.is_at_start) use.is_safe = false;
    }
  }
  std::set<SpirvId> safe;
  for (const auto& [id, use] : uses) {
    if (use.is_safe) safe.insert(id);
  }
  return safe;
}

}  // namespace

Spirv with_defined_maths(const Spirv& module) {
  SpirvEditor editor(module);
  const SpirvId glsl = glsl_instruction_set(editor);
  editor.rewrite([&](SpirvInstruction& instruction) {
    Operands& operands = instruction.operands;
    if (instruction.opcode == spv::OpExtInst && operands[2] == glsl) {
      if (operands[3] == GLSLstd450Round) operands[3] = GLSLstd450RoundEven;
      if (operands[3] == GLSLstd450SmoothStep) order_edges(editor, operands);
    }
    editor.emit(std::move(instruction));
  });
  return editor.module();
}

Spirv with_zeroed_variables(const Spirv& module) {
  SpirvEditor editor(module);
  const std::set<SpirvId> safe = stored_first(editor);
  const auto add_zero = [&editor](Operands& variable) {
    const SpirvId type = editor.pointee(variable[0]);
    if (variable.size() == 3 && has_zero(editor, type))
      variable.push_back(editor.constant(spv::OpConstantNull, type, {}));
  };
  editor.rewrite([&](SpirvInstruction& instruction) {
    if (instruction.opcode == spv::OpVariable && !safe.contains(instruction.operands[1]))
      add_zero(instruction.operands);
    editor.emit(std::move(instruction));
  });
  // A global moves to the end, behind its zero.
  const auto is_private = [](const SpirvInstruction& global) {
    return global.opcode == spv::OpVariable && global.operands[2] == spv::StorageClassPrivate;
  };
  const std::vector<SpirvInstruction> globals = editor.globals;
  std::erase_if(editor.globals, is_private);
  for (SpirvInstruction global : globals) {
    if (!is_private(global)) continue;
    add_zero(global.operands);
    editor.globals.push_back(std::move(global));
  }
  return editor.module();
}

Spirv with_full_precision(const Spirv& module) {
  SpirvEditor editor(module);
  std::erase_if(editor.head, [](const SpirvInstruction& other) {
    return (other.opcode == spv::OpDecorate && other.operands[1] == spv::DecorationRelaxedPrecision) ||
           (other.opcode == spv::OpMemberDecorate && other.operands[2] == spv::DecorationRelaxedPrecision);
  });
  return editor.module();
}

Spirv with_negated_dfdy(const Spirv& module) {
  SpirvEditor editor(module);
  editor.rewrite([&editor](SpirvInstruction& instruction) {
    const auto& [opcode, operands] = instruction;
    if (opcode == spv::OpDPdy || opcode == spv::OpDPdyFine || opcode == spv::OpDPdyCoarse) {
      editor.compute(spv::OpFNegate, operands[0], {editor.compute(opcode, operands[0], {operands[2]})}, operands[1]);
    } else {
      editor.emit(std::move(instruction));
    }
  });
  return editor.module();
}

}  // namespace raygraph
