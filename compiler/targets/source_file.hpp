// What the source targets have in common: a header on how to bind the shader, then its commented declarations.
#pragma once

#include <string>
#include <string_view>

#include "compiler/targets/target.hpp"

namespace raygraph {

/// How a language states where a resource is bound: `{}` stands for the binding. Empty if it is bound by name.
struct BindingSyntax {
  std::string_view block;
  std::string_view texture;
  std::string_view image;
};

/// The first line of every source file.
std::string title_comment(const Manifest& manifest, std::string_view language);

std::string source_file(const StageCode& code, std::string_view source, std::string_view language,
                        const BindingSyntax& syntax);

}  // namespace raygraph
