#include "compiler/engines/library/host_header.hpp"

#include <fmt/format.h>

#include "compiler/emit/template.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph {
namespace {

constexpr std::string_view header_template = R"(${title}#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string_view>

namespace ${space} {

/// Copy it as it is into the buffer that holds the shader's ${space}_Block. Matrices go column by column, and colours
/// are linear.
struct alignas(16) Block {
${members}
  /// Keeps the digits that one float would lose after hours.
  constexpr void set_time(double seconds) {
    time = static_cast<float>(seconds);
    time_residual = static_cast<float>(seconds - static_cast<double>(time));
  }
};

${assertions}
inline constexpr float unlimited = std::numeric_limits<float>::infinity();

struct Parameter {
  std::string_view name, kind, label, group, description;  ///< UTF-8.
  std::size_t offset;                                      ///< In Block.
  std::size_t components;
  std::array<float, 4> default_value, min, max;
};

inline constexpr std::array<Parameter, ${parameter_count}> parameters = {{
${parameters}}};

/// A box in the object's space. Draw its back faces; draw the whole screen for a pass that is endless.
struct Cage {
  bool is_drawn;  ///< Whether the graph has this pass.
  bool is_endless;
  std::array<float, 3> min, max;
};

${cages}
/// Upload its first row as row 0, with no sRGB decoding. No mipmap is read.
struct Texture {
  std::string_view name, file;
  int width, height;  ///< Of the file.
  bool is_data;       ///< Little-endian RGBA floats with no header. Otherwise a PNG or JPEG file.
  bool is_filtered;   ///< Its sampler must be linear and repeat. Otherwise any will do.
  int columns, rows;  ///< For a 3D texture, whose slices are these tiles of the file, from the top left. Otherwise 0.
};

/// In the order in which the shader's functions take them.
inline constexpr std::array<Texture, ${texture_count}> textures = {{
${textures}}};

}  // namespace ${space}
)";

/// In ASCII, so that no compiler's idea of the file's encoding matters. A `?` could start a trigraph.
std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    literal += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  literal += '"';
  return text.find('\0') == std::string_view::npos ? literal : fmt::format("{{{}, {}}}", literal, text.size());
}

template <typename Floats>
std::string float_list(const Floats& numbers) {
  std::vector<std::string> literals;
  literals.reserve(numbers.size());
  for (const float number : numbers) literals.push_back(float_literal(number) + 'f');
  return fmt::format("{{{}}}", fmt::join(literals, ", "));
}

std::string limit_list(const std::vector<float>& limits, std::string_view otherwise) {
  return limits.empty() ? fmt::format("{{{0}, {0}, {0}, {0}}}", otherwise) : float_list(limits);
}

std::string parameter_row(const BlockMember& member) {
  const Parameter& parameter = member.knob->parameter;
  return fmt::format("    {{{}, {}, {}, {}, {}, {}, {},\n     {}, {}, {}}},\n", string_literal(parameter.name),
                     string_literal(parameter.kind), string_literal(parameter.label), string_literal(parameter.group),
                     string_literal(parameter.description), member.offset, member.floats,
                     float_list(member.default_value), limit_list(parameter.min, "-unlimited"),
                     limit_list(parameter.max, "unlimited"));
}

std::string cage_line(const Core& core, Core::Pass pass, std::string_view name) {
  const auto found = core.passes.find(pass);
  const bool is_drawn = found != core.passes.end();
  const Bounds box = is_drawn ? found->second.value_or(Bounds{}) : Bounds{};
  return fmt::format("inline constexpr Cage {}_cage = {{{}, {}, {}, {}}};\n", name, is_drawn,
                     is_drawn && !found->second, float_list(box.min), float_list(box.max));
}

std::string texture_row(const EngineGraph& graph, const EngineTexture& texture) {
  const Core::Image* image = texture.image;
  const std::vector<int> tiles = texture.is_3d() ? image->tiles : std::vector{0, 0};
  return fmt::format("    {{{}, {}, {}, {}, {}, {}, {}}},\n", string_literal(texture.uniform),
                     string_literal(texture_file(graph, texture)), texture.width, texture.height, image == nullptr,
                     image != nullptr && image->is_filtered, fmt::join(tiles, ", "));
}

}  // namespace

std::string texture_file(const EngineGraph& graph, const EngineTexture& texture) {
  return fmt::format("{}.{}.{}", graph.name, texture.uniform, texture.ending);
}

std::string host_header(const EngineGraph& graph, const std::vector<BlockMember>& members, const std::string& space) {
  using enum Core::Pass;
  Fill with = {{"title", comment_line(graph.name + " for C++17, generated by raygraph.")},
               {"space", space},
               {"parameter_count", std::to_string(graph.knobs.size())},
               {"parameters", ""},
               {"cages", cage_line(graph.core, solid, "solid") + cage_line(graph.core, media, "media") +
                             cage_line(graph.core, caustics, "caustics") + cage_line(graph.core, water, "water")},
               {"texture_count", std::to_string(graph.textures.size())},
               {"textures", ""}};
  for (const BlockMember& member : members) {
    const std::string type = member.floats == 1 ? "float" : fmt::format("std::array<float, {}>", member.floats);
    with["members"] += fmt::format("  {} {}{};\n", type, member.name, float_list(member.default_value));
    with["assertions"] += fmt::format("static_assert(offsetof(Block, {}) == {});\n", member.name, member.offset);
    if (member.knob != nullptr) with["parameters"] += parameter_row(member);
  }
  const int size = members.back().offset + 4 * members.back().floats;
  with["assertions"] += fmt::format("static_assert(sizeof(Block) == {});\n", size);
  for (const EngineTexture& texture : graph.textures) with["textures"] += texture_row(graph, texture);
  return fill(header_template, with);
}

}  // namespace raygraph
