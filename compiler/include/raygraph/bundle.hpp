// What the compiler writes and a renderer loads. The manifest alone says how to bind the files.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raygraph {

enum class Stage { vertex, fragment, compute };

/// What the shaders compute.
enum class Program {
  picture,   ///< A colour for each pixel, for an 8-bit target that does no encoding.
  distance,  ///< In red, the surface's distance from the xyz of the same texel of the `points` texture.
};

/// The corner of the upright picture at which row 0 of the render target or output image starts.
enum class Origin { top_left, bottom_left };

/// A parameter of the graph. Every component is a float, also for the kinds `integer` and `boolean`.
struct Parameter {
  std::string name;        ///< As in the graph: any text.
  std::string identifier;  ///< Its name in shaders: unique, and legal in every language.
  std::string kind;
  int components = 1;  ///< 1 to 4; 0 for the kinds `texture` and `texture3d`, which take no uniform.
  std::vector<float> default_value;
  std::vector<float> min;  ///< Empty if there is none.
  std::vector<float> max;
  std::string default_file;  ///< A texture's default.
  std::string label;
  std::string group;
  std::string description;
};

/// A member of the one uniform block, made of floats. Its offset is the same on every target.
struct Uniform {
  std::string identifier;
  std::string role;       ///< `resolution`, `time`, `time_residual`, `parameter`, or a Shadertoy file's `frame`.
  std::string parameter;  ///< The parameter's name, for that role.
  int components = 1;
  std::uint32_t offset = 0;
};

/// An RGBA32F texture that is read with `texelFetch`.
struct Texture {
  std::string identifier;
  std::string role;  ///< `data`, `image`, or `points` for the positions that a distance program is asked about.
  /// For `data`: little-endian floats, row 0 first, no header. For an `image`: a PNG or JPEG file, whose top row is
  /// row 0 and whose channels go from 0 to 1 with no change of gamma. Empty if the renderer supplies the texels.
  std::string file;
  int width = 0;
  int height = 0;
  int binding = 0;
  std::string parameter;  ///< The texture parameter that an `image` is the default of, if any.
};

/// What the compute stage writes to, one invocation a texel.
struct OutputImage {
  std::string identifier;
  std::string format;  ///< `rgba8`, or `rgba32f` for a distance program.
  int binding = 0;
  std::array<int, 2> work_group{};
};

struct Shader {
  Stage stage = Stage::fragment;
  std::string file;
  std::string entry;
  Origin origin = Origin::top_left;  ///< The same for all of a target's shaders. A distance program has no up.
};

struct Bounds {
  std::array<float, 3> min{};
  std::array<float, 3> max{};
};

/// Bindings are those of Vulkan's set 0. GLSL 3.3 and ESSL cannot state them: there, bind by name.
/// Every program writes alpha 1, or 0 where the driver cut its loops short.
struct Manifest {
  std::string name;
  Program program = Program::picture;
  std::map<std::string, std::vector<Shader>> targets;  ///< By target name.
  std::string block_name;
  int block_binding = 0;
  std::uint32_t block_size = 0;
  std::vector<Uniform> uniforms;
  std::vector<Parameter> parameters;
  std::vector<Texture> textures;
  std::optional<OutputImage> image;  ///< For the compute stage.
  std::optional<Bounds> bounds;      ///< Of the surface, over all times and parameter values. None if it is endless.
};

struct Bundle {
  Manifest manifest;
  std::map<std::string, std::string> files;  ///< Bytes by file name, the manifest's own JSON among them.
};

/// `NAME.manifest.json`.
std::string manifest_file_name(std::string_view name);

std::string to_json(const Manifest& manifest);

/// Throws `std::runtime_error` if the text is not a manifest of this version.
Manifest manifest_from_json(std::string_view text);

}  // namespace raygraph
