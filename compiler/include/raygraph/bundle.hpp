// What the compiler writes and a renderer loads. The manifest alone says how to bind the files.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace raygraph {

enum class Stage { vertex, fragment, compute };

/// What the shaders compute.
enum class Program {
  picture,   ///< A colour for each pixel, for an 8-bit target that does no encoding.
  distance,  ///< In red, the surface's distance from the xyz of the same texel of the `points` texture.
  /// A picture to accumulate, seen from the camera in the uniforms: linear colour, and in alpha the distance along the
  /// ray to the surface. With `camera_query` set, the first five texels of a row hold the graph's own camera instead.
  frame,
  shader,  ///< Hand-written, and transpiled: `Manifest::reflection` says how to bind it.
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
  std::vector<int> tiles;  ///< The columns and rows of a `texture3d`'s default, if it states them.
};

/// A member of the one uniform block, made of floats. Its offset is the same on every target.
struct Uniform {
  std::string identifier;
  /// `resolution`, `time`, `time_residual`, `parameter` or `frame`; in a frame program also `jitter`, `camera_query`
  /// and each of `camera_roles`.
  std::string role;
  std::string parameter;  ///< The parameter's name, for that role.
  int components = 1;
  std::uint32_t offset = 0;
};

/// Three floats each. The lens is the picture's half height one unit ahead, the distance to the target, and 1 for an
/// orthographic view.
inline constexpr std::array<std::string_view, 5> camera_roles = {"camera_position", "camera_forward", "camera_right",
                                                                 "camera_up", "camera_lens"};

/// An RGBA texture that is read with `texelFetch`, unless it names a sampler.
struct Texture {
  std::string identifier;
  /// `data`, `image`, `image_3d` for a 3D texture whose slices are the tiles of an image, or `points` for the positions
  /// that a distance program is asked about.
  std::string role;
  /// For `data`: little-endian floats, row 0 first, no header. For an `image`: a PNG or JPEG file, whose top row is
  /// row 0 and whose channels go from 0 to 1 with no change of gamma. Empty if the renderer supplies the texels.
  std::string file;
  int width = 0;
  int height = 0;
  int binding = 0;
  std::string parameter;  ///< The texture parameter that an `image` is the default of, if any.
  /// A sheet's columns and rows, if they are fixed. Slices run along the rows, from the top left.
  std::vector<int> tiles;
  std::string tiles_parameter;  ///< The parameter that gives them, if one does.
  std::string sampler;          ///< `linear_repeat`, or empty if any will do. No mipmap is ever read.

  [[nodiscard]] bool is_3d() const { return role == "image_3d"; }
  [[nodiscard]] bool is_image() const { return role == "image" || is_3d(); }
};

/// What the compute stage writes to, one invocation a texel.
struct OutputImage {
  std::string identifier;
  std::string format;  ///< `rgba8`, or `rgba32f` for a distance or frame program.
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

/// A scalar, vector or matrix in a block, or an array of them. Its place is the same on every target.
struct Member {
  std::string identifier;  ///< A path, such as `lights[1].color`.
  std::string type;        ///< As GLSL spells it. A `bool` is a `uint`.
  std::uint32_t offset = 0;
  std::optional<std::uint32_t> count;  ///< An array's length: 0 if the buffer's size decides it.
  std::optional<std::uint32_t> array_stride;
  std::optional<std::uint32_t> matrix_stride;
  std::optional<bool> is_row_major;
};

/// What a hand-written shader has the host bind.
struct Resource {
  std::string identifier;
  /// `uniform_block`, `push_constants`, `buffer`, `sampled_texture`, `texture`, `sampler` or `image`.
  std::string kind;
  std::string type;  ///< Of a texture or image, such as `sampler2D`.
  int set = 0;       ///< Vulkan's.
  int binding = 0;   ///< Vulkan's.
  int slot = 0;      ///< The register, index or unit on the other targets.
  std::optional<std::uint32_t> count;
  std::optional<std::uint32_t> size;  ///< Of a block, in bytes.
  std::vector<Member> members;
  std::string hlsl_register;
  std::vector<std::string> gl_names;  ///< What to look up in OpenGL. A texture has one for each sampler that reads it.
};

/// An input or output of a hand-written stage.
struct Varying {
  Stage stage = Stage::fragment;
  std::string identifier;
  std::string type;
  int location = 0;
  std::optional<std::uint32_t> count;
};

struct Reflection {
  std::vector<Resource> resources;
  std::vector<Varying> inputs;
  std::vector<Varying> outputs;
  std::vector<std::uint32_t> work_group;  ///< For a compute stage.
};

/// Bindings are those of Vulkan's set 0. GLSL 3.3 and ESSL cannot state them: there, bind by name.
/// Every program writes an alpha above 0, or 0 where the driver cut its loops short.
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
  std::optional<bool> is_animated;   ///< For a frame program: whether the time can change its picture.
  std::optional<Reflection> reflection;  ///< For a hand-written shader.
};

struct Bundle {
  Manifest manifest;
  std::map<std::string, std::string> files;  ///< Bytes by file name, the manifest's own JSON among them.
  std::set<std::string> kept;  ///< Materials and scenes, which users edit: write them only where they are missing.
};

/// `NAME.manifest.json`.
std::string manifest_file_name(std::string_view name);

std::string to_json(const Manifest& manifest);

/// Throws `std::runtime_error` if the text is not a manifest of this version.
Manifest manifest_from_json(std::string_view text);

}  // namespace raygraph
