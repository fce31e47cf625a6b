#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace raygraph {

/// What a pixel shows.
enum class View { shaded, depth, normal, steps, slice };

/// An engine's axes and units. The graph's are right-handed with Y up, in metres; Unity negates Z; Unreal swaps Y and
/// Z, and counts centimetres.
enum class Axes { graph, unity, unreal };

/// Whose lights shine in an engine.
enum class Lighting { engine, graph };

/// The choices that shape a graph's code, on every target alike.
struct GraphOptions {
  bool optimize = true;
  bool self_contained = false;           ///< Use no data texture.
  Lighting lighting = Lighting::engine;  ///< For engine targets and libraries.
  std::optional<Axes> engine;            ///< The core is for an engine with these axes. `compile_graph` sets this.
  bool plain_images = false;             ///< Use no 3D texture and no sampler's filter.
  bool free_camera = false;  ///< The host supplies the camera. `compile_graph` sets this for a frame program.
  View view = View::shaded;
  /// Divides the graph's `precision` and multiplies its steps, for a picture to judge others by.
  double fineness = 1;
  std::string solo;     ///< The label of a node to show alone, in place of the scene's surface and effects.
  std::string variant;  ///< One of the graph's `variants`; empty for the graph as it stands.
  /// Gives the bytes of a file that a graph names, or none. The path is relative to where the graph's own label is
  /// relative to. Without this, a graph can name no files.
  std::function<std::optional<std::string>(const std::string& path)> read_file;
  /// New defaults, as a parameter's name and the text of a value: `0.5`, `1,0,0`, `[1, 0, 0]`, `#ff8000` or `true`.
  std::vector<std::pair<std::string, std::string>> defaults;
};

}  // namespace raygraph
