#pragma once

#include <string>
#include <utility>
#include <vector>

namespace raygraph {

/// What a pixel shows.
enum class View { shaded, depth, normal, steps };

/// The choices that shape a graph's code, on every target alike.
struct GraphOptions {
  bool optimize = true;
  bool self_contained = false;  ///< Use no data texture.
  View view = View::shaded;
  /// Divides the graph's `precision` and multiplies its steps, for a picture to judge others by.
  double fineness = 1;
  /// New defaults, as a parameter's name and the text of a value: `0.5`, `1,0,0`, `[1, 0, 0]`, `#ff8000` or `true`.
  std::vector<std::pair<std::string, std::string>> defaults;
};

}  // namespace raygraph
