// Draws compiled bundles on Vulkan or OpenGL, with no window. Any number of devices may be open, on one thread
// unless `DeviceOptions::any_thread` is set.
//
//     Renderer renderer = Device::open_best().load(bundle);
//     Picture picture = renderer.draw({640, 360}, {.time = 2.5, .parameters = {{"melt", {0.4F}}}});
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "raygraph/bundle.hpp"
#include "raygraph/picture.hpp"

namespace raygraph {

/// This machine cannot do it: no driver, a lost device, a feature it lacks, a size over its limit.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Mesa's software driver ended a shader's loops early, so the result would have been wrong.
struct LoopsCutShort : DeviceError {
  using DeviceError::DeviceError;
};

/// The input is wrong: the driver rejects a shader, or the bundle lacks a target, file or parameter.
struct BundleError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Api { vulkan, gl, gles };

/// `Vulkan`, `OpenGL` or `OpenGL ES`.
std::string_view api_name(Api api);

/// The target that an API loads: `spirv`, `glsl` or `essl`.
std::string_view target_of(Api api);

struct DeviceInfo {
  Api api = Api::vulkan;
  std::string name;
  bool is_gpu = false;
  int max_side = 0;  ///< Of a picture or texture.
  int max_side_3d = 0;
};

struct DeviceOptions {
  /// If set, Vulkan's validation layer must be installed. This gets its warnings and errors, and the call that
  /// caused one fails.
  std::function<void(std::string_view)> on_validation_message;
  /// Lets any thread load, and use a renderer that no other thread is using. On OpenGL each renderer then has a
  /// context of its own, which is current only during a call; the calling thread must not have another current.
  bool any_thread = false;
  /// A picture that might take longer is drawn in tiles. By default 500 on a GPU, and no limit in software.
  std::optional<double> longest_draw_ms;
};

using Point = std::array<float, 3>;

/// A camera. Its three directions are unit vectors at right angles.
struct Viewpoint {
  Point position{};
  Point forward{0, 0, -1};
  Point right{1, 0, 0};
  Point up{0, 1, 0};
  float half_height = 1;      ///< Of the picture, one unit ahead: the tangent of half the field of view.
  float target_distance = 1;  ///< An orthographic view shows what a perspective one would this far ahead.
  bool is_orthographic = false;

  bool operator==(const Viewpoint&) const = default;
};

/// What may change from one draw to the next.
struct Inputs {
  double time = 0;  ///< Seconds.
  /// By their names in the graph; the others keep their defaults. One number fills every component.
  std::map<std::string, std::vector<float>> parameters;
  std::optional<int> frame;  ///< Moves the dither. By default 60 times the time.
  // Only a frame program reads these.
  std::optional<Viewpoint> camera;  ///< In place of the graph's.
  std::array<float, 2> jitter{};    ///< How far right of and above each pixel's centre its ray passes, in pixels.
  // Only a Shadertoy file reads these.
  std::array<float, 4> mouse{};              ///< `iMouse`.
  std::array<float, 4> date{2000, 0, 1, 0};  ///< `iDate` at time 0: year, month from 0, day from 1, seconds.
  double frame_rate = 60;
};

/// What a frame program draws.
struct LinearFrame {
  /// Linear red, green and blue from 0 to 1, then the distance along the ray to the surface: huge if there is none.
  using Texel = std::array<float, 4>;

  Size size;
  Viewpoint camera;
  std::array<float, 2> jitter{};
  std::vector<Texel> texels;  ///< Top row first.
};

class Backend;
class Pipeline;
class Tiler;

/// A bundle's shaders and textures on a device, which it keeps open.
class Renderer {
 public:
  Renderer(Renderer&& other) noexcept;
  Renderer& operator=(Renderer&& other) noexcept;
  ~Renderer();

  Picture draw(Size size, const Inputs& inputs = {});

  /// Draws, reads nothing back, and gives the device's time for it in milliseconds. Not on OpenGL ES.
  double time_frame(Size size, const Inputs& inputs = {});

  /// The picture that the last `time_frame` drew.
  Picture last_picture();

  /// The surface's distance at each point. The bundle must be a distance program, and only this call takes one.
  std::vector<float> distances(std::span<const Point> points, const Inputs& inputs = {});

  /// The bundle must be a frame program, for this and the next.
  LinearFrame draw_frame(Size size, const Inputs& inputs = {});

  /// Where the graph puts its camera, at these inputs' time and parameters.
  Viewpoint own_camera(Inputs inputs = {});

  /// Gives a texture parameter the bytes of another PNG or JPEG file. A 3D texture may get other `tiles` with it.
  /// If it throws, the old image stays.
  void set_image(const std::string& parameter, std::string_view file, const std::vector<int>& tiles = {});

  /// Takes the data texture and the manifest of a bundle that `differs_only_in_data` from the one loaded.
  void set_data(const Bundle& bundle);

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }

  /// In how many pieces the last picture was drawn.
  [[nodiscard]] int last_tile_count() const { return last_tile_count_; }

 private:
  friend class Device;
  Renderer(Backend& backend, const Bundle& bundle, Stage stage, std::optional<double> longest_draw_ms);
  double run(Size size, const Inputs& inputs, bool timed = false);
  double run_picture(Size size, const Inputs& inputs, bool timed = false);
  std::vector<LinearFrame::Texel> run_frame(Size size, const Inputs& inputs);

  DeviceInfo device_;
  Manifest manifest_;
  Origin origin_ = Origin::top_left;
  Size last_size_;
  int last_tile_count_ = 0;
  std::unique_ptr<Tiler> tiler_;
  std::unique_ptr<Pipeline> pipeline_;
};

/// A shared handle: copies use the same device.
class Device {
 public:
  /// The API's GPU if it has one, else its software driver.
  static Device open(Api api, const DeviceOptions& options = {});

  /// The first of these APIs that has a GPU, else the first that has a driver.
  static Device open_best(const std::vector<Api>& apis = {Api::vulkan, Api::gl}, const DeviceOptions& options = {});

  [[nodiscard]] const DeviceInfo& info() const;

  /// Loads the bundle's `target_of(api)`, for the fragment or the compute stage.
  [[nodiscard]] Renderer load(const Bundle& bundle, Stage stage = Stage::fragment) const;

 private:
  Device(std::shared_ptr<Backend> backend, const DeviceOptions& options);

  std::shared_ptr<Backend> backend_;
  std::optional<double> longest_draw_ms_;
};

/// Whether two compilations of a graph have the same shaders, images and bindings.
bool differs_only_in_data(const Bundle& first, const Bundle& second);

/// Reads a manifest and those of its files that lie beside it.
Bundle load_bundle(const std::filesystem::path& manifest_file);

/// The bytes of a file that the bundle's manifest names. Throws `BundleError` if it is missing.
const std::string& file_of(const Bundle& bundle, const std::string& name);

/// Makes the drivers compile every shader afresh. Call it before the process opens its first device.
void disable_driver_shader_caches();

}  // namespace raygraph
