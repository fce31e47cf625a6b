#pragma once

#include <functional>

#include "compiler/engines/engine.hpp"
#include "raygraph/compile.hpp"

namespace raygraph {

/// One target that wraps an engine's core.
struct EngineJob {
  std::string target;
  std::function<EngineFiles(const EngineGraph&)> write;
  bool needs_cage = true;
};

/// Runs jobs on a core that was built for their axes. The bundle has no manifest file yet.
CompileResult compile_engines(std::string_view file, const std::string& name, const Core& core,
                              const GraphOptions& options, const std::vector<EngineJob>& jobs);

}  // namespace raygraph
