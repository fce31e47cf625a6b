#pragma once

#include <map>
#include <string>
#include <string_view>

namespace raygraph {

using Fill = std::map<std::string, std::string, std::less<>>;

/// Replaces each `${name}`. A line that starts with `?name` or `!name` is kept only if that text is, or is not, set.
std::string fill(std::string_view text, const Fill& with);

/// For a name that is only tested.
inline std::string flag(bool is_set) { return is_set ? "set" : ""; }

}  // namespace raygraph
