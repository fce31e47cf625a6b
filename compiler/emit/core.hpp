// The generated core: a library of pure GLSL functions that every target wraps.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "raygraph/bundle.hpp"
#include "raygraph/options.hpp"
#include "raygraph/problem.hpp"

namespace raygraph {

/// `glsl` has no `#version`, entry point, uniform or mutable global, keeps to the built-ins of ESSL 3.00, and marks
/// loops with `[[dont_unroll]]`. Every global name starts with `rg_`. It exports:
///
///     struct rg_Inputs { float time; float time_residual; /* each parameter that has components, in order */ };
///     vec3 rg_pixel(const rg_Inputs inputs, [sampler2D data,] const vec2 pixel, const vec2 resolution);
///     float rg_distance(const rg_Inputs inputs, [sampler2D data,] const vec3 p);
///
/// `time_residual` is what rounding the time to a float lost, or 0. `pixel` is a pixel's centre, counted from the
/// bottom left; the colour is ready for an 8-bit target that does no encoding. `data` is there if `Core::data` is.
///
/// With `free_camera`, `rg_pixel` takes an `rg_Eye` before the pixel, whose vectors are those of `camera_roles`:
///
///     struct rg_Eye { vec3 position; vec3 forward; vec3 right; vec3 up; vec3 lens; vec2 jitter; };
///     float rg_eye_depth(/* as rg_pixel */);
///     vec3 rg_own_camera(const rg_Inputs inputs, [sampler2D data,] const int role);
///
/// For an engine, it has the exports of boundary.hpp instead.
struct Core {
  /// Each is one more sampler parameter of the exports, after any `data`. Unless it is filtered, the core reads it with
  /// `texelFetch` and `textureSize` only. It expects row 0 at the picture's top and channels from 0 to 1, and undoes
  /// sRGB itself.
  struct Image {
    std::string identifier;
    std::string parameter;   ///< The texture parameter that it stands for, if any.
    std::string bytes;       ///< A PNG or JPEG file.
    std::vector<int> tiles;  ///< As in `Texture`.
    std::string tiles_parameter;
    bool is_3d = false;        ///< A `sampler3D`, whose slices are the file's tiles.
    bool is_filtered = false;  ///< Its sampler must be linear and repeat.
  };

  /// What an engine draws with one shader. `media` are volumes and fog. Water's pass draws the caustics too.
  enum class Pass { solid, media, caustics, water };

  static constexpr int data_width = 2048;

  std::string glsl;
  std::map<std::string, std::string> comments;  ///< By function or struct name: one line, safe after `//`.
  std::vector<Parameter> parameters;
  std::vector<float> data;  ///< Whole rows of `data_width` RGBA texels, or nothing.
  std::vector<Image> images;
  std::optional<Bounds> bounds;
  /// For an engine: the passes, each with a box round it in the object's space, or none if it is endless.
  std::map<Pass, std::optional<Bounds>> passes;
  std::vector<std::string> dropped;  ///< For an engine: what it leaves out of the graph, a clause each.
  bool reads_world = false;          ///< For an engine: whether it matters where the world's origin is.
  bool has_effects = false;          ///< Then `rg_Inputs` has `float frame_number` too, which moves the dither.
  bool is_animated = false;          ///< Whether the time can change anything.
  std::string explanation;           ///< What the planner chose, for people.
};

struct CoreResult {
  std::optional<Core> core;  ///< None if there are problems.
  Problems problems;
};

/// Reads, checks, plans and emits a graph. `check_glsl` is a `Reading`'s. `needs_cage` refuses an endless surface.
CoreResult build_core(std::string_view file, std::string_view text, const GraphOptions& options,
                      const std::function<Problems(const std::string&)>& check_glsl = {}, bool needs_cage = false);

}  // namespace raygraph
