// Moves a camera round its target, and maps between the scene and its picture.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "raygraph/device.hpp"

namespace raygraph::cli {

/// Right of and above the picture's centre, in half heights.
using ScreenPoint = std::array<float, 2>;

Point target_of(const Viewpoint& camera);

/// Turns the scene as if it were dragged that far. Up stays +Y, so the camera stops short of the poles.
Viewpoint orbit(const Viewpoint& camera, ScreenPoint drag);
/// What is as far away as the target follows the drag.
Viewpoint pan(Viewpoint camera, ScreenPoint drag);
/// A step of the wheel above 0 goes nearer.
Viewpoint zoom(const Viewpoint& camera, float steps);
/// Looks the same way, at all of the box. `aspect` is the picture's width over its height.
Viewpoint frame_all(const Viewpoint& camera, const Bounds& bounds, float aspect);

/// A camera whose middle ray is the one that `camera` sends through that point.
Viewpoint aim_through(const Viewpoint& camera, ScreenPoint point);
Point ahead_of(const Viewpoint& camera, float distance);

/// The part of a line that is in front of the camera, if any is.
std::optional<std::pair<ScreenPoint, ScreenPoint>> project(const Viewpoint& camera, Point from, Point to);

/// As a graph's `camera`.
std::string to_json(const Viewpoint& camera);

}  // namespace raygraph::cli
