// Any GLSL, from version 100 on, as text that glslang turns into SPIR-V. Every line stays where it is.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "raygraph/transpile.hpp"

namespace raygraph {

class Dialect {
 public:
  Dialect(const ShaderSource& source, Stage stage);

  /// What goes before the shader, from `#version` on.
  [[nodiscard]] std::string header() const;

  /// The shader or an include, with no `#version`, and with today's words for the old ones.
  std::string modernised(std::string_view text);

  /// Whether the version is one that Vulkan's shaders do not use.
  [[nodiscard]] bool is_opengl_only() const { return version_ < (is_es_ ? 310 : 420); }
  [[nodiscard]] bool is_webgl() const { return is_es_ && is_opengl_only(); }

  /// Whether a text that was modernised has this word outside its comments.
  [[nodiscard]] bool mentions(std::string_view word) const { return words_.contains(word); }

 private:
  int version_ = 100;
  bool is_es_ = true;
  Stage stage_;
  std::map<std::string, std::string, std::less<>> renames_;
  std::set<std::string, std::less<>> words_;
};

}  // namespace raygraph
