#include "cli/commands/sequence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace raygraph::cli {

std::string numbered_path(const std::string& pattern, int number, int count) {
  std::filesystem::path path(pattern);
  std::string name = path.filename().string();
  if (name.find('#') == std::string::npos) {
    name = path.stem().string() + (name.empty() ? "####.png" : "_####") + path.extension().string();
  }
  const std::size_t end = name.rfind('#') + 1;
  const std::size_t start = name.find_last_not_of('#', end - 1) + 1;
  const std::size_t width = std::max(end - start, std::to_string(count - 1).size());
  return path.replace_filename(name.replace(start, end - start, fmt::format("{:0{}}", number, width))).string();
}

Viewpoint turned(const Viewpoint& camera, double turns) {
  const auto cosine = static_cast<float>(std::cos(2 * std::numbers::pi * turns));
  const auto sine = static_cast<float>(std::sin(2 * std::numbers::pi * turns));
  Viewpoint result = camera;
  for (Point* direction : {&result.forward, &result.right, &result.up}) {
    const auto [x, y, z] = *direction;
    *direction = {cosine * x + sine * z, y, cosine * z - sine * x};
  }
  for (std::size_t axis = 0; axis < result.position.size(); ++axis) {
    result.position[axis] += (camera.forward[axis] - result.forward[axis]) * camera.target_distance;
  }
  return result;
}

}  // namespace raygraph::cli
