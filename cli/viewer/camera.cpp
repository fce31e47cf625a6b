#include "cli/viewer/camera.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>

namespace raygraph::cli {
namespace {

using glm::vec3;

constexpr float radians_per_half_height = 1.5F;
constexpr float steepest = 1.56F;
constexpr float zoom_per_step = 0.87F;
constexpr float nearest = 1e-4F;
constexpr float furthest = 1e7F;

vec3 vec(const Point& point) { return {point[0], point[1], point[2]}; }
Point point_of(vec3 vector) { return {vector.x, vector.y, vector.z}; }

Viewpoint looking_at(Viewpoint camera, vec3 target, float distance) {
  camera.target_distance = std::clamp(distance, nearest, furthest);
  camera.position = point_of(target - vec(camera.forward) * camera.target_distance);
  return camera;
}

/// One unit ahead.
vec3 aside(const Viewpoint& camera, ScreenPoint point) {
  return (vec(camera.right) * point[0] + vec(camera.up) * point[1]) * camera.half_height;
}

}  // namespace

Point ahead_of(const Viewpoint& camera, float distance) {
  return point_of(vec(camera.position) + vec(camera.forward) * distance);
}

Point target_of(const Viewpoint& camera) { return ahead_of(camera, camera.target_distance); }

Viewpoint orbit(const Viewpoint& camera, ScreenPoint drag) {
  // From `right`, which has a heading even when the camera looks straight down.
  const float yaw = std::atan2(camera.right[2], camera.right[0]) + drag[0] * radians_per_half_height;
  const float pitch = std::clamp(
      std::asin(std::clamp(camera.forward[1], -1.0F, 1.0F)) + drag[1] * radians_per_half_height, -steepest, steepest);
  Viewpoint turned = camera;
  turned.forward = {std::sin(yaw) * std::cos(pitch), std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
  turned.right = {std::cos(yaw), 0, std::sin(yaw)};
  turned.up = point_of(cross(vec(turned.right), vec(turned.forward)));
  return looking_at(turned, vec(target_of(camera)), camera.target_distance);
}

Viewpoint pan(Viewpoint camera, ScreenPoint drag) {
  camera.position = point_of(vec(camera.position) - aside(camera, drag) * camera.target_distance);
  return camera;
}

Viewpoint zoom(const Viewpoint& camera, float steps) {
  return looking_at(camera, vec(target_of(camera)), camera.target_distance * std::pow(zoom_per_step, steps));
}

Viewpoint frame_all(const Viewpoint& camera, const Bounds& bounds, float aspect) {
  const float radius = distance(vec(bounds.min), vec(bounds.max)) / 2;
  const float half_angle = std::atan(camera.half_height * std::min(aspect, 1.0F));
  return looking_at(camera, (vec(bounds.min) + vec(bounds.max)) / 2.0F, radius / std::sin(half_angle));
}

Viewpoint aim_through(const Viewpoint& camera, ScreenPoint point) {
  if (camera.is_orthographic) return pan(camera, {-point[0], -point[1]});
  Viewpoint aimed = camera;
  const vec3 forward = normalize(vec(camera.forward) + aside(camera, point));
  aimed.forward = point_of(forward);
  aimed.right = point_of(normalize(cross(forward, vec(camera.up))));
  aimed.up = point_of(cross(vec(aimed.right), forward));
  return aimed;
}

std::optional<std::pair<ScreenPoint, ScreenPoint>> project(const Viewpoint& camera, Point from, Point to) {
  const auto local = [&](const Point& point) {
    const vec3 offset = vec(point) - vec(camera.position);
    return vec3(dot(offset, vec(camera.right)), dot(offset, vec(camera.up)), dot(offset, vec(camera.forward)));
  };
  vec3 near = local(from);
  vec3 far = local(to);
  if (near.z > far.z) std::swap(near, far);
  const float plane = camera.target_distance * 0.01F;
  if (far.z <= plane) return std::nullopt;
  if (near.z < plane) near += (far - near) * ((plane - near.z) / (far.z - near.z));
  const auto flat = [&](vec3 point) -> ScreenPoint {
    const float half_height = camera.half_height * (camera.is_orthographic ? camera.target_distance : point.z);
    return {point.x / half_height, point.y / half_height};
  };
  return std::pair(flat(near), flat(far));
}

std::string to_json(const Viewpoint& camera) {
  return fmt::format(R"({{ "position": [{:.6g}], "target": [{:.6g}], "fov": {:.5g}{} }})",
                     fmt::join(camera.position, ", "), fmt::join(target_of(camera), ", "),
                     glm::degrees(2 * std::atan(camera.half_height)),
                     camera.is_orthographic ? R"(, "orthographic": true)" : "");
}

}  // namespace raygraph::cli
