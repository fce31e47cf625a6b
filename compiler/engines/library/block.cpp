#include "compiler/engines/library/block.hpp"

#include <fmt/format.h>

#include "compiler/emit/template.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph {
namespace {

constexpr std::string_view block_template = R"(
// The bytes of the C++ header's Block. Put one in a uniform or constant buffer.
struct ${prefix}Block
{
${members}};

${linkage}${prefix}Inputs ${prefix}inputs(${prefix}Block block)
{
    ${prefix}Inputs inputs;
${assignments}    return inputs;
}
)";

bool is_glsl(Language language) { return language == Language::glsl || language == Language::essl; }

std::string vector_type(int floats, Language language) {
  if (is_glsl(language) || floats == 1) return glsl_float_type(floats);
  return fmt::format("{}float{}", language == Language::msl && floats == 3 ? "packed_" : "", floats);
}

}  // namespace

std::vector<BlockMember> block_members(const EngineGraph& graph) {
  std::vector<BlockMember> members;
  int offset = 0;
  const auto pad_to = [&](int alignment) {
    for (; offset % alignment != 0; offset += 4) {
      members.push_back({.name = fmt::format("padding{}", offset), .offset = offset, .default_value = {0}});
    }
  };
  const auto add = [&](const std::string& name, const std::vector<float>& value, const Knob* knob = nullptr) {
    const int floats = static_cast<int>(value.size());
    pad_to(floats > 2 ? 16 : 4 * floats);
    members.push_back({name, floats, offset, knob != nullptr ? knob->parameter.identifier : name, value, knob});
    offset += 4 * floats;
  };
  const std::vector<float> identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  add("object_to_world", identity);
  add("world_to_object", identity);
  add("time", {0});
  add("time_residual", {0});
  // It is always there, so that a host's code outlives the graph's effects.
  add("frame_number", {0});
  if (!graph.core.has_effects) members.back().input.clear();
  for (const Knob& knob : graph.knobs) add(knob.uniform, knob.parameter.default_value, &knob);
  pad_to(16);
  return members;
}

std::string block_code(const std::vector<BlockMember>& members, Language language, const std::string& prefix) {
  std::string declarations;
  std::string assignments;
  for (const BlockMember& member : members) {
    // Columns, unlike a matrix, mean the same under every packing option.
    const bool is_matrix = member.floats == 16;
    declarations += fmt::format("    {} {}{};\n", vector_type(is_matrix ? 4 : member.floats, language), member.name,
                                is_matrix ? "[4]" : "");
    if (member.input.empty()) continue;
    std::string value = "block." + member.name;
    if (is_matrix) {
      value = fmt::format("{0}({1}[0], {1}[1], {1}[2], {1}[3])", is_glsl(language) ? "mat4" : "float4x4", value);
    } else if (language == Language::msl && member.floats == 3) {
      value = fmt::format("float3({})", value);
    }
    assignments += fmt::format("    inputs.{} = {};\n", member.input, value);
  }
  return fill(block_template, {{"prefix", prefix},
                               {"members", declarations},
                               {"assignments", assignments},
                               {"linkage", language == Language::msl ? "static inline " : ""}});
}

}  // namespace raygraph
