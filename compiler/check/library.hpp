// The subgraphs of a graph and of the files that it imports.
#pragma once

#include <deque>

#include "compiler/check/source_file.hpp"
#include "compiler/nodes/node_type.hpp"
#include "raygraph/options.hpp"

namespace raygraph {

/// The most nodes that all uses of subgraphs may expand to.
constexpr std::size_t most_expanded_nodes = 200000;

struct Subgraph {
  const SourceFile* file = nullptr;
  const Json* json = nullptr;
  NodeType type;         ///< Its name and declared inputs.
  std::size_t size = 0;  ///< How many nodes a use expands to, counted no further than past the limit.
  enum { unmeasured, measuring, usable, circular } state = unmeasured;
};

/// Whether a type is a subgraph's, whose inputs are only passed on.
inline bool is_subgraph(const NodeType& type) { return type.category == "subgraphs"; }

/// The subgraph that a `type` names in a file, if any. Inside a subgraph, its own name means the built-in that it
/// hides.
std::optional<Subgraph*> find_subgraph(const SourceFile& file, const std::string& name, const Subgraph* inside);

/// What a subgraph's input can take.
const std::vector<std::string>& subgraph_input_types();

class Library {
 public:
  Library(SourceFile main, const GraphOptions& options, Reporter& reporter);

  [[nodiscard]] const SourceFile& main_file() const { return files_.front(); }
  /// How many nodes the main file expands to. Counting stops just past `most_expanded_nodes`.
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  void read_file(SourceFile& file);
  void read_imports(SourceFile& file);
  const SourceFile* import(const Json& name, const SourceFile& from);
  Subgraph* declare(const Json& json, const SourceFile& file);
  void measure(Subgraph& subgraph);
  void count_nodes(const Json& root, Subgraph& subgraph);
  void count_node(const Json& type, Subgraph& subgraph);

  const GraphOptions& options_;
  Reporter& reporter_;
  std::deque<SourceFile> files_;
  std::deque<Subgraph> subgraphs_;
  std::map<std::string, const SourceFile*> imported_;
  std::vector<std::string> open_files_;      ///< Outermost first.
  std::vector<std::string> open_subgraphs_;  ///< Likewise.
  std::size_t size_ = 0;
};

}  // namespace raygraph
