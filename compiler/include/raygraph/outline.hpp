// A graph as an editor or viewer shows it: its nodes and wires, and where its shapes are.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "raygraph/bundle.hpp"
#include "raygraph/options.hpp"

namespace raygraph {

struct OutlineNode {
  /// Unique, and what `GraphOptions::solo` takes: a name, or the path from a named node, such as `body.shapes[2]`.
  std::string label;
  std::string name;  ///< The last step of the label.
  std::string type;  ///< A node type, a subgraph's name, or a parameter's kind.
  /// `solids`, `flat`, `combiners`, `domain`, `custom`, `materials`, `lights`, `effects`, `values`, `settings`,
  /// `subgraphs` or `parameters`.
  std::string category;
  std::string file;
  int line = 0;
};

/// `from` feeds an input of `to`. Both are places in `Outline::nodes`. Wires form no cycle.
struct Wire {
  std::size_t from = 0;
  std::size_t to = 0;
  std::string input;
};

/// A time and the parameters' values, by name. A parameter that is left out has its default.
struct Moment {
  double time = 0;
  std::map<std::string, std::vector<float>> parameters;
};

struct ShapeBox {
  std::size_t node = 0;
  Bounds bounds;
};

/// Finds the shapes in a scene. One thread at a time may use it.
class ShapeFinder {
 public:
  virtual ~ShapeFinder() = default;

  /// A box round each use of each shape that is drawn and has an end, outer shapes first. One box holds all the
  /// copies of a repeated shape.
  virtual std::vector<ShapeBox> boxes(const Moment& moment) = 0;
  /// The primitive that makes the surface nearest to a point. None if the scene has no surface.
  virtual std::optional<std::size_t> node_at(const std::array<float, 3>& point, const Moment& moment) = 0;
};

struct Outline {
  std::vector<OutlineNode> nodes;
  std::vector<Wire> wires;
  std::shared_ptr<ShapeFinder> shapes;  ///< Never null. With `GraphOptions::solo`, it sees only what that shows.

  [[nodiscard]] std::optional<std::size_t> find(std::string_view label) const;
};

/// None if the graph has problems, which `check_graph` lists. `solo` leaves the nodes and wires as they are.
std::optional<Outline> outline_graph(std::string_view file, std::string_view text, const GraphOptions& options);

}  // namespace raygraph
