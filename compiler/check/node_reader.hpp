#pragma once

#include <span>
#include <unordered_map>

#include "compiler/check/graph.hpp"

namespace raygraph {

/// Checks nodes against their types and resolves their names. It goes on after a problem, leaving nulls behind.
class NodeReader {
 public:
  /// `named` has the members of the graph's `nodes`. The graph's parameters must have been read.
  NodeReader(Graph& graph, Reporter& reporter, std::span<const Json> named);

  void read_named_nodes();
  const Node* read_scene(const Json& json);
  void read_inputs(Node& node, const Json& object);

 private:
  struct Named {
    const Json* json = nullptr;  ///< Null for a parameter.
    std::size_t parameter = 0;
    const Node* node = nullptr;
    enum { unread, reading, read } state = unread;
  };

  /// The input being read.
  struct Site {
    Node& node;
    const InputType& input;
    bool is_default = false;  ///< A default's expression sees no names of the graph.
  };

  [[nodiscard]] std::span<const std::string> names_to_suggest() const;
  void fail(std::size_t offset, const Site& site, std::string message);
  const Node* read_node(const Json& json, Node node, std::string_view product = "shape");
  const NodeType* read_type(const Json& json, const Node& node, std::string_view product);
  const Node* follow(Named& named, std::size_t offset, const Site& site);
  void read_input(const Json& json, const Site& site, std::size_t index);
  const Node* read_link(const Json& json, const Site& site, std::string place);
  bool check_product(const Node* node, const std::string& wanted, std::size_t offset, const Site& site);
  Value read_value(const Json& json, const Site& site);
  Value read_vector(const Json& json, const Site& site);
  Value read_text(const Json& json, const Site& site);
  std::optional<Value> named_value(const std::string& name, std::size_t offset, const Site& site);
  Value fit(Value value, std::size_t offset, const Site& site);
  void check_corners(const Node& node);

  Graph& graph_;
  Reporter& reporter_;
  std::span<const Json> members_;
  std::unordered_map<std::string_view, Named> named_;
  std::vector<std::string> names_;
  std::vector<std::string_view> trail_;  ///< The named nodes being read, outermost first.
  int depth_ = 0;
  bool is_too_deep_ = false;
};

}  // namespace raygraph
