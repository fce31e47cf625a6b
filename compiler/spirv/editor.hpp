// A SPIR-V module as a list of instructions that can be changed.
#pragma once

#include <functional>
#include <map>
#include <spirv_cross/spirv.hpp>
#include <string>
#include <vector>

#include "compiler/spirv/module.hpp"

namespace raygraph {

using SpirvId = std::uint32_t;
using Operands = std::vector<std::uint32_t>;

struct SpirvInstruction {
  spv::Op opcode;
  Operands operands;
};

/// A string as operands, and back.
Operands string_operands(const std::string& text);
std::string operand_string(const Operands& operands, std::size_t first);

class SpirvEditor {
 public:
  explicit SpirvEditor(const Spirv& module);
  [[nodiscard]] Spirv module() const;

  SpirvId new_id() { return next_id_++; }

  /// What declares a type, constant or global variable.
  [[nodiscard]] const SpirvInstruction& declaration(SpirvId id) const { return declarations_.at(id); }
  [[nodiscard]] bool is_global(SpirvId id) const { return declarations_.contains(id); }
  [[nodiscard]] SpirvId pointee(SpirvId pointer_type) const { return declaration(pointer_type).operands[2]; }

  /// Finds or adds a declaration. The operands leave out its id.
  SpirvId type(spv::Op opcode, const Operands& operands);
  SpirvId constant(spv::Op opcode, SpirvId type, Operands operands);
  /// A 32-bit float, or a vector of them, that has this value throughout.
  SpirvId float_constant(SpirvId type, float value);

  /// Adds a declaration whose operands have its id.
  void declare(SpirvInstruction instruction);
  /// Adds a name or a decoration.
  void annotate(SpirvInstruction instruction);
  /// Replaces any that the id has.
  void set_name(SpirvId id, const std::string& name);
  void set_decoration(SpirvId id, spv::Decoration decoration, std::uint32_t value);
  /// The first one: `{model, function, name..., interface...}`.
  Operands& entry_point();
  /// The variable that is this built-in, or 0.
  [[nodiscard]] SpirvId built_in(spv::BuiltIn which) const;

  /// Replaces each instruction of the functions by what `visit` emits.
  void rewrite(const std::function<void(SpirvInstruction&)>& visit);
  void emit(SpirvInstruction instruction) { code.push_back(std::move(instruction)); }
  /// Emits an instruction that has a result, and gives its id: a new one unless `id` is set.
  SpirvId compute(spv::Op opcode, SpirvId type, Operands arguments, SpirvId id = 0);

  std::vector<SpirvInstruction> head;  ///< Capabilities to decorations.
  std::vector<SpirvInstruction> globals;
  std::vector<SpirvInstruction> code;

 private:
  SpirvId find_or_declare(spv::Op opcode, Operands operands, std::size_t id_index);

  Spirv header_;
  SpirvId next_id_;
  std::map<SpirvId, SpirvInstruction> declarations_;
};

}  // namespace raygraph
