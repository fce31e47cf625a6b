#include "compiler/spirv/conditions.hpp"

#include <spirv_cross/GLSL.std.450.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "compiler/spirv/instructions.hpp"

namespace raygraph {
namespace {

using Id = std::uint32_t;

struct Instruction {
  spv::Op opcode;
  std::vector<std::uint32_t> operands;
  Id block = 0;
};

/// Looks back from each new instruction, so an inner operator is restored before the one around it is looked at.
class Restorer {
 public:
  void add(Instruction instruction) {
    note(instruction);
    instruction.block = block_;
    if (instruction.opcode == spv::OpPhi) restore_logical(instruction);
    if (instruction.opcode == spv::OpLoad) restore_ternary(instruction);
    if (instruction.opcode == spv::OpSelect) unsplat_condition(instruction);
    code_.push_back(std::move(instruction));
  }

  void append_to(Spirv& module) const {
    for (const auto& [opcode, operands, block] : code_) {
      module.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
      module.insert(module.end(), operands.begin(), operands.end());
    }
  }

 private:
  void note(const Instruction& instruction) {
    const auto& operands = instruction.operands;
    switch (instruction.opcode) {
      case spv::OpName: named_.insert(operands[0]); break;
      case spv::OpConstant: constants_.insert(operands[1]); break;
      case spv::OpTypeBool:
      case spv::OpTypeInt:
      case spv::OpTypeFloat:
      case spv::OpTypeVector: selectable_types_.insert(operands[0]); break;
      case spv::OpLabel: block_ = operands[0]; break;
      default: break;
    }
  }

  /// Whether it is harmless to run the instruction when its branch is not taken.
  [[nodiscard]] bool is_plain(const Instruction& instruction) const {
    const auto& [opcode, operands, block] = instruction;
    if (opcode == spv::OpAccessChain) {
      return std::all_of(operands.begin() + 3, operands.end(), [this](Id index) { return constants_.contains(index); });
    }
    if (opcode == spv::OpExtInst) return operands[3] != GLSLstd450Modf && operands[3] != GLSLstd450Frexp;
    const bool is_composite = opcode >= spv::OpVectorShuffle && opcode <= spv::OpTranspose;
    const bool is_arithmetic = opcode >= spv::OpConvertFToU && opcode <= spv::OpBitCount;
    return opcode == spv::OpLoad || is_composite || is_arithmetic;
  }

  /// If the block that ends just before `end` has only plain instructions and then `ending`, the index of its label.
  [[nodiscard]] std::optional<std::size_t> plain_block(std::size_t end, std::initializer_list<spv::Op> ending) const {
    std::size_t index = end - ending.size();
    if (!std::ranges::equal(std::span(code_).subspan(index, ending.size()), ending, {}, &Instruction::opcode))
      return {};
    while (is_plain(code_[index - 1])) --index;
    if (code_[index - 1].opcode != spv::OpLabel) return {};
    return index - 1;
  }

  /// The branch's condition, if the block at `label` opens a selection that has just merged.
  [[nodiscard]] std::optional<Id> condition_before(std::size_t label) const {
    const Instruction& merge = code_[label - 2];
    const Instruction& branch = code_[label - 1];
    if (merge.opcode != spv::OpSelectionMerge || merge.operands[0] != block_) return {};
    if (branch.opcode != spv::OpBranchConditional || branch.operands[1] != code_[label].operands[0]) return {};
    return branch.operands[0];
  }

  /// Moves the plain instructions of the selection that opens at `label` into the block before it, which goes on.
  void flatten(std::size_t label, Instruction& result) {
    const auto start = code_.begin() + static_cast<std::ptrdiff_t>(label) - 2;
    joined_blocks_[block_] = start->block;
    block_ = result.block = start->block;
    code_.erase(std::remove_if(start, code_.end(), [this](const Instruction& i) { return !is_plain(i); }), code_.end());
  }

  /// `phi` is `{type, result, left, left's block, right, right's block}`: glslang makes no other kind.
  void restore_logical(Instruction& phi) {
    auto& operands = phi.operands;
    for (Id* parent : {&operands[3], &operands[5]}) {
      if (const auto joined = joined_blocks_.find(*parent); joined != joined_blocks_.end()) *parent = joined->second;
    }
    const auto label = plain_block(code_.size(), {spv::OpBranch, spv::OpLabel});
    const auto condition = label ? condition_before(*label) : std::nullopt;
    if (!condition) return;
    // For `||`, the branch is on the negation that stands just before it.
    const bool is_or = *condition != operands[2];
    flatten(*label, phi);
    if (is_or) code_.erase(code_.begin() + static_cast<std::ptrdiff_t>(*label) - 3);
    phi.opcode = is_or ? spv::OpLogicalOr : spv::OpLogicalAnd;
    operands = {operands[0], operands[1], operands[2], operands[4]};
  }

  /// `load` is `{type, result, variable}`. Both arms of a `?:` store to a variable with no name.
  void restore_ternary(Instruction& load) {
    auto& operands = load.operands;
    if (named_.contains(operands[2]) || !selectable_types_.contains(operands[0])) return;
    const auto second = plain_block(code_.size(), {spv::OpStore, spv::OpBranch, spv::OpLabel});
    const auto first = second ? plain_block(*second, {spv::OpStore, spv::OpBranch}) : std::nullopt;
    const auto condition = first ? condition_before(*first) : std::nullopt;
    if (!condition) return;
    const auto& if_true = code_[*second - 2].operands;
    const auto& if_false = code_[code_.size() - 3].operands;
    if (if_true[0] != operands[2] || if_false[0] != operands[2]) return;
    load.opcode = spv::OpSelect;
    operands = {operands[0], operands[1], *condition, if_true[1], if_false[1]};
    flatten(*first, load);
  }

  /// With the simplest operands glslang selects without a branch, by a vector of copies of the condition.
  void unsplat_condition(Instruction& select) {
    const Instruction& splat = code_.back();
    if (splat.opcode != spv::OpCompositeConstruct || splat.operands[1] != select.operands[2]) return;
    if (!std::equal(splat.operands.begin() + 3, splat.operands.end(), splat.operands.begin() + 2)) return;
    select.operands[2] = splat.operands[2];
    code_.pop_back();
  }

  std::vector<Instruction> code_;
  Id block_ = 0;
  std::unordered_set<Id> named_;
  std::unordered_set<Id> constants_;
  std::unordered_set<Id> selectable_types_;
  std::unordered_map<Id, Id> joined_blocks_;
};

}  // namespace

Spirv restore_conditional_operators(const Spirv& module) {
  Restorer restorer;
  for_each_instruction(module, [&restorer](spv::Op opcode, std::span<const std::uint32_t> words) {
    restorer.add({opcode, {words.begin() + 1, words.end()}});
  });
  Spirv result(module.begin(), module.begin() + spirv_header_words);
  restorer.append_to(result);
  return result;
}

}  // namespace raygraph
