// Finds expressions that differ only in their numbers, so that one piece of code can serve all of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/values/values.hpp"

namespace raygraph {

/// Rows of scalars that the shader looks up by index, four to a texel.
struct Table {
  std::string prefix;  ///< A row's texels are the symbols `<prefix>0`, `<prefix>1` and so on.
  std::vector<std::vector<Value>> rows;
  std::optional<int> address;  ///< In the data texture. With none, the rows are code.

  [[nodiscard]] static int texels_for(std::size_t scalars) { return static_cast<int>((scalars + 3) / 4); }
  [[nodiscard]] std::size_t longest_row() const;
  [[nodiscard]] int texels() const { return texels_for(longest_row()); }
  /// Appends a row of constants to the data texture, padded to `texel_count`.
  void append(std::size_t row, int texel_count, std::vector<float>& data) const;
  /// Appends all rows at one length, and sets `address`. A table with nothing in its rows takes no room.
  void store(std::vector<float>& data);
  [[nodiscard]] Value texel(Values& values, int index) const;
};

/// Scalars as `count` vec4s, padded with zeros.
std::vector<Value> pack_texels(std::vector<Value> scalars, std::size_t count, Values& values);

/// The parts of an expression that may differ within a kind.
enum class Slots {
  constants,  ///< For rows in the data texture.
  uniform,    ///< All that is fixed along a ray, which is then worked out once, with the row.
};

struct Kind {
  std::vector<Value> values;  ///< In terms of the table's texels once it is stored.
  std::vector<std::size_t> members;
  std::size_t slots_end = 0;  ///< How much of a row it reads.
};

class Kinds {
 public:
  /// A row is held in registers through a whole march.
  static constexpr std::size_t most_slots = 40;
  static constexpr std::size_t fewest_sharing = 3;

  /// Each row is some expressions. An empty row has no kind. Rows of a rare or very large kind stay kinds of their own
  /// if `shares_only_where_it_pays`.
  Kinds(std::vector<std::vector<Value>> rows, Slots slots, bool shares_only_where_it_pays = false);

  /// Appends what differs between a kind's rows to the table's rows, after padding those to one length.
  std::vector<Kind> store(Table& table) const;

  [[nodiscard]] std::size_t size() const { return members_.size(); }
  /// `size()` for an empty row.
  [[nodiscard]] std::size_t kind_of(std::size_t row) const { return kinds_[row].value_or(size()); }
  [[nodiscard]] const std::vector<std::vector<std::size_t>>& members() const { return members_; }

 private:
  [[nodiscard]] bool is_slot(Value value) const;
  [[nodiscard]] std::vector<Value> pattern(std::size_t row) const;
  bool refit(std::size_t row, std::size_t example);
  void absorb_rare(std::vector<std::vector<std::size_t>>& alike);
  [[nodiscard]] std::vector<std::vector<Value>> columns(const std::vector<std::size_t>& members) const;
  [[nodiscard]] Kind store(const std::vector<std::size_t>& members, std::size_t first_slot, Table& table) const;

  std::vector<std::vector<Value>> rows_;
  Slots slots_;
  std::vector<std::vector<Value>> uses_;  ///< For each row, the value at each place where a slot is used.
  std::vector<std::optional<std::size_t>> kinds_;
  std::vector<std::vector<std::size_t>> members_;
};

/// Stores rows that are nothing but slots, and gives the values that read them.
std::vector<Value> store_slots(std::vector<std::vector<Value>> rows, Table& table);

}  // namespace raygraph
