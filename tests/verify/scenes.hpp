#pragma once

namespace raygraph::testing {

/// Red grows to the right, green upwards, and blue with time.
inline constexpr const char* ramps_shader = R"(
void mainImage(out vec4 color, in vec2 pixel) { color = vec4(floor(pixel) * 8.0, iTime, 0.0) / 255.0; })";

/// Turns 90,000 times, which is more than Mesa's software drivers allow.
inline constexpr const char* long_loop_shader = R"(
void mainImage(out vec4 color, in vec2 pixel) {
  float turns = 0.0;
  for (int i = iFrame; i < 300; i++) {
    for (int j = iFrame; j < 300; j++) turns += 1.0;
  }
  color = vec4(turns / 90000.0);
})";

/// A ball of parameter `size` that moves along X at 1 m/s.
inline constexpr const char* ball_graph = R"({
  "raygraph": 1,
  "parameters": { "size": { "default": 0.5, "min": 0.1, "max": 2 } },
  "scene": {
    "surface": { "type": "sphere", "radius": "size", "position": ["time", 0.25, 0] },
    "camera": { "position": [0, 1, 4], "target": [0, 0, 0] }
  }
})";

}  // namespace raygraph::testing
