// The modules that need SPIRV-Tools: a user's own, and those made of HLSL.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <spirv-tools/optimizer.hpp>

#include "compiler/spirv/editor.hpp"
#include "compiler/transpile/unit.hpp"

namespace raygraph {
namespace {

constexpr spv_target_env newest_environment = SPV_ENV_UNIVERSAL_1_6;

spvtools::MessageConsumer first_message(std::string& kept) {
  return [&kept](spv_message_level_t level, const char* /*source*/, const spv_position_t& /*at*/, const char* message) {
    if (kept.empty() && level <= SPV_MSG_ERROR) kept = message;
  };
}

void run(spvtools::Optimizer& optimizer, Unit& unit) {
  std::string message;
  optimizer.SetMessageConsumer(first_message(message));
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  options.set_preserve_bindings(true);
  if (!optimizer.Run(unit.module.data(), unit.module.size(), &unit.module, options)) throw Refusal(unit.file, message);
}

std::optional<Stage> stage_of(const SpirvInstruction& entry) {
  switch (entry.operands[0]) {
    case spv::ExecutionModelVertex: return Stage::vertex;
    case spv::ExecutionModelFragment: return Stage::fragment;
    case spv::ExecutionModelGLCompute: return Stage::compute;
    default: return {};
  }
}

void validate(const Unit& unit) {
  std::string message;
  spvtools::SpirvTools tools(newest_environment);
  tools.SetMessageConsumer(first_message(message));
  if (!tools.Validate(unit.module)) throw Refusal(unit.file, "not valid SPIR-V: " + message);
}

}  // namespace

void load_binary(Unit& unit, const ShaderSource& source) {
  unit.module.resize(source.text.size() / sizeof(std::uint32_t));
  if (!unit.module.empty())
    std::memcpy(unit.module.data(), source.text.data(), unit.module.size() * sizeof(std::uint32_t));
  if (unit.module.empty() || unit.module[0] != spv::MagicNumber) throw Refusal(unit.file, "not a SPIR-V module");
  validate(unit);

  SpirvEditor editor(unit.module);
  std::vector<std::string> names;
  std::vector<SpirvInstruction> matches;
  for (const SpirvInstruction& entry : editor.head) {
    if (entry.opcode != spv::OpEntryPoint) continue;
    const std::string& name = names.emplace_back(operand_string(entry.operands, 2));
    const bool has_stage = stage_of(entry) && (!source.stage || source.stage == stage_of(entry));
    if (has_stage && (source.entry.empty() || source.entry == name)) matches.push_back(entry);
  }
  if (matches.size() != 1) {
    throw Refusal(
        unit.file,
        fmt::format("--entry and --stage must pick one vertex, fragment or compute entry point; the module has: {}",
                    fmt::join(names, ", ")));
  }
  const Operands& chosen = matches.front().operands;
  unit.stage = stage_of(matches.front()).value_or(Stage::fragment);
  std::erase_if(editor.head, [&chosen](const SpirvInstruction& other) {
    if (other.opcode == spv::OpExecutionMode) return other.operands[0] != chosen[1];
    return other.opcode == spv::OpEntryPoint && other.operands != chosen;
  });
  Operands& entry = editor.entry_point();
  const Operands main = string_operands("main");
  const auto old_length = static_cast<std::ptrdiff_t>(string_operands(operand_string(entry, 2)).size());
  entry.insert(entry.erase(entry.begin() + 2, entry.begin() + 2 + old_length), main.begin(), main.end());
  unit.module = editor.module();
  if (names.size() == 1) return;
  spvtools::Optimizer optimizer(newest_environment);
  optimizer.RegisterPass(spvtools::CreateEliminateDeadFunctionsPass());
  optimizer.RegisterPass(spvtools::CreateDeadVariableEliminationPass());
  run(optimizer, unit);
}

void legalise_hlsl(Unit& unit) {
  SpirvEditor editor(unit.module);
  // glslang gives `fmod` and `%` the sign of the divisor, as in GLSL. In HLSL they have the dividend's.
  for (SpirvInstruction& instruction : editor.code) {
    if (instruction.opcode == spv::OpFMod) instruction.opcode = spv::OpFRem;
    if (instruction.opcode == spv::OpSMod) instruction.opcode = spv::OpSRem;
  }
  unit.module = editor.module();
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  optimizer.RegisterLegalizationPasses();
  run(optimizer, unit);
}

}  // namespace raygraph
