// GLSL and HLSL to SPIR-V. shaderc can neither link stages nor gather loose uniforms, so this calls glslang itself.
#include <fmt/core.h>
#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <utility>

#include "compiler/spirv/front_end.hpp"
#include "compiler/spirv/includes.hpp"
#include "compiler/spirv/repairs.hpp"
#include "compiler/spirv/text.hpp"
#include "compiler/transpile/dialect.hpp"
#include "compiler/transpile/unit.hpp"
#include "raygraph/limits.hpp"

namespace raygraph {
namespace {

constexpr std::size_t deepest_include = 64;

EShLanguage glslang_stage(Stage stage) { return by_stage(stage, EShLangVertex, EShLangFragment, EShLangCompute); }

EShMessages rules(SourceLanguage language) {
  const int hlsl = language == SourceLanguage::hlsl ? EShMsgReadHlsl | EShMsgHlslLegalization : 0;
  return static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgCascadingErrors | hlsl);
}

/// One stage's files, which it serves to glslang.
class Parser : public glslang::TShader::Includer {
 public:
  Parser(Unit& parsed, const ShaderSource& source, const TranspileOptions& options, TranspileResult& result)
      : shader(glslang_stage(parsed.stage)),
        unit(parsed),
        source_(source),
        options_(options),
        result_(result),
        dialect_(source, unit.stage) {}

  bool parse() {
    const bool is_hlsl = unit.language == SourceLanguage::hlsl;
    // glslang 12 does not know these qualifiers of an image's texels.
    header_ = is_hlsl ? "#define unorm\n#define snorm\n" : dialect_.header();
    for (const auto& [name, value] : options_.defines) header_ += fmt::format("#define {} {}\n", name, value);
    strings_ = {header_.c_str(), prepared(source_.file, source_.text).c_str()};
    names_ = {"command line", source_.file.c_str()};
    shader.setStringsWithLengthsAndNames(strings_.data(), nullptr, names_.data(), 2);
    shader.setEnvInput(is_hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, shader.getStage(),
                       glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
    shader.setEntryPoint("main");
    if (is_hlsl) {
      shader.setSourceEntryPoint(entry().c_str());
      shader.setDxPositionW(true);
    } else {
      shader.setEnvInputVulkanRulesRelaxed();
      shader.setGlobalUniformBlockName(loose_block.c_str());
    }
    const bool is_direct3d9 = is_hlsl && (source_.text.find("tex2D(") != std::string::npos ||
                                          source_.text.find("texCUBE(") != std::string::npos);
    const EShMessages dialect = is_direct3d9 ? EShMsgHlslDX9Compatible : EShMsgDefault;
    const bool parsed = shader.parse(GetDefaultResources(), 100, false,
                                     static_cast<EShMessages>(rules(unit.language) | dialect), *this);
    report(shader.getInfoLog(), parsed);
    return parsed;
  }

  /// Reads lines such as `ERROR: file:12: message` and `file(12): error at column 3, message`.
  void report(std::string_view log, bool succeeded) {
    const std::size_t earlier = result_.problems.size();
    for (std::string_view line : split_lines(log)) {
      if (line.find("Entry point not found") != std::string_view::npos ||
          line.find("Missing entry point") != std::string_view::npos) {
        throw Refusal(unit.file, fmt::format("there is no entry point \"{}\"; name one with --entry", entry()));
      }
      const bool is_error = line.starts_with("ERROR: ");
      const bool loses_value = line.find("Ignoring initializer") != std::string_view::npos;
      if ((!is_error && !loses_value) || line.find("No code generated") != std::string_view::npos ||
          line.find("compilation terminated") != std::string_view::npos) {
        continue;
      }
      Problem problem = located(line.substr(line.find(' ') + 1));
      if (is_error) {
        result_.problems.push_back(std::move(problem));
      } else {
        result_.notes.push_back(
            fmt::format("{}:{}: note: a uniform's initial value is not kept, so the host must set it: {}", problem.file,
                        problem.line, problem.source_line));
      }
    }
    if (!succeeded && result_.problems.size() == earlier) throw Refusal(unit.file, std::string(trimmed(log)));
  }

  void finish(const glslang::TIntermediate& tree) {
    if (dialect_.mentions("pixel_center_integer")) throw Refusal(unit.file, "pixel_center_integer is not supported");
    note_declarations(tree);
    glslang::GlslangToSpv(tree, unit.module);
    if (unit.language == SourceLanguage::hlsl) return legalise_hlsl(unit);
    // WebGL promises it.
    if (dialect_.is_webgl()) unit.module = with_zeroed_variables(unit.module);
    unit.counts_rows_from_top = dialect_.mentions("origin_upper_left");
    unit.is_opengl_style = dialect_.is_opengl_only() || !unit.unbound.empty() || unit.counts_rows_from_top ||
                           dialect_.mentions("gl_VertexID") || dialect_.mentions("gl_InstanceID");
    if (dialect_.mentions("gl_VertexIndex") || dialect_.mentions("push_constant")) unit.is_opengl_style = false;
  }

  /// glslang would drop a failure from here and ask `includeSystem`, so that does the whole search.
  IncludeResult* includeLocal(const char* /*name*/, const char* includer, std::size_t /*depth*/) override {
    includer_ = includer;
    return nullptr;
  }

  IncludeResult* includeSystem(const char* name, const char* /*includer*/, std::size_t depth) override {
    const std::optional<std::string> includer = std::exchange(includer_, std::nullopt);
    // glslang carries on after an error, and a cycle with two includes in it would double at every level.
    if (has_cycle_) return nothing(name);
    has_cycle_ = depth > deepest_include;
    if (has_cycle_) return failure("includes nest without end");
    for (const std::string& file : include_paths(name, includer, options_.include_folders)) {
      if (IncludeResult* found = include(file)) return found;
    }
    return failure("cannot find the file");
  }

  void releaseInclude(IncludeResult* /*result*/) override {}

  glslang::TShader shader;
  Unit& unit;

 private:
  [[nodiscard]] std::string entry() const { return source_.entry.empty() ? "main" : source_.entry; }

  const std::string& prepared(const std::string& file, std::string_view text) {
    text = without_byte_order_mark(text);
    originals_[file] = text;
    std::string& kept = texts_.emplace_back(unit.language == SourceLanguage::glsl ? dialect_.modernised(text)
                                                                                  : std::string(text) + '\n');
    // glslang ignores this pragma.
    for (const std::string_view line : split_lines(text)) {
      if (trimmed(line).starts_with("#pragma once")) included_once_.insert(normal_path(file));
    }
    return kept;
  }

  IncludeResult* failure(std::string_view message) {
    return &includes_.emplace_back("", message.data(), message.size(), nullptr);
  }

  IncludeResult* nothing(const std::string& file) { return &includes_.emplace_back(file, "\n", 1, nullptr); }

  IncludeResult* include(const std::string& file) {
    if (included_once_.contains(file)) return nothing(file);
    const std::optional<std::string> bytes = options_.read_file ? options_.read_file(file) : std::nullopt;
    if (!bytes) return nullptr;
    if (bytes->size() > max_file_bytes) return failure(texts_.emplace_back(fmt::format("the file {}", file_too_large)));
    if (std::ranges::count(result_.files_read, file) == 0) result_.files_read.push_back(file);
    const std::string& text = prepared(file, *bytes);
    return &includes_.emplace_back(file, text.data(), text.size(), nullptr);
  }

  [[nodiscard]] Problem located(std::string_view line) const {
    Problems problems{{.file = unit.file}};
    Problem& problem = problems.front();
    for (const auto& [file, text] : originals_) {
      if (!line.starts_with(file + ':')) continue;
      problem.file = file;
      const char* const end = line.data() + line.size();
      line = {std::from_chars(line.data() + file.size() + 1, end, problem.line).ptr, end};
      quote_source(problems, text);
      break;
    }
    for (const std::string_view noise : {": ", "'' : "}) {
      if (line.starts_with(noise)) line.remove_prefix(noise.size());
    }
    problem.message = trimmed(line);
    return problem;
  }

  /// SPIR-V will not tell a missing binding from binding 0, and has no semantics.
  void note_declarations(const glslang::TIntermediate& tree) {
    for (TIntermNode* node :
         tree.getTreeRoot()->getAsAggregate()->getSequence().back()->getAsAggregate()->getSequence()) {
      const glslang::TIntermSymbol& symbol = *node->getAsSymbolNode();
      const glslang::TQualifier& qualifier = symbol.getQualifier();
      const bool is_block = symbol.getBasicType() == glslang::EbtBlock;
      const std::string name(symbol.getName());
      const std::string block(is_block ? symbol.getType().getTypeName() : "");
      unit.declared.push_back(name);
      if (unit.language == SourceLanguage::glsl && symbol.getType().isStruct() && symbol.getType().containsOpaque()) {
        throw Refusal(
            unit.file,
            fmt::format("the uniform \"{}\" is a struct with a sampler; make the sampler a uniform of its own", name));
      }
      const bool is_loose = unit.language == SourceLanguage::glsl && block == loose_block;
      if (qualifier.isUniformOrBuffer() && (!qualifier.hasBinding() || is_loose) && !qualifier.isPushConstant()) {
        unit.unbound.insert(is_block && (unit.language == SourceLanguage::glsl ||
                                         glslang::IsAnonymous(symbol.getName()) || name.empty())
                                ? block
                                : name);
      }
      if (qualifier.semanticName != nullptr) unit.semantics[name] = qualifier.semanticName;
    }
  }

  const ShaderSource& source_;
  const TranspileOptions& options_;
  TranspileResult& result_;
  Dialect dialect_;
  std::string header_;
  std::array<const char*, 2> strings_{};
  std::array<const char*, 2> names_{};
  std::map<std::string, std::string> originals_;
  std::optional<std::string> includer_;  ///< Of the include that is being sought, if it is in quotes.
  bool has_cycle_ = false;
  std::set<std::string> included_once_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> includes_;
};

void link(const std::vector<Parser*>& parsers) {
  glslang::TProgram program;
  for (Parser* parser : parsers) program.addShader(&parser->shader);
  const bool linked = program.link(rules(parsers.front()->unit.language));
  parsers.back()->report(program.getInfoLog(), linked);
  if (!linked) return;
  for (Parser* parser : parsers) parser->finish(*program.getIntermediate(parser->shader.getStage()));
}

}  // namespace

void compile_sources(std::vector<Unit>& units, const std::vector<ShaderSource>& sources,
                     const TranspileOptions& options, TranspileResult& result) {
  start_glslang();
  std::deque<Parser> parsers;
  // GLSL stages are linked together, which gives them one block of all their loose uniforms.
  std::vector<Parser*> glsl;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (units[i].language == SourceLanguage::spirv) continue;
    Parser& parser = parsers.emplace_back(units[i], sources[i], options, result);
    if (!parser.parse()) continue;
    if (units[i].language == SourceLanguage::glsl) {
      glsl.push_back(&parser);
    } else {
      link({&parser});
    }
  }
  if (result.problems.empty() && !glsl.empty()) link(glsl);
}

}  // namespace raygraph
