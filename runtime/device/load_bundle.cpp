#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "raygraph/device.hpp"

namespace raygraph {
namespace {

/// False if the folder has no readable file of that name.
bool add_file(Bundle& bundle, const std::filesystem::path& folder, const std::string& name) {
  const std::filesystem::path path = folder / name;
  if (path.filename() != name) throw BundleError(fmt::format("{} does not lie beside the manifest", name));
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  const std::ifstream stream(path, std::ios::binary);
  if (!stream) return false;
  std::ostringstream bytes;
  bytes << stream.rdbuf();
  bundle.files[name] = std::move(bytes).str();
  return true;
}

}  // namespace

Bundle load_bundle(const std::filesystem::path& manifest_file) {
  const std::filesystem::path folder = manifest_file.parent_path();
  const std::string name = manifest_file.filename().string();
  Bundle bundle;
  try {
    if (!add_file(bundle, folder, name)) throw BundleError("cannot read the file");
    bundle.manifest = manifest_from_json(bundle.files.at(name));
    for (const auto& target : bundle.manifest.targets) {
      for (const Shader& shader : target.second) add_file(bundle, folder, shader.file);
    }
    for (const Texture& texture : bundle.manifest.textures) add_file(bundle, folder, texture.file);
  } catch (const std::runtime_error& error) {
    throw BundleError(fmt::format("{}: {}", manifest_file.string(), error.what()));
  }
  return bundle;
}

const std::string& file_of(const Bundle& bundle, const std::string& name) {
  const auto found = bundle.files.find(name);
  if (found == bundle.files.end()) throw BundleError(fmt::format("the manifest names {}, which is missing", name));
  return found->second;
}

}  // namespace raygraph
