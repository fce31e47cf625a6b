// What an API must provide. Manifests, uniform bytes, limits and row order are handled once, above this.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "raygraph/device.hpp"
#include "raygraph/sampler.hpp"

namespace raygraph {

enum class TexelFormat { rgba8, rgba16f, rgba32f };

struct Texels {
  Size size;
  std::span<const std::byte> bytes;
  TexelFormat format = TexelFormat::rgba32f;
  int slices = 1;                                   ///< Of a 3D texture.
  std::vector<std::span<const std::byte>> mipmaps;  ///< The levels from 1 on.
};

inline Size mipmap_size(Size size, int level) {
  return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
}

/// A part of a target, counted from its first texel in memory.
struct Tile {
  int x = 0;
  int y = 0;
  Size size;
};

/// A target is kept for any picture that fits its corner: making it anew can take longer than drawing, and a frame
/// program's every frame follows a tiny question about its camera.
inline bool fits(Size picture, Size target) { return picture.width <= target.width && picture.height <= target.height; }

struct GroupRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// The work groups of a compute shader that cover a tile, across and down.
inline std::array<GroupRange, 2> groups_of(const Tile& tile, const OutputImage& image) {
  const auto cover = [](int start, int length, int step) {
    const int first = start / step;
    return GroupRange{static_cast<std::uint32_t>(first),
                      static_cast<std::uint32_t>((start + length + step - 1) / step - first)};
  };
  return {cover(tile.x, tile.size.width, image.work_group[0]), cover(tile.y, tile.size.height, image.work_group[1])};
}

struct ShaderCode {
  Shader shader;
  std::string_view bytes;
};

struct PipelineSource {
  const Manifest& manifest;
  Stage stage = Stage::fragment;
  std::vector<ShaderCode> shaders;  ///< A vertex and a fragment shader, or a compute shader.
  TexelFormat format = TexelFormat::rgba8;
  OutputImage image;  ///< For the compute stage.
};

/// Shaders with their uniform buffer, textures and target. Every call returns when the device has done it.
class Pipeline {
 public:
  virtual ~Pipeline() = default;

  /// Replaces the manifest's texture of that index.
  virtual void upload(std::size_t texture, const Texels& texels) = 0;
  /// Draws one tile of a picture of this size, which starts with the tile at 0, 0.
  virtual void run(Size size, const Tile& tile, std::span<const std::byte> uniforms) = 0;
  [[nodiscard]] virtual bool can_draw_tiles() const { return true; }
  /// The device's own measure of the last run.
  virtual double elapsed_ms() = 0;
  /// The last run's picture, row 0 first.
  virtual void read(std::span<std::byte> texels) = 0;
};

class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  virtual std::unique_ptr<Pipeline> create_pipeline(const PipelineSource& source) = 0;
};

std::shared_ptr<Backend> open_vulkan(const DeviceOptions& options);
std::shared_ptr<Backend> open_gl(Api api, const DeviceOptions& options);

}  // namespace raygraph
