// SPIRV-Cross's output as a list of top-level declarations, which targets select, order and comment.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace raygraph {

struct Declaration {
  std::string name;  ///< Of a function or struct; otherwise empty.
  std::string text;  ///< Whole lines, with the blank ones that follow.
};

using Declarations = std::vector<Declaration>;
using Comments = std::map<std::string, std::string>;

/// Also renames each function's temporaries from `_1234` to `tmp1` and on, so that an edit of the graph changes only
/// the lines that it concerns.
Declarations split_declarations(std::string_view source);

/// Joins the declarations, each under the comment for its name.
std::string join_declarations(const Declarations& declarations, const Comments& comments);

}  // namespace raygraph
