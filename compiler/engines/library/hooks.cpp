#include "compiler/engines/library/hooks.hpp"

#include <fmt/format.h>

#include <array>

#include "compiler/emit/template.hpp"
#include "compiler/targets/declarations.hpp"

namespace raygraph {
namespace {

constexpr std::array hook_names = {"scene_depth", "scene_color", "light_count", "light", "shadow", "sky", "distance"};
constexpr std::array scene_exports = {"distance",    "solid",          "solid_shadow", "media_pixel",
                                      "caustics_at", "caustics_pixel", "water_pixel"};

constexpr std::string_view default_sun = R"(
rg_Light sun;
sun.color = ${vec3}(1.0, 1.0, 1.0);
sun.is_local = false;
sun.position = ${vec3}(0.0, 0.0, 0.0);
sun.direction = ${vec3}(-0.36, -0.8, -0.48);
sun.range = 0.0;
sun.decay = 2.0;
sun.outer = -3.0;
sun.inner = -2.0;
sun.casts_shadow = false;
return sun;)";

/// With no light at all, an effect would be black until its host had written two hooks.
Hooks daylight(Language language) {
  const Fill with = {{"vec3", language == Language::glsl || language == Language::essl ? "vec3" : "float3"}};
  return {{"rg_host_light_count", "return 1;"},
          {"rg_host_light", fill(default_sun, with)},
          {"rg_host_sky", fill("return ${vec3}(0.2, 0.25, 0.3);", with)}};
}

/// Puts `first` before the arguments or parameters wherever a function is named. False if it never is.
bool prepend_argument(std::string& text, const std::string& function, const std::string& first) {
  const std::string opening = function + '(';
  std::size_t at = text.find(opening);
  const bool is_named = at != std::string::npos;
  for (; at != std::string::npos; at = text.find(opening, at)) {
    at += opening.size();
    text.insert(at, text[at] == ')' ? first : first + ", ");
  }
  return is_named;
}

/// Functions are declared before their callers, so one pass reaches them all.
void pass_host(Declarations& declarations, const std::set<std::string>& always, const std::string& prefix) {
  std::vector<std::string> takers;
  for (Declaration& declaration : declarations) {
    bool takes_host = always.contains(declaration.name);
    for (const std::string& taker : takers) takes_host |= prepend_argument(declaration.text, taker, prefix + "host");
    if (!takes_host) continue;
    prepend_argument(declaration.text, declaration.name, fmt::format("thread const {0}Host& {0}host", prefix));
    takers.push_back(declaration.name);
  }
}

void open_hook(Declaration& hook, const std::string& macro) {
  const std::string signature = hook.text.substr(0, hook.text.find("\n{\n"));
  hook.text.resize(hook.text.rfind('}') + 1);
  hook.text = fmt::format("#ifdef {}\n{};\n#else\n{}\n#endif\n\n", macro, signature, hook.text);
}

}  // namespace

std::string core_with_open_hooks(const EngineGraph& graph, Language language, const std::string& prefix) {
  std::vector<std::string> exports = {"rg_buffer_depth", "rg_screen_point"};
  std::set<std::string> host_takers;
  const auto add = [&](const std::string& name) {
    exports.push_back("rg_" + name);
    host_takers.insert(prefix + name);
  };
  std::map<std::string, std::string> macros;
  for (const std::string name : hook_names) {
    add("host_" + name);
    macros[fmt::format("{}host_{}", prefix, name)] = fmt::format("{}has_{}", prefix, name);
  }
  for (const char* name : scene_exports) add(name);

  Declarations declarations = split_declarations(graph.code(language, exports, daylight(language), prefix));
  if (language == Language::msl) pass_host(declarations, host_takers, prefix);
  for (Declaration& declaration : declarations) {
    if (const auto macro = macros.find(declaration.name); macro != macros.end()) open_hook(declaration, macro->second);
  }
  return join_declarations(declarations, {});
}

}  // namespace raygraph
