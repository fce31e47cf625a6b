#include "compiler/spirv/editor.hpp"

#include <algorithm>
#include <bit>

#include "compiler/spirv/instructions.hpp"

namespace raygraph {
namespace {

constexpr std::size_t bound_word = 3;

bool is_type(spv::Op opcode) { return opcode >= spv::OpTypeVoid && opcode <= spv::OpTypePipe; }

bool is_decoration(spv::Op opcode) {
  return (opcode >= spv::OpDecorate && opcode <= spv::OpGroupMemberDecorate) || opcode == spv::OpDecorateId ||
         opcode == spv::OpDecorateString || opcode == spv::OpMemberDecorateString;
}

}  // namespace

Operands string_operands(const std::string& text) {
  Operands words(text.size() / sizeof(std::uint32_t) + 1);
  std::ranges::copy(text, reinterpret_cast<char*>(words.data()));
  return words;
}

std::string operand_string(const Operands& operands, std::size_t first) {
  return reinterpret_cast<const char*>(&operands[first]);
}

SpirvEditor::SpirvEditor(const Spirv& module)
    : header_(module.begin(), module.begin() + spirv_header_words), next_id_(module[bound_word]) {
  for_each_instruction(module, [this](spv::Op opcode, std::span<const std::uint32_t> words) {
    if (opcode == spv::OpLine || opcode == spv::OpNoLine) return;
    SpirvInstruction instruction{opcode, {words.begin() + 1, words.end()}};
    if (opcode == spv::OpFunction || !code.empty()) {
      emit(std::move(instruction));
    } else if (is_type(opcode) || opcode == spv::OpTypeForwardPointer || !globals.empty()) {
      declare(std::move(instruction));
    } else {
      head.push_back(std::move(instruction));
    }
  });
}

Spirv SpirvEditor::module() const {
  Spirv module = header_;
  module[bound_word] = next_id_;
  for (const auto* section : {&head, &globals, &code}) {
    for (const auto& [opcode, operands] : *section) {
      module.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
      module.insert(module.end(), operands.begin(), operands.end());
    }
  }
  return module;
}

void SpirvEditor::declare(SpirvInstruction instruction) {
  const std::size_t id_index = is_type(instruction.opcode) ? 0 : 1;
  if (instruction.opcode != spv::OpTypeForwardPointer && id_index < instruction.operands.size()) {
    declarations_.emplace(instruction.operands[id_index], instruction);
  }
  globals.push_back(std::move(instruction));
}

SpirvId SpirvEditor::find_or_declare(spv::Op opcode, Operands operands, std::size_t id_index) {
  for (const SpirvInstruction& global : globals) {
    if (global.opcode != opcode) continue;
    operands[id_index] = global.operands[id_index];
    if (global.operands == operands) return operands[id_index];
  }
  const SpirvId id = operands[id_index] = new_id();
  declare({opcode, std::move(operands)});
  return id;
}

SpirvId SpirvEditor::type(spv::Op opcode, const Operands& operands) {
  Operands all(operands.size() + 1);
  std::ranges::copy(operands, all.begin() + 1);
  return find_or_declare(opcode, std::move(all), 0);
}

SpirvId SpirvEditor::constant(spv::Op opcode, SpirvId type, Operands operands) {
  operands.insert(operands.begin(), {type, 0});
  return find_or_declare(opcode, std::move(operands), 1);
}

SpirvId SpirvEditor::float_constant(SpirvId type, float value) {
  const auto& [opcode, operands] = declaration(type);
  if (opcode == spv::OpTypeFloat) return constant(spv::OpConstant, type, {std::bit_cast<std::uint32_t>(value)});
  const SpirvId scalar = constant(spv::OpConstant, operands[1], {std::bit_cast<std::uint32_t>(value)});
  return constant(spv::OpConstantComposite, type, Operands(operands[2], scalar));
}

void SpirvEditor::annotate(SpirvInstruction instruction) {
  const auto follows_names = [](const SpirvInstruction& other) {
    return is_decoration(other.opcode) || other.opcode == spv::OpModuleProcessed;
  };
  const auto place = is_decoration(instruction.opcode) ? head.end() : std::ranges::find_if(head, follows_names);
  head.insert(place, std::move(instruction));
}

void SpirvEditor::set_name(SpirvId id, const std::string& name) {
  std::erase_if(head, [id](const auto& other) { return other.opcode == spv::OpName && other.operands[0] == id; });
  Operands operands = string_operands(name);
  operands.insert(operands.begin(), id);
  annotate({spv::OpName, std::move(operands)});
}

void SpirvEditor::set_decoration(SpirvId id, spv::Decoration decoration, std::uint32_t value) {
  std::erase_if(head, [&](const SpirvInstruction& other) {
    return other.opcode == spv::OpDecorate && other.operands[0] == id && other.operands[1] == decoration;
  });
  annotate({spv::OpDecorate, {id, decoration, value}});
}

Operands& SpirvEditor::entry_point() {
  return std::ranges::find(head, spv::OpEntryPoint, &SpirvInstruction::opcode)->operands;
}

SpirvId SpirvEditor::built_in(spv::BuiltIn which) const {
  for (const auto& [opcode, operands] : head) {
    if (opcode == spv::OpDecorate && operands[1] == spv::DecorationBuiltIn && operands[2] == which) return operands[0];
  }
  return 0;
}

void SpirvEditor::rewrite(const std::function<void(SpirvInstruction&)>& visit) {
  std::vector<SpirvInstruction> old;
  old.swap(code);
  for (SpirvInstruction& instruction : old) visit(instruction);
}

SpirvId SpirvEditor::compute(spv::Op opcode, SpirvId type, Operands arguments, SpirvId id) {
  if (id == 0) id = new_id();
  arguments.insert(arguments.begin(), {type, id});
  emit({opcode, std::move(arguments)});
  return id;
}

}  // namespace raygraph
