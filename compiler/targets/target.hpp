// What a target is. Each has a file in this folder and a line in `all_targets`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/spirv/module.hpp"
#include "compiler/targets/declarations.hpp"
#include "raygraph/bundle.hpp"

namespace raygraph {

/// One stage of a program, already turned the right way up for the target that gets it.
struct StageCode {
  Stage stage;
  Origin origin;
  const Spirv& module;
  const Manifest& manifest;
  const Comments& comments;
};

struct ShaderFile {
  std::string bytes;
  std::string entry = "main";
};

struct Target {
  std::string_view name;
  Origin origin;
  /// What follows the bundle's name in each stage's file name. Empty if the target has no such stage.
  std::string_view vertex_ending;
  std::string_view fragment_ending;
  std::string_view compute_ending;
  /// The host binds nothing of ours, so the target takes only a graph's picture, from a self-contained core.
  bool hosted = false;
  ShaderFile (*write)(const StageCode& code);

  [[nodiscard]] std::string_view ending(Stage stage) const;
};

extern const Target glsl_target;
extern const Target essl_target;
extern const Target spirv_target;
extern const Target hlsl_target;
extern const Target msl_target;
extern const Target shadertoy_target;

std::vector<const Target*> all_targets();

/// Xcode links all of a project's shaders into one library, so an entry point is named after its bundle and stage.
std::string metal_entry_name(const std::string& bundle, Stage stage);

/// Adds the targets' files for a compiled stage to the bundle, and lists them in its manifest.
void add_targets(Bundle& bundle, const std::vector<const Target*>& targets, const Spirv& module, Stage stage,
                 const Comments& comments);

}  // namespace raygraph
