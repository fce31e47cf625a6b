// Shadertoy files with channels, a Common file, includes and macros.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "raygraph/compile.hpp"
#include "raygraph/sampler.hpp"

namespace raygraph {

struct Channel {
  std::string file;  ///< A PNG or JPEG. With none, a channel that is read is a binding for the host to fill.
  Sampler sampler;
};

/// The files named here, and includes, are read through `CompileOptions::graph.read_file`.
struct ShadertoyOptions {
  std::string common;  ///< The path of the Common file, if there is one.
  std::array<Channel, 4> channels;
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;  ///< `NAME=VALUE`, or `NAME` for 1.
};

CompileResult compile_shadertoy(std::string_view file, std::string_view text, const CompileOptions& options,
                                const ShadertoyOptions& toy);

}  // namespace raygraph
