#include "compiler/spirv/front_end.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <charconv>
#include <shaderc/shaderc.hpp>

#include "compiler/spirv/text.hpp"
#include "raygraph/compile.hpp"

namespace raygraph {
namespace {

/// glslang drops its tables of built-ins with the last compiler, so one is kept. It is never destroyed, which spares
/// every process the time to free them.
const shaderc::Compiler& shared_compiler() {
  static const auto* const compiler = new shaderc::Compiler;
  return *compiler;
}

/// Reads glslang's lines, `ERROR: 0:12: message`, and shaderc's, `0:12: error: message`. Either may lack the place.
Problems read_log(std::string_view file, std::string_view log) {
  Problems problems;
  for (std::string_view line : split_lines(log)) {
    const auto skip = [&line](std::string_view prefix) {
      const bool found = line.starts_with(prefix);
      if (found) line.remove_prefix(prefix.size());
      return found;
    };
    Problem problem{.file = std::string(file)};
    bool is_error = skip("ERROR: ");
    if (skip("0:")) {
      line.remove_prefix(std::from_chars(line.data(), line.data() + line.size(), problem.line).ptr - line.data());
      skip(":");
      skip(" ");
    }
    is_error |= skip("error: ");
    skip("'' : ");
    problem.message = trimmed(line);
    const bool is_summary = problem.message == "compilation terminated" || problem.message.ends_with("code generated.");
    if (is_error && !is_summary) problems.push_back(std::move(problem));
  }
  if (problems.empty()) problems.push_back({.file = std::string(file), .message = std::string(trimmed(log))});
  return problems;
}

SpirvResult compile(std::string_view file, std::string_view text, Stage stage, shaderc::CompileOptions& options) {
  options.SetSuppressWarnings();
  const auto kind = by_stage(stage, shaderc_vertex_shader, shaderc_fragment_shader, shaderc_compute_shader);
  const auto result = shared_compiler().CompileGlslToSpv(text.data(), text.size(), kind, "0", options);
  if (result.GetCompilationStatus() == shaderc_compilation_status_success) return {{result.begin(), result.end()}, {}};
  Problems problems = read_log(file, result.GetErrorMessage());
  quote_source(problems, text);
  return {{}, std::move(problems)};
}

}  // namespace

std::string glsl_preamble(Stage stage) {
  // glslang's start-up grows with the version: 4.50 takes over twice as long as 3.30.
  const std::string version = stage == Stage::compute ? "#version 420\n"
                                                        "#extension GL_ARB_compute_shader : require\n"
                                                      : "#version 330\n"
                                                        "#extension GL_ARB_shading_language_420pack : require\n"
                                                        "#extension GL_ARB_shading_language_packing : require\n"
                                                        "#extension GL_ARB_separate_shader_objects : require\n";
  return version + "#extension GL_EXT_control_flow_attributes : require\n";
}

void start_glslang() { shared_compiler(); }

std::future<void> warm_up_front_end(Stage stage) {
  return std::async([stage] { glsl_to_spirv("", glsl_preamble(stage) + "void main() {}\n", stage); });
}

SpirvResult glsl_to_spirv(std::string_view file, std::string_view text, Stage stage) {
  shaderc::CompileOptions options;
  return compile(file, text, stage, options);
}

SpirvResult hlsl_to_spirv(std::string_view file, std::string_view text, Stage stage) {
  shaderc::CompileOptions options;
  options.SetSourceLanguage(shaderc_source_language_hlsl);
  options.SetHlslOffsets(true);
  // glslang 12 does not know this qualifier of an image's texels.
  options.AddMacroDefinition("unorm", "");
  return compile(file, text, stage, options);
}

void quote_source(Problems& problems, std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(text);
  for (Problem& problem : problems) {
    const auto index = static_cast<std::size_t>(problem.line) - 1;
    problem.source_line = index < lines.size() ? quoted_line(lines[index]) : "";
  }
}

Spirv full_screen_triangle() {
  return {
#include "full_screen.vert.inc"
  };
}

Problems validate_glsl(std::string_view file, std::string_view text, Stage stage) {
  // shaderc would apply the rules of SPIR-V, which has no ESSL 3.00; it is needed only to have glslang initialised.
  start_glslang();
  glslang::TShader shader(by_stage(stage, EShLangVertex, EShLangFragment, EShLangCompute));
  const char* const start = text.data();
  const auto length = static_cast<int>(text.size());
  shader.setStringsWithLengths(&start, &length, 1);
  constexpr int default_version = 100;
  if (shader.parse(GetDefaultResources(), default_version, false, EShMsgSuppressWarnings)) return {};
  Problems problems = read_log(file, shader.getInfoLog());
  quote_source(problems, text);
  return problems;
}

}  // namespace raygraph
