#include "cli/viewer/draft.hpp"

namespace raygraph::cli {

Renderer load_draft(const Device& device, Bundle draft, Stage stage) {
  if (device.info().api != Api::vulkan) return device.load(draft, stage);
  const CompileResult compiled = draft_to_spirv(std::move(draft));
  if (!compiled.bundle) throw BundleError(to_text(compiled.problems.front()));
  return device.load(*compiled.bundle, stage);
}

}  // namespace raygraph::cli
