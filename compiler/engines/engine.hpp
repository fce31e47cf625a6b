// What an engine target is given, and what it gives back. Each has a folder here and a line in `all_engines`.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/emit/core.hpp"
#include "compiler/spirv/module.hpp"

namespace raygraph {

enum class Language { glsl, essl, hlsl, msl };

/// A parameter with components. Its default and limits are in the engine's axes and units; colours are linear.
struct Knob {
  Parameter parameter;  ///< Its `identifier` is its member of `rg_Inputs`.
  /// A legal name that depends on the parameter's name alone, so that it survives any other edit of the graph.
  std::string uniform;
};

/// A sampler that every export takes, in this order, after its inputs.
struct EngineTexture {
  std::string uniform;  ///< Stable, as a knob's.
  int width = 0;
  int height = 0;
  const Core::Image* image = nullptr;  ///< Null for the scene's data.
  std::string_view bytes;              ///< Little-endian RGBA32F texels from row 0, or the image's file.
  std::string ending;                  ///< `bin`, `png` or `jpg`.

  [[nodiscard]] bool is_3d() const { return image != nullptr && image->is_3d; }
};

/// Hook bodies by function name: statements in the target's language, which see the hook's parameters. A hook that is
/// left out finds nothing: no light, shadow, depth or colour.
using Hooks = std::map<std::string, std::string>;

struct EngineGraph {
  std::string name;        ///< Starts each file's name. It is the user's text.
  std::string identifier;  ///< Stands for the name in code: legal everywhere, and different for different names.
  const Core& core;        ///< `core.passes` has the cages, in the engine's axes and units.
  Spirv module;
  Lighting lighting = Lighting::engine;
  std::vector<Knob> knobs;
  std::vector<EngineTexture> textures;

  /// The core's passes and cages, less the caustics where water draws them.
  [[nodiscard]] std::map<Core::Pass, std::optional<Bounds>> drawn_passes() const;

  /// These exports of emit/boundary.hpp and all that they need, with no version line, uniform or entry point. Every
  /// global name starts with `prefix`, which replaces `rg_` in the hooks too. In HLSL and MSL a sampler follows each
  /// texture.
  [[nodiscard]] std::string code(Language language, const std::vector<std::string>& exports, const Hooks& hooks = {},
                                 std::string_view prefix = "rg_") const;
};

struct EngineFiles {
  std::vector<std::string> shaders;          ///< The files that the manifest lists, the main one first.
  std::map<std::string, std::string> files;  ///< Bytes by file name.
  std::set<std::string> kept;                ///< Those that users edit, and that are only written where missing.
  std::vector<std::string> notes;            ///< What this engine drops of the graph, a clause each.
};

struct Engine {
  std::string_view name;
  Axes axes;
  /// Throws `std::runtime_error` with the cause if the engine cannot take the graph.
  EngineFiles (*write)(const EngineGraph& graph);
};

extern const Engine godot_engine;
extern const Engine unity_urp_engine;
extern const Engine unity_builtin_engine;
extern const Engine unreal_engine;
extern const Engine three_engine;

std::vector<const Engine*> all_engines();

/// `--library`: the core as an include, in the graph's own axes. A solid's cage may be missing.
EngineFiles write_library(const EngineGraph& graph, Language language);

/// `solid`, `media`, `caustics` or `water`.
std::string pass_name(Core::Pass pass);

/// What a pass's shader calls of emit/boundary.hpp.
std::vector<std::string> pass_exports(Core::Pass pass);

/// A channel of a colour, as engines keep it.
float to_srgb(float linear);

/// The same on every machine and in every version, for GUIDs and the like.
std::uint64_t stable_hash(std::string_view text);

}  // namespace raygraph
