// Each input's and output's location and name, chosen once for all stages and targets.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "compiler/spirv/editor.hpp"
#include "compiler/spirv/text.hpp"
#include "compiler/transpile/reflect.hpp"
#include "compiler/transpile/unit.hpp"

namespace raygraph {
namespace {

struct Port {
  SpirvId variable;
  Varying varying;
  int width;
  std::string semantic;
  bool is_used;
};

std::vector<Port> ports(Reflector& reflector, const Unit& unit, bool outputs) {
  const auto all = reflector.get_shader_resources();
  const auto used = reflector.get_active_interface_variables();
  std::vector<Port> found;
  for (const auto& variable : outputs ? all.stage_outputs : all.stage_inputs) {
    std::string semantic = unit.semantics.contains(variable.name) ? unit.semantics.at(variable.name) : "";
    if (!semantic.empty() && std::isdigit(static_cast<unsigned char>(semantic.back())) == 0) semantic += '0';
    Port& port = found.emplace_back(Port{variable.id, reflector.varying(variable, unit.stage),
                                         reflector.locations(reflector.get_type(variable.type_id)), semantic,
                                         used.contains(variable.id)});
    // HLSL's are paths, such as `@entryPointOutput.uv`.
    std::string& name = port.varying.identifier;
    if (name.starts_with("@entryPointOutput")) name = "out" + name.substr(std::string_view("@entryPointOutput").size());
    // OpenGL matches varyings by name, and HLSL's stages agree only on semantics.
    if (!semantic.empty() && outputs == (unit.stage == Stage::vertex)) name = "v_" + semantic;
    std::ranges::replace_if(name, std::not_fn(is_identifier_character), '_');
  }
  if (outputs != (unit.stage == Stage::vertex)) {
    // Attributes and colours go in the order declared, as drivers number them.
    std::ranges::stable_sort(
        found, {}, [&unit](const Port& port) { return std::ranges::find(unit.declared, port.varying.identifier); });
    return found;
  }
  // By name, so that stages that declare the same varyings agree also if they are transpiled apart.
  std::ranges::stable_sort(found, {}, [](const Port& port) { return port.varying.identifier; });
  return found;
}

void locate(std::vector<Port>& ports) {
  for (Port& port : ports) {
    if (port.varying.location >= 0) continue;
    int location = 0;
    const auto overlaps = [&](const Port& other) {
      const int start = other.varying.location;
      return start >= 0 && location < start + other.width && start < location + port.width;
    };
    while (std::ranges::any_of(ports, overlaps)) ++location;
    port.varying.location = location;
  }
}

/// Gives each input the location and name of its output, and drops unused ones that have none.
void match(std::vector<Port>& inputs, const std::vector<Port>& outputs, const std::string& file) {
  std::vector<Port> matched;
  for (Port& input : inputs) {
    Varying& wanted = input.varying;
    const auto output = std::ranges::find_if(outputs, [&](const Port& port) {
      if (!input.semantic.empty() && !port.semantic.empty()) return input.semantic == port.semantic;
      return wanted.location < 0 ? wanted.identifier == port.varying.identifier
                                 : wanted.location == port.varying.location;
    });
    if (output == outputs.end() && !input.is_used) continue;
    if (output == outputs.end())
      throw Refusal(file, fmt::format("the vertex stage has no output for the input \"{}\"", wanted.identifier));
    if (output->varying.type != wanted.type || output->varying.count != wanted.count) {
      throw Refusal(file,
                    fmt::format("the input \"{}\" ({}) differs in type from the vertex stage's \"{}\" ({})",
                                wanted.identifier, wanted.type, output->varying.identifier, output->varying.type));
    }
    wanted.location = output->varying.location;
    wanted.identifier = output->varying.identifier;
    matched.push_back(input);
  }
  inputs = std::move(matched);
}

void remove_variable(SpirvEditor& editor, SpirvId variable) {
  Operands& entry = editor.entry_point();
  entry.erase(std::remove(entry.begin() + 4, entry.end(), variable), entry.end());
  std::erase_if(editor.head, [variable](const SpirvInstruction& other) {
    return (other.opcode == spv::OpName || other.opcode == spv::OpDecorate) && other.operands[0] == variable;
  });
  std::erase_if(editor.globals, [variable](const SpirvInstruction& other) {
    return other.opcode == spv::OpVariable && other.operands[1] == variable;
  });
}

void apply(SpirvEditor& editor, const std::vector<Port>& before, std::vector<Port> after,
           std::vector<Varying>& listed) {
  for (const Port& port : before) {
    if (std::ranges::count(after, port.variable, &Port::variable) == 0) remove_variable(editor, port.variable);
  }
  std::ranges::stable_sort(after, {}, [](const Port& port) { return port.varying.location; });
  for (const Port& port : after) {
    editor.set_decoration(port.variable, spv::DecorationLocation, port.varying.location);
    const SpirvId type = editor.pointee(editor.declaration(port.variable).operands[0]);
    const bool is_block = std::ranges::any_of(editor.head, [type](const SpirvInstruction& other) {
      return other.opcode == spv::OpDecorate && other.operands == Operands{type, spv::DecorationBlock};
    });
    editor.set_name(port.variable,
                    is_block ? fmt::format("rg_varyings{}", port.varying.location) : port.varying.identifier);
    if (is_block) editor.set_name(type, port.varying.identifier);
    listed.push_back(port.varying);
  }
}

/// Whether a function refers to the variable. SPIRV-Cross counts every output as used.
bool is_written(const SpirvEditor& editor, SpirvId variable) {
  return std::ranges::any_of(editor.code, [variable](const SpirvInstruction& instruction) {
    const auto& [opcode, operands] = instruction;
    if (opcode == spv::OpStore) return operands[0] == variable;
    return (opcode == spv::OpAccessChain || opcode == spv::OpLoad) && operands[2] == variable;
  });
}

SpirvId copy_type(SpirvEditor& to, const SpirvEditor& from, SpirvId type) {
  const auto& [opcode, words] = from.declaration(type);
  Operands operands(words.begin() + 1, words.end());
  if (opcode == spv::OpTypeVector || opcode == spv::OpTypeMatrix || opcode == spv::OpTypeArray) {
    operands[0] = copy_type(to, from, operands[0]);
  }
  if (opcode == spv::OpTypeArray) {
    operands[1] =
        to.constant(spv::OpConstant, to.type(spv::OpTypeInt, {32, 0}), {from.declaration(operands[1]).operands[2]});
  }
  if (opcode == spv::OpTypeStruct) {
    for (SpirvId& member : operands) member = copy_type(to, from, member);
  }
  return to.type(opcode, operands);
}

}  // namespace

void link_varyings(std::vector<Unit>& units, Reflection& reflection) {
  std::vector<Port> previous;
  for (Unit& unit : units) {
    Reflector reflector(unit.module);
    SpirvEditor editor(unit.module);
    const std::vector<Port> declared_inputs = ports(reflector, unit, false);
    const std::vector<Port> declared_outputs = ports(reflector, unit, true);
    std::vector<Port> inputs = declared_inputs;
    if (&unit != &units.front()) match(inputs, previous, unit.file);
    previous = declared_outputs;
    std::erase_if(previous, [&editor](const Port& port) {
      return port.varying.identifier.starts_with("rg_Frag") && !is_written(editor, port.variable);
    });
    locate(inputs);
    locate(previous);
    apply(editor, declared_inputs, inputs, reflection.inputs);
    apply(editor, declared_outputs, previous, reflection.outputs);
    unit.module = editor.module();
  }
}

Spirv with_all_varyings(const Spirv& fragment, const Spirv& vertex) {
  SpirvEditor editor(fragment);
  const SpirvEditor from(vertex);
  const spirv_cross::Compiler reader(fragment);
  const spirv_cross::Compiler writer(vertex);
  std::set<std::uint32_t> read;
  for (const auto& input : reader.get_shader_resources().stage_inputs) {
    read.insert(reader.get_decoration(input.id, spv::DecorationLocation));
  }
  for (const auto& output : writer.get_shader_resources().stage_outputs) {
    const std::uint32_t location = writer.get_decoration(output.id, spv::DecorationLocation);
    if (read.contains(location)) continue;
    const SpirvId type = copy_type(editor, from, from.pointee(from.declaration(output.id).operands[0]));
    const SpirvId input = editor.new_id();
    editor.declare({spv::OpVariable,
                    {editor.type(spv::OpTypePointer, {spv::StorageClassInput, type}), input, spv::StorageClassInput}});
    editor.set_name(input, fmt::format("rg_unread{}", location));
    editor.set_decoration(input, spv::DecorationLocation, location);
    if (writer.has_decoration(output.id, spv::DecorationFlat))
      editor.annotate({spv::OpDecorate, {input, spv::DecorationFlat}});
    editor.entry_point().push_back(input);
  }
  return editor.module();
}

}  // namespace raygraph
