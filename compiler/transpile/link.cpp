// Bindings and locations, chosen once for all stages and targets.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "compiler/spirv/editor.hpp"
#include "compiler/spirv/text.hpp"
#include "compiler/transpile/reflect.hpp"
#include "compiler/transpile/unit.hpp"

namespace raygraph {
namespace {

/// The tables of Direct3D and Metal in which a resource takes a slot: a register's letter, or `B` and `T` for Metal's
/// buffers and textures.
std::string tables(const Resource& resource) {
  const std::string letter = resource.hlsl_register.substr(0, 1);
  if (resource.kind == "sampler") return "s";
  if (resource.kind == "sampled_texture") return "tsT";
  return letter + (resource.size ? "B" : "T");
}

int slots(const Resource& resource) { return std::max(1, static_cast<int>(resource.count.value_or(1))); }

int slot_limit(const Resource& resource) {
  static const std::map<char, int> limits{{'u', 8}, {'b', 14}, {'s', 16}, {'B', 31}, {'t', 128}, {'T', 128}};
  int limit = limits.at('t');
  for (const char table : tables(resource)) limit = std::min(limit, limits.at(table));
  return limit;
}

bool has_free_slot(const Resource& resource, const std::vector<Resource>& others) {
  return std::ranges::none_of(others, [&resource](const Resource& other) {
    return tables(other).find_first_of(tables(resource)) != std::string::npos &&
           resource.slot < other.slot + slots(other) && other.slot < resource.slot + slots(resource);
  });
}

bool has_free_binding(const Resource& resource, const std::vector<Resource>& others) {
  return resource.kind == "push_constants" || std::ranges::none_of(others, [&resource](const Resource& other) {
           return other.kind != "push_constants" && other.set == resource.set && other.binding == resource.binding;
         });
}

/// The slot is the binding where it can be.
void choose_slot(Resource& resource, const std::vector<Resource>& others) {
  resource.slot = resource.binding;
  if (resource.slot + slots(resource) <= slot_limit(resource) && has_free_slot(resource, others)) return;
  for (resource.slot = 0; !has_free_slot(resource, others);) ++resource.slot;
}

bool same_members(const Resource& first, const Resource& second) {
  const auto [a, b] = std::ranges::mismatch(first.members, second.members, [](const Member& x, const Member& y) {
    return x.offset == y.offset && x.type == y.type;
  });
  return first.kind == "push_constants" || (a == first.members.end() && b == second.members.end());
}

struct Claim {
  Resource resource;
  bool is_stated;
  bool is_register;
  std::vector<std::pair<Unit*, SpirvId>> variables;
};

void add_claim(std::vector<Claim>& claims, Unit& unit, SpirvId variable, const Resource& resource) {
  const bool is_stated = !unit.unbound.contains(resource.identifier) && resource.kind != "push_constants";
  const auto same = std::ranges::find_if(claims, [&](const Claim& claim) {
    const Resource& other = claim.resource;
    if (other.kind != resource.kind || claim.variables.back().first == &unit) return false;
    if (is_stated && claim.is_stated) {
      return other.set == resource.set && other.binding == resource.binding && other.type == resource.type &&
             (unit.language != SourceLanguage::hlsl || other.identifier == resource.identifier);
    }
    return resource.kind == "push_constants" ||
           (other.identifier == resource.identifier && same_members(other, resource));
  });
  if (same == claims.end()) {
    claims.push_back({resource, is_stated, is_stated && unit.language == SourceLanguage::hlsl, {{&unit, variable}}});
    return;
  }
  same->variables.emplace_back(&unit, variable);
  Resource& kept = same->resource;
  kept.size = std::max(kept.size, resource.size);
  for (const Member& member : resource.members) {
    if (std::ranges::count(kept.members, member.offset, &Member::offset) == 0) kept.members.push_back(member);
  }
}

/// Stated bindings stay. The rest go by kind and name, so that an edit of the code moves none.
std::vector<Resource> bind(std::vector<Claim> claims) {
  std::ranges::stable_sort(claims, {}, [](const Claim& claim) {
    const Resource& r = claim.resource;
    return std::tuple(!claim.is_stated, r.kind == "push_constants", r.set, r.identifier != loose_block,
                      r.kind != "uniform_block", claim.is_stated ? "" : r.identifier);
  });
  std::vector<Resource> bound;
  const auto place = [&bound](Claim& claim, int stated) {
    Resource& resource = claim.resource;
    choose_slot(resource, bound);
    int number = claim.is_register ? stated : resource.slot;
    const auto spelt = [&] { return resource.hlsl_register + std::to_string(number); };
    while (!claim.is_register && std::ranges::count(bound, spelt(), &Resource::hlsl_register) > 0) ++number;
    resource.hlsl_register = spelt();
    for (const auto& [unit, variable] : claim.variables) unit->resources[variable] = bound.size();
    bound.push_back(resource);
  };
  std::vector<Claim*> waiting;
  for (Claim& claim : claims) {
    if (claim.is_stated && has_free_binding(claim.resource, bound)) {
      place(claim, claim.resource.binding);
    } else {
      waiting.push_back(&claim);
    }
  }
  for (Claim* claim : waiting) {
    Resource& resource = claim->resource;
    const int stated = std::exchange(resource.binding, 0);
    while (!has_free_binding(resource, bound)) ++resource.binding;
    place(*claim, stated);
  }
  return bound;
}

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

void place_last(Resource& block, const std::vector<Resource>& others) {
  block.hlsl_register = "b";
  while (!has_free_binding(block, others)) ++block.binding;
  choose_slot(block, others);
  int number = block.slot;
  while (std::ranges::count(others, fmt::format("b{}", number), &Resource::hlsl_register) > 0) ++number;
  block.hlsl_register += std::to_string(number);
}

Reflection link_units(std::vector<Unit>& units) {
  Reflection reflection;
  std::vector<Claim> claims;
  std::vector<Port> previous;
  for (Unit& unit : units) {
    Reflector reflector(unit.module);
    SpirvEditor editor(unit.module);
    for (const auto& [variable, resource] : reflector.resources()) add_claim(claims, unit, variable, resource);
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
    for (std::uint32_t axis = 0; unit.stage == Stage::compute && axis < 3; ++axis) {
      reflection.work_group.push_back(reflector.get_execution_mode_argument(spv::ExecutionModeLocalSize, axis));
    }
  }
  reflection.resources = bind(std::move(claims));
  for (Unit& unit : units) {
    SpirvEditor editor(unit.module);
    for (const auto& [variable, index] : unit.resources) {
      const Resource& resource = reflection.resources[index];
      if (resource.kind == "push_constants") continue;
      editor.set_decoration(variable, spv::DecorationDescriptorSet, resource.set);
      editor.set_decoration(variable, spv::DecorationBinding, resource.binding);
    }
    // `mediump` would let a phone draw another picture.
    std::erase_if(editor.head, [](const SpirvInstruction& other) {
      return (other.opcode == spv::OpDecorate && other.operands[1] == spv::DecorationRelaxedPrecision) ||
             (other.opcode == spv::OpMemberDecorate && other.operands[2] == spv::DecorationRelaxedPrecision);
    });
    unit.module = editor.module();
  }
  return reflection;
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
