#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>

#include "compiler/check/cells.hpp"
#include "compiler/check/graph.hpp"
#include "compiler/check/library.hpp"
#include "compiler/check/references.hpp"

namespace raygraph {

/// Checks nodes against their types and resolves their names. It goes on after a problem, leaving nulls behind.
class NodeReader {
 public:
  /// The graph's parameters must have been read.
  NodeReader(Graph& graph, Reporter& reporter, GraphOptions options, GlslCheck check_glsl,
             References* references = nullptr);

  /// Reads the `nodes` of the graph's own file.
  void read_named_nodes(const SourceFile& file);
  const Node* read_scene(const Json& json, const SourceFile& file);
  /// Reads each of the file's subgraphs that nothing has used, with its required inputs unknown.
  void read_unused_subgraphs(const SourceFile& file);
  void read_defaults(Node& node);

 private:
  struct Names;

  /// A node, a parameter or a subgraph's input.
  struct Named {
    const Json* json = nullptr;
    const Parameter* parameter = nullptr;
    const InputType* input = nullptr;
    Names* home = nullptr;
    Node* place = nullptr;           ///< Where a node is read into.
    Value value;                     ///< A parameter's or an input's.
    std::vector<const Node*> nodes;  ///< The node once it is read, or what the input was given.
    enum { unread, reading, read } state = unread;
  };

  /// The names of a file, or of one use of a subgraph, which sees its file's too.
  struct Names {
    const SourceFile& file;
    Names* outer = nullptr;
    const Subgraph* subgraph = nullptr;
    const Node* use = nullptr;
    std::unordered_map<std::string_view, Named> named;
    std::vector<std::string_view> order;
  };

  /// The input being read.
  struct Site {
    Node& node;
    const InputType& input;
    Names* names = nullptr;  ///< Null for a built-in default, which sees no names of the graph.
  };

  // node_reader.cpp: names, nodes and their links.
  Names& names_of(const SourceFile& file);
  void declare(std::string_view name, Named named, Names& names);
  void declare_nodes(const Json& owner, Names& names);
  void read_declared(Names& names);
  static Named* find(std::string_view name, const Site& site);
  Node& place_of(Named& named);
  std::vector<std::string> names_to_suggest(const Site& site);
  void fail(std::size_t offset, const Site& site, std::string message);
  void note_source(Source source, const Site& site);
  void note_given(const Named& named, const Site& site);
  const Node* follow(Named& named, std::size_t offset, const Site& site);
  const Node* read_node(const Json& json, Node& node, Names* names, std::string_view product = "shape");
  const Node* read_typed(const Json& json, Node& node, Names* names, std::string_view product);
  const Node* read_inline(const Json& json, const Site& site, std::string place, std::string_view product);
  void read_inputs(Node& node, const Json& object, Names* names, const Subgraph* subgraph = nullptr);
  void check_keys(const Node& node, const Json& object, const Subgraph* subgraph);
  void finish(Node& node);
  void read_input(const Json& json, const Site& site, std::size_t index);
  void read_links(const Json& json, const Site& site, std::string place, std::vector<const Node*>& links);
  std::vector<const Node*> named_nodes(const Json& json, const Site& site);
  bool check_product(const Node* node, const std::string& wanted, std::size_t offset, const Site& site);

  // value_inputs.cpp
  Value read_fitted(const Json& json, const Site& site);
  void read_list(const Json& json, const Site& site, std::size_t index);
  void check_lists(Node& node, const Json& object);
  Value read_choice(const Json& json, const Site& site);
  Value read_image(const Json& json, const Site& site);
  Value read_value(const Json& json, const Site& site);
  Value read_vector(const Json& json, const Site& site);
  Value read_text(const Json& json, const Site& site);
  std::optional<Value> named_value(const std::string& name, std::size_t offset, const Site& site);
  std::map<std::size_t, Value> join_cells(Expression& expression, const StringOffsets& offsets, const Site& site);
  Value fit(Value value, std::size_t offset, const Site& site);

  // flat_shapes.cpp
  void check_dimension(const Node& child, std::span<const Node* const> before, std::size_t offset, const Site& site);
  void set_dimension(Node& node);
  Value read_planar(const Json& json, const Site& site);

  // subgraph_uses.cpp
  const Node* read_use(const Json& json, Node& node, const Subgraph& subgraph, Names* names);
  const Node* expand(const Json& json, Node& node, const Subgraph& subgraph, Names* names);
  const Node* read_output(const Json& json, const Site& site);

  // custom_nodes.cpp
  const Node* read_custom(const Json& json, Node& node, Names* names);

  Graph& graph_;
  Reporter& reporter_;
  GraphOptions options_;
  GlslCheck check_glsl_;
  References* references_;
  std::map<const SourceFile*, Names> files_;
  const SourceFile* main_file_ = nullptr;
  CellUses cells_;
  std::vector<std::string> trail_;  ///< The named nodes being read, outermost first.
  /// Shapes with nothing inside, or nothing that could be read. They pass for flat and for solid.
  std::unordered_set<const Node*> hollow_;
  /// Outputs that stand for a material which the subgraph was not given. They are checked as one, and never linked.
  std::unordered_set<const Node*> left_out_;
  std::unordered_set<const Subgraph*> used_;
  std::size_t expanded_ = 0;
  /// By a GLSL node's code and signature, so that like nodes share one function. Null after a problem.
  std::unordered_map<std::string, const NodeType*> custom_types_;
  ValueSet within_floats_;  ///< Values that hold no constant too large for a float.
  int depth_ = 0;
  bool is_too_deep_ = false;
};

}  // namespace raygraph
