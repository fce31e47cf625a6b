#include "raygraph/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "compiler/spirv/front_end.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph {
namespace {

constexpr const char* sampler_name = "rg_draft_numbers";
constexpr const char* numbers_file = "draft/numbers.bin";
constexpr int texels_per_row = 256;

using Texel = std::array<float, 4>;

bool is_word_character(char c) { return is_identifier_character(c) || c == '.'; }

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// A number, or a vector of nothing but numbers.
struct Literal {
  Texel value{};
  std::size_t components = 1;
  bool is_integer = false;
};

std::optional<Literal> take_number(std::string_view& text) {
  const std::size_t digit = text.starts_with('-') ? 1 : 0;
  if (digit >= text.size() || std::isdigit(static_cast<unsigned char>(text[digit])) == 0) return std::nullopt;
  float value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const std::string_view number = text.substr(0, static_cast<std::size_t>(end - text.data()));
  if (error != std::errc() || (number.size() < text.size() && is_word_character(*end))) return std::nullopt;
  text.remove_prefix(number.size());
  return Literal{{value, value, value, value}, 1, number.find_first_of(".e") == std::string_view::npos};
}

/// Takes in one piece the spellings that vary with the value: `(-0.5)` for `0.5`, and `vec3(0.5)` for three numbers.
std::optional<Literal> take_literal(std::string_view& text) {
  if (skip(text, "(")) {
    const std::optional<Literal> number = text.starts_with('-') ? take_number(text) : std::nullopt;
    return skip(text, ")") ? number : std::nullopt;
  }
  if (!skip(text, "vec")) return take_number(text);
  if (text.size() < 2 || text[0] < '2' || text[0] > '4' || text[1] != '(') return std::nullopt;
  Literal vector{.components = static_cast<std::size_t>(text[0] - '0')};
  text.remove_prefix(2);
  for (std::size_t i = 0; i < vector.components && (i == 0 || skip(text, ", ")); ++i) {
    const std::optional<Literal> number = take_number(text);
    if (!number) return std::nullopt;
    std::fill(vector.value.begin() + static_cast<std::ptrdiff_t>(i), vector.value.end(), number->value[0]);
  }
  return skip(text, ")") ? std::optional(vector) : std::nullopt;
}

/// Zeros, ones and small counts belong to the algorithms, and a float cannot hold every large integer.
bool may_vary(const Literal& literal) {
  if (literal.is_integer) return literal.value[0] > 8 && literal.value[0] < 0x1p24F;
  return literal.value != Texel{0, 0, 0, 0} && literal.value != Texel{1, 1, 1, 1};
}

std::string fetch(const Literal& literal, std::size_t index) {
  return fmt::format("{}(texelFetch({}, ivec2({}, {}), 0).{})", literal.is_integer ? "int" : "", sampler_name,
                     index % texels_per_row, index / texels_per_row,
                     std::string_view("xyzw").substr(0, literal.components));
}

std::string lift_numbers(std::string_view statement, std::vector<Texel>& numbers) {
  std::string result;
  while (!statement.empty()) {
    // After a bracket may come an array's size, which must be constant.
    const bool starts_term =
        result.empty() || (!is_word_character(result.back()) && result.back() != '[' && result.back() != ']');
    std::string_view rest = statement;
    const std::optional<Literal> literal = starts_term ? take_literal(rest) : std::nullopt;
    const std::size_t length = literal ? statement.size() - rest.size() : 1;
    if (literal && may_vary(*literal)) {
      result += fetch(*literal, numbers.size());
      numbers.push_back(literal->value);
    } else {
      result += statement.substr(0, length);
    }
    statement.remove_prefix(length);
  }
  return result;
}

/// The target puts a function's braces on lines of their own, after a line that ends with its parameters.
std::string lift_all_numbers(std::string_view glsl, const std::string& block, std::vector<Texel>& numbers) {
  std::string result;
  bool is_in_function = false;
  for (const std::string_view line : split_lines(glsl)) {
    const std::string_view code = trimmed(line);
    if (code.empty() || code.starts_with("//")) continue;
    if (line.ends_with("uniform " + block)) result += fmt::format("uniform sampler2D {};\n", sampler_name);
    if (line == "{" || line == "}") is_in_function = line == "{" && result.ends_with(")\n");
    const bool is_statement = is_in_function && !code.starts_with("case ") && !code.starts_with("const ");
    result += is_statement ? lift_numbers(line, numbers) : std::string(line);
    result += '\n';
  }
  return result;
}

/// OpenGL binds by name, and Vulkan by number.
std::string with_bindings(std::string_view glsl, const Manifest& manifest) {
  std::map<std::string, int> bindings = {{manifest.block_name, manifest.block_binding}};
  for (const Texture& texture : manifest.textures) bindings[texture.identifier + ";"] = texture.binding;
  if (manifest.image) bindings[manifest.image->identifier + ";"] = manifest.image->binding;
  std::string result = "#version 450\n";
  for (const std::string_view line : split_lines(glsl)) {
    if (line.starts_with("#version")) continue;
    const auto binding = bindings.find(std::string(line.substr(line.rfind(' ') + 1)));
    if (binding != bindings.end() && line.find("uniform ") != std::string_view::npos) {
      result += fmt::format("layout(binding = {}) ", binding->second);
    }
    result.append(line) += '\n';
  }
  return result;
}

}  // namespace

Bundle draft_of(const Bundle& bundle) {
  Bundle draft = bundle;
  Manifest& manifest = draft.manifest;
  std::vector<Texel> numbers;
  for (const auto& [target, shaders] : manifest.targets) {
    for (const Shader& shader : shaders) {
      if (shader.stage == Stage::vertex) continue;
      std::string& code = draft.files.at(shader.file);
      code = target == "glsl" ? lift_all_numbers(code, manifest.block_name, numbers) : "";
    }
  }
  const std::size_t rows = numbers.size() / texels_per_row + 1;
  numbers.resize(rows * texels_per_row);
  draft.files[numbers_file].assign(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Texel));
  int last_binding = std::max(manifest.block_binding, manifest.image ? manifest.image->binding : 0);
  for (const Texture& texture : manifest.textures) last_binding = std::max(last_binding, texture.binding);
  manifest.textures.push_back(
      {sampler_name, "data", numbers_file, texels_per_row, static_cast<int>(rows), last_binding + 1});
  return draft;
}

CompileResult draft_to_spirv(Bundle draft) {
  auto& targets = draft.manifest.targets;
  if (!targets.contains("glsl") || !targets.contains("spirv"))
    return {.problems = {{.file = draft.manifest.name, .message = "the draft needs the glsl and spirv targets"}}};
  for (Shader& shader : targets.at("spirv")) {
    if (shader.stage == Stage::vertex) continue;
    const Shader& source = *std::ranges::find(targets.at("glsl"), shader.stage, &Shader::stage);
    SpirvResult compiled =
        glsl_to_spirv(source.file, with_bindings(draft.files.at(source.file), draft.manifest), shader.stage);
    if (!compiled.problems.empty()) return {.problems = std::move(compiled.problems)};
    draft.files[shader.file] = to_bytes(compiled.module);
    shader.origin = source.origin;
  }
  return {std::move(draft)};
}

}  // namespace raygraph
