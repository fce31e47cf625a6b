// The part of a core that some exports need, as text for an engine to include.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/engines/engine.hpp"
#include "compiler/spirv/back_end.hpp"
#include "compiler/spirv/text.hpp"
#include "compiler/targets/declarations.hpp"

namespace raygraph {
namespace {

constexpr std::string_view own_prefix = "rg_";

/// Names the declarations of constants, which have no braces of their own.
void name_constant(Declaration& declaration) {
  const std::size_t first = declaration.text.find("rg_constant_");
  if (!declaration.name.empty() || first == std::string::npos) return;
  declaration.name = declaration.text.substr(first, declaration.text.find_first_of(" [", first) - first);
}

std::string translated(const Spirv& module, Language language) {
  switch (language) {
    case Language::glsl: return to_glsl(module);
    case Language::essl: return to_essl(module);
    case Language::hlsl: return to_hlsl(module);
    default: return to_msl(module, "unused");
  }
}

}  // namespace

std::string EngineGraph::code(Language language, const std::vector<std::string>& exports, const Hooks& hooks,
                              std::string_view prefix) const {
  Declarations declarations = split_declarations(translated(module, language));
  for (Declaration& declaration : declarations) {
    name_constant(declaration);
    const auto hook = hooks.find(declaration.name);
    if (hook == hooks.end()) continue;
    declaration.text.resize(declaration.text.find("\n{\n") + 3);
    for (const std::string_view line : split_lines(trimmed(hook->second)))
      declaration.text += fmt::format("    {}\n", line);
    declaration.text += "}\n\n";
  }

  // Everything is declared before its use, so one pass backwards finds all that is needed.
  std::set<std::string, std::less<>> needed(exports.begin(), exports.end());
  std::set<std::string, std::less<>> helpers;
  for (std::size_t i = declarations.size(); i-- > 0;) {
    const Declaration& declaration = declarations[i];
    if (declaration.name.empty() || !needed.contains(declaration.name)) continue;
    if (!declaration.name.starts_with(own_prefix)) helpers.insert(declaration.name);
    for (std::string_view rest = declaration.text; !rest.empty();) needed.emplace(take_word(rest));
  }
  std::erase_if(declarations,
                [&](const Declaration& each) { return each.name.empty() || !needed.contains(each.name); });

  std::string text;
  if (needed.contains("SPIRV_CROSS_LOOP")) text = "#ifndef SPIRV_CROSS_LOOP\n#define SPIRV_CROSS_LOOP\n#endif\n\n";
  const std::string joined = join_declarations(declarations, core.comments);
  for (std::string_view rest = joined; !rest.empty();) {
    const std::string_view token = take_word(rest);
    const bool is_own = token.starts_with(own_prefix);
    if (is_own || helpers.contains(token)) text += prefix;
    text += token.substr(is_own ? own_prefix.size() : 0);
  }
  return text;
}

}  // namespace raygraph
