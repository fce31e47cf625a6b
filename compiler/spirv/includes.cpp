#include "compiler/spirv/includes.hpp"

#include <filesystem>

namespace raygraph {

namespace fs = std::filesystem;

std::vector<std::string> include_paths(std::string_view name, const std::optional<std::string>& includer,
                                       const std::vector<std::string>& folders) {
  std::vector<std::string> paths;
  const auto add = [&](const fs::path& folder) { paths.push_back(normal_path((folder / name).string())); };
  if (includer) add(fs::path(*includer).parent_path());
  for (const std::string& folder : folders) add(folder);
  return paths;
}

std::string normal_path(std::string_view path) { return fs::path(path).lexically_normal().generic_string(); }

}  // namespace raygraph
