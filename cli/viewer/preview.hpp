// What the viewer can be asked to show, and what it tells of a file besides its picture.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/verify/subject.hpp"
#include "cli/viewer/reloader.hpp"
#include "raygraph/outline.hpp"

namespace raygraph::cli {

struct ViewedFile {
  std::string path;
  Subject::Kind kind = Subject::Kind::graph;
  GraphOptions options;
  Api api = Api::vulkan;  ///< Of the window, and of code that any API can draw.
  ShadertoyOptions toy;
};

/// One side of the picture.
struct Side {
  std::string code;     ///< One of `code_names`.
  std::string variant;  ///< One of the graph's own, or empty.

  bool operator==(const Side&) const = default;
};

struct PreviewRequest {
  std::vector<Side> sides;
  View view = View::shaded;
  std::string solo;
  std::string source_target;  ///< The target whose files are wanted, if any.

  bool operator==(const PreviewRequest&) const = default;
};

struct SourceFile {
  std::string name;
  std::vector<std::string> lines;
};

struct Preview {
  Manifest manifest;
  std::optional<Outline> outline;  ///< Only a graph has one.
  std::vector<std::string> variants;
  bool is_animated = false;
};

/// The ways to draw this kind of file, named as `verify` names them.
std::vector<std::string> code_names(Subject::Kind kind);
std::string code_name(Api api, Stage stage);

Api api_for(const ViewedFile& file, const Side& side);
/// Unlike those of `verify`, a graph's variants are frame programs here, which follow the viewer's camera.
ReloadRequest reload_request(const ViewedFile& file, const PreviewRequest& request, const Side& side);

Preview describe(const ViewedFile& file, const LoadedScene& scene);
/// What `compile` would write, longest first. A target that cannot hold the scene gives a file that says why.
std::vector<SourceFile> sources_of(const ViewedFile& file, const LoadedScene& scene, const std::string& target);

}  // namespace raygraph::cli
