// The node library: each file under nodes/ as the compiler sees it. docs/architecture.md describes the file format.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/read/expression.hpp"
#include "compiler/read/json.hpp"

namespace raygraph {

enum class Role { primitive, combiner, modifier, material, light, effect, value, settings, function };

/// What a combiner does wherever its operands are further apart than its `reach`. An `other` always needs both.
enum class Mode { unite, intersect, subtract, other };

/// A flat shape lies in the XY plane, and is only asked about points of that plane. `either` follows the children.
enum class Dimension { solid, flat, either };
constexpr std::array<std::string_view, 3> dimension_names = {"solid", "flat", "either"};

struct Function;
struct NodeType;

struct InputType {
  std::string name;
  /// `number`, `vec2` to `vec4`, `any` of those, `choice`, `image`, `shape`, `shapes`, `material`, `lights`, `effects`,
  /// or the name of some settings. A choice or an image is a constant number: its place in `choices`, or in the graph's
  /// images.
  std::string type;
  std::string kind;  ///< As for parameters. A `length` scales with its shape.
  std::string description;
  std::optional<Json> default_value;
  std::optional<double> min;
  std::optional<double> max;
  bool is_required = false;
  bool is_uniform = false;   ///< Whether it may not depend on the sample point.
  bool is_common = false;    ///< Whether every shape has it.
  bool is_constant = false;  ///< Whether it shapes the code, so that no parameter can drive it.
  std::vector<std::string> choices;
  int fewest_items = 0;  ///< If not 0, it is a list of at least so many values. A node's lists have one length.

  /// 1 to 4; 0 for `any`; none for an input that takes nodes.
  [[nodiscard]] std::optional<int> width() const;
  [[nodiscard]] bool is_list() const { return type == "shapes" || type == "lights" || type == "effects"; }
  /// Whether `true` and `false` make sense as literals.
  [[nodiscard]] bool takes_booleans() const { return kind == "boolean" || type == "any"; }
  /// What its nodes must give: a list of `shapes` holds a `shape` at each place.
  [[nodiscard]] std::string product() const;
  /// The settings that it takes, or null.
  [[nodiscard]] const NodeType* settings() const;
};

/// `name = expression`, `for name in expression`, `each name in expression` (unrolled) or `end`.
struct Statement {
  enum class Kind { assign, loop, each, end };

  Kind kind = Kind::assign;
  std::string name;
  Expression expression;
};

struct NodeType {
  std::string name;
  std::string category;
  std::string description;
  Role role = Role::value;
  Mode mode = Mode::unite;
  bool is_symmetric = false;  ///< Whether a combiner gives the same distance with its two operands swapped.
  bool is_exact = false;      ///< Whether a primitive's distance is the true one.
  Dimension takes = Dimension::solid;
  Dimension gives = Dimension::solid;
  std::vector<InputType> inputs;
  std::vector<Statement> body;
  std::optional<Json> example;  ///< The inputs of a node worth looking at.
  /// For a user's GLSL node: what its body calls as `custom(...)`.
  const Function* custom = nullptr;

  [[nodiscard]] bool is_shape() const { return role <= Role::modifier; }
  /// Whether a graph can name it as a `type`.
  [[nodiscard]] bool is_node() const { return role != Role::settings && role != Role::function; }
  /// `shape`, `material`, `light`, `effect`, `value`, or the name of these settings.
  [[nodiscard]] std::string product() const;
  /// Whether its body assigns this name.
  [[nodiscard]] bool assigns(std::string_view output) const;
  /// Whether its body has a loop that stays one in the shader.
  [[nodiscard]] bool has_loop() const;
  /// The position of an input in `inputs`.
  [[nodiscard]] std::optional<std::size_t> find_input(std::string_view input) const;
};

/// Every built-in node and settings object, by name.
const std::map<std::string, NodeType, std::less<>>& node_types();

/// The message for a name that is no type, with its near miss.
std::string unknown_type(std::string_view name, bool offers_settings);

Statement read_statement(const std::string& line);

struct NodeFile {
  std::string_view category;
  std::string_view name;
  std::string_view text;
};

/// The files under nodes/, embedded by the build.
std::span<const NodeFile> node_files();

}  // namespace raygraph
