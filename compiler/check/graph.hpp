// A checked graph: every name resolved, every input present or defaulted, every value typed.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/check/lower.hpp"
#include "compiler/nodes/node_type.hpp"
#include "compiler/read/reporter.hpp"
#include "raygraph/bundle.hpp"
#include "raygraph/options.hpp"

namespace raygraph {

/// A node or a settings object. Its values are in terms of the symbols `p` and `object_p`.
struct Node {
  const NodeType* type = nullptr;
  std::string name;              ///< An inline node has its place in the parent, such as `shapes[2]`.
  const Node* parent = nullptr;  ///< If it is inline.
  std::size_t offset = 0;
  int height = 1;
  std::vector<Value> values;                    ///< For each of the type's inputs; null if there is none.
  std::vector<std::vector<const Node*>> links;  ///< Likewise.
  std::vector<std::vector<Value>> items;        ///< Likewise, for lists. The list's own value is its length.
  std::vector<bool> is_given;
  bool is_flat = false;
  /// A repeating modifier's `cell`, if some value inside it asks for that: a vec3 symbol that uses `uses::cell`.
  Value cell;
  Value result;  ///< A value node's.

  [[nodiscard]] std::size_t index(std::string_view input) const { return type->find_input(input).value(); }
  [[nodiscard]] Value value(std::string_view input) const { return values[index(input)]; }
  Value& value(std::string_view input) { return values[index(input)]; }
  [[nodiscard]] const std::vector<const Node*>& list(std::string_view input) const { return links[index(input)]; }
  std::vector<const Node*>& list(std::string_view input) { return links[index(input)]; }
  /// The node at an input, or null.
  [[nodiscard]] const Node* link(std::string_view input) const;
  /// The values of the inputs that the type's body reads.
  [[nodiscard]] Bindings bindings() const;
  /// Its name, or the path to it from the nearest named node.
  [[nodiscard]] std::string label() const;
  /// A word for it in generated code. It needs a prefix or suffix to be safe.
  [[nodiscard]] std::string identifier() const;
};

struct ImageFile {
  std::string path;
  std::string parameter;  ///< The texture parameter that it stands for, if any.
  std::string bytes;
};

struct Graph {
  Values values;
  std::deque<Node> nodes;
  std::vector<Parameter> parameters;
  std::vector<Value> parameter_values;               ///< Symbols; null for textures.
  std::vector<std::vector<float>> written_defaults;  ///< The parameters', before the options set any.
  std::vector<ImageFile> images;                     ///< For each of `values.images`.
  std::deque<NodeType> custom_types;                 ///< Those of the user's GLSL nodes.
  const Node* scene = nullptr;

  /// A node with every input at its default.
  Node& add_default(std::string_view type);
};

/// What a shader compiler finds wrong with some GLSL functions, by their own line numbers.
using GlslCheck = std::function<Problems(const std::string& functions)>;

struct Reading {
  std::string_view file;  ///< The paths in the graph start from its folder.
  GlslCheck check_glsl;   ///< Without it, the user's GLSL is taken on trust.
  /// Also reads the subgraphs that nothing uses, and lets a file of subgraphs do without a scene.
  bool is_only_checked = false;
};

/// Null if there are problems.
std::unique_ptr<Graph> read_graph(std::string_view text, const GraphOptions& options, Reporter& reporter,
                                  const Reading& reading = {});

/// ASCII letters and digits from `text`, with single underscores between them; `otherwise` if it starts with no letter.
std::string to_identifier(std::string_view text, std::string_view otherwise);

}  // namespace raygraph
