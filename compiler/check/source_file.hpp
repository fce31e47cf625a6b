// One file of a graph: the graph's own, or one that it imports.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/read/json.hpp"

namespace raygraph {

/// The value of a graph's `raygraph` key.
constexpr int format_version = 1;

struct Subgraph;

struct SourceFile {
  std::string path;
  std::string text;
  std::size_t start = 0;  ///< The offset of its first byte.
  Json root;
  /// Its own, and those of the files that it imports. Null if a name's definition is too wrong to use.
  std::map<std::string, Subgraph*, std::less<>> subgraphs;
  bool has_lost_import = false;  ///< If so, an unknown type may well be one of that file's.

  /// The path of a file that this one names.
  [[nodiscard]] std::string resolve(const std::string& relative) const;
  /// For one of its own strings.
  [[nodiscard]] StringOffsets offsets_in(const Json& string) const;
};

/// A file's top object, with its version and keys checked. None if the rest cannot be understood.
std::optional<Json> read_root(std::string_view text, std::size_t start, Reporter& reporter);

/// Whether a member is one that any node may have, and that means nothing.
inline bool is_note(const Json& member) { return member.key == "description" || member.key == "editor"; }

void report_unknown_keys(const Json& object, const std::vector<std::string>& known, const std::string& owner,
                         Reporter& reporter);

/// The members of an object of names, such as `nodes`.
std::span<const Json> named_members(const Json& owner, std::string_view key, Reporter& reporter);

}  // namespace raygraph
