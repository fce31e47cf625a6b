// The FILE of a command that draws.
#pragma once

#include <string>

#include "raygraph/shadertoy.hpp"

namespace raygraph {

struct Subject {
  enum class Kind { graph, shadertoy, compiled };

  Kind kind = Kind::graph;
  std::string file;
  std::string text;  ///< Of a graph or a Shadertoy file.
  Bundle bundle;     ///< What `compile` wrote.
  ShadertoyOptions toy;
};

/// By the file's ending.
Subject::Kind subject_kind(const std::string& file);

/// A compiled subject is given back as it is, whatever the options.
CompileResult compile(const Subject& subject, const CompileOptions& options);

}  // namespace raygraph
