// JSON that remembers where each part stood in the file, and in what order.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/read/reporter.hpp"

namespace raygraph {

struct Json;

/// A list that is copied and freed with little stack, however deep its items nest.
struct JsonItems : std::vector<Json> {
  using vector::vector;
  JsonItems() = default;
  JsonItems(const JsonItems& other);
  JsonItems(JsonItems&&) = default;
  JsonItems& operator=(const JsonItems& other);
  JsonItems& operator=(JsonItems&&) = default;
  ~JsonItems();
};

struct Json {
  enum class Kind { null, boolean, number, string, array, object };

  Kind kind = Kind::null;
  std::size_t offset = 0;
  double number = 0;  ///< A boolean is 0 or 1.
  std::string text;
  JsonItems items;  ///< An array's items or an object's members.
  std::string key;  ///< If this is a member.
  std::size_t key_offset = 0;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  /// An object's member, or null.
  [[nodiscard]] const Json* find(std::string_view name) const;
  /// The text of an object's member, or nothing.
  [[nodiscard]] std::string text_of(std::string_view name) const;
  /// `a number`, `a list` and so on.
  [[nodiscard]] std::string_view describe() const;
};

/// The deepest nesting of nodes, whether inline or by name.
constexpr int max_node_depth = 10000;

/// Accepts comments and a byte-order mark. Reports repeated keys; gives nothing after a syntax error. Offsets
/// count from `start`.
std::optional<Json> parse_json(std::string_view text, Reporter& reporter, std::size_t start = 0);

/// The offsets of the bytes of a string's value. Escapes are longer in the file than in the value.
class StringOffsets {
 public:
  /// `written` starts with the string's opening quote.
  StringOffsets(const Json& string, std::string_view written);

  [[nodiscard]] std::size_t at(std::size_t index) const;

 private:
  /// The index and the offset of the first byte, and of each that follows an escape.
  std::vector<std::pair<std::size_t, std::size_t>> runs_;
};

/// Compact JSON text.
std::string to_json_text(const Json& json);

}  // namespace raygraph
