// A node of the library in a small graph, with its inputs as parameters so that one shader serves many trials.
#pragma once

#include <nlohmann/json.hpp>
#include <random>

#include "compiler/analyse/shape.hpp"
#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {

/// What the analysis says of a shape for one set of inputs.
struct Promises {
  Vec min;
  Vec max;
  Vec centre;
  double radius = 0;
  double growth = 1;
  double slope = 1;
  bool is_global = true;
  bool is_rough = false;

  [[nodiscard]] double least_distance(Vec p) const;
};

class Specimen {
 public:
  /// With `probe`, a modifier's child is a box or a rectangle whose size and place are parameters too.
  explicit Specimen(const NodeType& type, std::optional<Dimension> probe = {});

  /// Its surface is the node itself, extruded if it is flat, or a ball that it displaces or paints if it is a value.
  [[nodiscard]] std::string graph() const;
  [[nodiscard]] bool is_flat() const { return shape_->is_flat; }
  /// Whether it is a value that only a material may use.
  [[nodiscard]] bool needs_hit() const { return needs_hit_; }

  /// The parameter that drives an input, if there is one.
  static std::string parameter_of(const std::string& input) { return "in_" + input; }
  /// Each parameter as near to 0 as it may be.
  [[nodiscard]] Inputs least_inputs() const;
  [[nodiscard]] Inputs random_inputs(std::mt19937& random) const;
  [[nodiscard]] Promises promises(const Inputs& inputs) const;

 private:
  struct Knob {
    std::string name;
    std::size_t width = 1;
    Interval range;
    bool is_whole = false;
  };

  nlohmann::json drive(const std::string& name, const nlohmann::json& value, const InputType& input);
  nlohmann::json driven_node(const NodeType& type, std::optional<Dimension> probe);
  [[nodiscard]] std::string document(const nlohmann::json& surface) const;

  nlohmann::json parameters_ = nlohmann::json::object();
  nlohmann::json values_ = nlohmann::json::object();
  nlohmann::json node_;
  std::vector<Knob> knobs_;
  bool needs_hit_ = false;
  std::unique_ptr<Graph> graph_;
  std::unique_ptr<Shapes> shapes_;
  const Node* shape_ = nullptr;
};

/// Serves the files that the nodes' examples name.
GraphOptions example_options(bool optimize);

}  // namespace raygraph::testing
