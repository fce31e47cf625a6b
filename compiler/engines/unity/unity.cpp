// The targets `unity-urp` and `unity-builtin`.
#include "compiler/engines/unity/unity.hpp"

#include <fmt/format.h>

namespace raygraph {
namespace unity {
namespace {

EngineFiles write(const Job& job) {
  const Core& core = job.graph.core;
  EngineFiles files;
  for (const auto& [pass, cage] : job.graph.drawn_passes()) add_pass_assets(files, job, pass);
  add_shared_assets(files, job);
  if (core.passes.contains(Core::Pass::solid) && core.is_animated) {
    files.notes.emplace_back("motion vectors of any animation within the shape");
  }
  return files;
}

}  // namespace

std::string Job::file(std::string_view part, std::string_view ending) const {
  return fmt::format("{}{}{}.{}.{}", graph.name, part.empty() ? "" : ".", part, pipeline.name, ending);
}

std::string pass_part(Core::Pass pass) { return pass == Core::Pass::solid ? "" : pass_name(pass); }

}  // namespace unity

const Engine unity_urp_engine{"unity-urp", Axes::unity, [](const EngineGraph& graph) {
                                return unity::write({graph, unity::urp});
                              }};
const Engine unity_builtin_engine{"unity-builtin", Axes::unity, [](const EngineGraph& graph) {
                                    return unity::write({graph, unity::builtin});
                                  }};

}  // namespace raygraph
