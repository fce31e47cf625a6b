// Values and text, as Godot's shaders, scripts and resources spell them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/engines/godot/godot.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph::godot {
namespace {

std::string literal(Form form, float value) {
  if (form == Form::boolean) return value != 0 ? "true" : "false";
  if (form == Form::integer) return std::to_string(std::lround(std::clamp(value, -2e9F, 2e9F)));
  return float_literal(value);
}

std::string default_value(const Parameter& parameter, std::string_view constructor) {
  const Form form = form_of(parameter);
  std::vector<std::string> parts;
  parts.reserve(parameter.default_value.size());
  for (const float value : parameter.default_value) {
    parts.push_back(literal(form, form == Form::color && parts.size() < 3 ? to_srgb(value) : value));
  }
  return parts.size() == 1 ? parts.front() : fmt::format("{}({})", constructor, fmt::join(parts, ", "));
}

}  // namespace

Form form_of(const Parameter& parameter) {
  if (parameter.components > 1)
    return parameter.kind == "color" && parameter.components > 2 ? Form::color : Form::vector;
  if (parameter.kind == "boolean") return Form::boolean;
  return parameter.kind == "integer" ? Form::integer : Form::number;
}

std::string shader_default(const Parameter& parameter) {
  return default_value(parameter, glsl_float_type(parameter.components));
}

std::string script_default(const Parameter& parameter) {
  const bool is_color = form_of(parameter) == Form::color;
  return default_value(parameter, is_color ? "Color" : fmt::format("Vector{}", parameter.components));
}

std::string slider_range(const Parameter& parameter) {
  const Form form = form_of(parameter);
  if ((form != Form::number && form != Form::integer) || parameter.min.empty() || parameter.max.empty()) return "";
  std::string ends = literal(form, parameter.min.front()) + ", " + literal(form, parameter.max.front());
  const float span = parameter.max.front() - parameter.min.front();
  // The inspector rounds to its step, which is 0.001 unless it is told.
  if (form == Form::integer || span >= 1 || span <= 0) return ends;
  return ends + ", " + float_literal(static_cast<float>(std::pow(10, std::floor(std::log10(span)) - 3)));
}

std::string string_literal(std::string_view text) {
  std::string spelt = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = [&](std::size_t ahead) { return static_cast<unsigned char>(text[i + ahead]); };
    if (byte(0) == 0xe2 && i + 2 < text.size() && byte(1) >= 0x80 && byte(1) <= 0x81) {
      // GDScript refuses bare marks of text direction, which are among these.
      spelt += fmt::format("\\u{:04x}", 0x2000 | (byte(1) & 1) << 6 | (byte(2) & 0x3f));
      i += 2;
    } else if (byte(0) < ' ') {
      spelt += fmt::format("\\u{:04x}", byte(0) == 0 ? 0xfffd : byte(0));
    } else {
      if (text[i] == '"' || text[i] == '\\') spelt += '\\';
      spelt += text[i];
    }
  }
  return spelt + '"';
}

}  // namespace raygraph::godot
