#include "compiler/transpile/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "compiler/spirv/text.hpp"

namespace raygraph {
namespace {

/// Removes and gives a comment, a quoted path, a word or one other character.
std::string_view take_token(std::string_view& text) {
  const auto through = [&text](std::string_view end) { return std::min(text.find(end, 2), text.size()) + end.size(); };
  std::size_t length = std::ranges::find_if_not(text, is_identifier_character) - text.begin();
  if (text.starts_with("//")) length = through("\n") - 1;
  if (text.starts_with("/*")) length = through("*/");
  if (text.starts_with('"')) length = std::min(through("\""), through("\n") - 1);
  const std::string_view token = text.substr(0, std::max<std::size_t>(length, 1));
  text.remove_prefix(token.size());
  return token;
}

/// If `token` opens a directive, its words.
std::istringstream directive(std::string_view token, std::string_view rest) {
  return std::istringstream(std::string(rest.substr(0, token == "#" ? rest.find('\n') : 0)));
}

/// Those of WebGL 1 and OpenGL 2 that later versions have built in.
const std::set<std::string, std::less<>> built_in_extensions = {
    "GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod", "GL_EXT_frag_depth",
    "GL_EXT_draw_buffers",         "GL_ARB_draw_buffers",       "GL_OES_texture_3D"};

/// Built in since GLSL 1.30, so older shaders define their own.
const std::set<std::string_view> later_functions = {
    "round", "roundEven", "trunc", "sinh", "cosh",    "tanh",      "asinh",       "acosh",       "atanh",
    "isnan", "isinf",     "modf",  "fma",  "inverse", "transpose", "determinant", "outerProduct"};

bool is_type(std::string_view word) {
  return word == "float" || word == "int" || word == "bool" || word.starts_with("vec") || word.starts_with("mat");
}

bool is_dropped(std::istringstream words) {
  std::string name;
  std::string argument;
  words >> name >> argument;
  return name == "version" ||
         (name == "extension" && built_in_extensions.contains(argument.substr(0, argument.find(':'))));
}

}  // namespace

Dialect::Dialect(const ShaderSource& source, Stage stage) : stage_(stage) {
  if (stage == Stage::compute) {
    version_ = 430;
    is_es_ = false;
  }
  for (std::string_view rest = source.text; !rest.empty();) {
    const std::string_view token = take_token(rest);
    if (token != "#") continue;
    std::istringstream words = directive(token, rest);
    std::string word;
    if (!(words >> word) || word != "version") continue;
    words >> version_ >> word;
    is_es_ = version_ == 100 || word.starts_with("es");
    break;
  }
  if (!source.entry.empty() && source.entry != "main") renames_ = {{source.entry, "main"}, {"main", "rg_main"}};
  if (!is_opengl_only()) return;

  renames_.insert({{"__VERSION__", "rg_VERSION"},
                   {"GL_ES", "rg_GL_ES"},
                   {"GL_FRAGMENT_PRECISION_HIGH", "rg_GL_ES"},
                   {"gl_FragColor", "rg_FragColor"},
                   {"gl_FragData", "rg_FragData"},
                   {"gl_FragDepthEXT", "gl_FragDepth"},
                   {"attribute", "in"},
                   {"varying", stage == Stage::vertex ? "out" : "in"}});
  for (const std::string& extension : built_in_extensions) renames_[extension] = "rg_BUILT_IN";
  for (const std::string shape : {"1D", "2D", "3D", "Cube", "2DRect"}) {
    for (const std::string how : {"", "Proj", "Lod", "ProjLod", "Grad", "ProjGrad"}) {
      for (const char* vendor : {"", "EXT", "ARB"})
        renames_[fmt::format("texture{}{}{}", shape, how, vendor)] = "texture" + how;
    }
  }
  // Ordinary names then, and keywords or built-in functions now.
  for (const std::string name : {"sampler", "texture"}) renames_[name] = name + '_';
  if (version_ >= 400) return;
  for (const std::string name : {"sample", "patch", "buffer", "shared", "filter", "active", "common"}) {
    if (name != "shared" || version_ < 130) renames_[name] = name + '_';
  }
}

std::string Dialect::header() const {
  const std::string includes = "#extension GL_GOOGLE_include_directive : enable\n";
  if (!is_opengl_only()) return fmt::format("#version {}{}\n{}", version_, is_es_ ? " es" : "", includes);
  return fmt::format("#version 450\n{}#define rg_VERSION {}\n#define rg_BUILT_IN 1\n{}{}", includes, version_,
                     is_es_ ? "#define rg_GL_ES 1\n" : "",
                     stage_ == Stage::fragment ? "out vec4 rg_FragColor;\nout vec4 rg_FragData[];\n" : "");
}

std::string Dialect::modernised(std::string_view text) {
  std::string result;
  std::string_view previous;
  while (!text.empty()) {
    const std::string_view token = take_token(text);
    if (token == "#" && is_dropped(directive(token, text))) {
      text.remove_prefix(std::min({text.find('\n'), text.find("/*"), text.size()}));
      continue;
    }
    if (token == "#" && trimmed(text).starts_with("include")) {
      const std::string_view path = text.substr(0, text.find_first_of("\">\n"));
      result.append(token).append(path);
      text.remove_prefix(path.size());
      continue;
    }
    if (is_identifier_character(token[0]) && !mentions(token)) words_.emplace(token);
    if (version_ < 130 && later_functions.contains(token) && is_type(previous))
      renames_.emplace(token, std::string(token) + '_');
    if (!trimmed(token).empty()) previous = token;
    const auto found = renames_.find(token);
    const bool is_lookup = token == "texture" && trimmed(text).starts_with('(');
    result += found == renames_.end() || is_lookup ? token : found->second;
  }
  return result + '\n';
}

}  // namespace raygraph
