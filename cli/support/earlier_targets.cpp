#include "cli/support/earlier_targets.hpp"

#include <algorithm>
#include <stdexcept>

#include "cli/support/files.hpp"

namespace raygraph::cli {

std::map<std::string, std::vector<Shader>> keep_current_targets(Bundle& bundle, const std::filesystem::path& folder,
                                                                const Remake& remake) {
  Manifest earlier;
  try {
    earlier =
        manifest_from_json(read_named_file((folder / manifest_file_name(bundle.manifest.name)).string()).value_or(""));
  } catch (const std::runtime_error&) {
    return {};  // A missing or damaged manifest is simply replaced.
  }
  std::vector<std::string> kept;
  for (const auto& [target, shaders] : earlier.targets) {
    if (bundle.manifest.targets.contains(target)) continue;
    kept.push_back(target);
    std::optional<Bundle> larger = remake(kept);
    const auto is_current = [&](const Shader& shader) {
      const std::string& bytes = larger->files.at(shader.file);
      return read_file(folder / shader.file, bytes.size() + 1) == bytes;
    };
    if (larger && larger->manifest.targets.contains(target) &&
        std::ranges::all_of(larger->manifest.targets.at(target), is_current)) {
      bundle = std::move(*larger);
    } else {
      kept.pop_back();
    }
  }
  return std::move(earlier.targets);
}

}  // namespace raygraph::cli
