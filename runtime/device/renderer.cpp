#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "runtime/device/backend.hpp"
#include "runtime/device/textures.hpp"
#include "runtime/device/tiler.hpp"
#include "runtime/device/uniforms.hpp"

namespace raygraph {
namespace {

using Texel = LinearFrame::Texel;

constexpr std::uint32_t max_block_size = 65536;
constexpr std::size_t points_per_row = 1024;
constexpr std::size_t points_per_batch = points_per_row * 1024;

ShaderCode shader_of(const Bundle& bundle, Api api, Stage stage) {
  const auto target = bundle.manifest.targets.find(std::string(target_of(api)));
  if (target == bundle.manifest.targets.end()) {
    throw BundleError(fmt::format("{} was compiled without the target {}, which {} needs", bundle.manifest.name,
                                  target_of(api), api_name(api)));
  }
  const auto shader = std::ranges::find(target->second, stage, &Shader::stage);
  if (shader == target->second.end()) {
    throw BundleError(fmt::format("{} was not compiled for the {} stage", bundle.manifest.name,
                                  stage == Stage::compute ? "compute" : "fragment"));
  }
  return {*shader, file_of(bundle, shader->file)};
}

PipelineSource pipeline_source(const Bundle& bundle, Api api, Stage stage) {
  const Manifest& manifest = bundle.manifest;
  if (manifest.program == Program::shader) {
    throw BundleError(manifest.name + " is a transpiled shader, which needs its own host to draw it");
  }
  if (manifest.block_size < sizeof(float) || manifest.block_size > max_block_size) {
    throw BundleError(fmt::format("a uniform block cannot have {} bytes", manifest.block_size));
  }
  require_images(manifest);
  PipelineSource source{manifest, stage};
  if (stage != Stage::compute) source.shaders.push_back(shader_of(bundle, api, Stage::vertex));
  source.shaders.push_back(shader_of(bundle, api, stage));
  source.format = manifest.program == Program::picture ? TexelFormat::rgba8 : TexelFormat::rgba32f;
  source.image = manifest.image.value_or(OutputImage{});
  if (stage == Stage::compute && std::ranges::min(source.image.work_group) < 1) {
    throw BundleError("the manifest gives the compute stage no image or work group");
  }
  return source;
}

void require_complete(std::size_t unfinished, std::size_t all, std::string_view unit, const DeviceInfo& device) {
  if (unfinished == 0) return;
  if (device.is_gpu)
    throw DeviceError(fmt::format("{} left {} of {} {} unfinished", device.name, unfinished, all, unit));
  throw LoopsCutShort(
      fmt::format("loops cut short in {} of {} {}: the software driver stops a shader's loops after 65,535 iterations",
                  unfinished, all, unit));
}

template <typename T>
void flip_rows(std::vector<T>& items, int height) {
  const std::ptrdiff_t row = std::ssize(items) / height;
  for (auto top = items.begin(), bottom = items.end() - row; top < bottom; top += row, bottom -= row) {
    std::swap_ranges(top, top + row, bottom);
  }
}

std::string image_name(const std::string& parameter) { return fmt::format(R"(the image of "{}")", parameter); }

}  // namespace

Renderer::Renderer(Backend& backend, const Bundle& bundle, Stage stage, std::optional<double> longest_draw_ms)
    : device_(backend.info()), manifest_(bundle.manifest) {
  const PipelineSource source = pipeline_source(bundle, device_.api, stage);
  origin_ = source.shaders.back().shader.origin;
  pipeline_ = backend.create_pipeline(source);
  if (longest_draw_ms && pipeline_->can_draw_tiles()) tiler_ = std::make_unique<Tiler>(*longest_draw_ms);
  for (std::size_t index = 0; index < manifest_.textures.size(); ++index) {
    Texture& texture = manifest_.textures[index];
    if (texture.role == "points" && manifest_.program == Program::distance) continue;
    if (texture.is_image()) {
      texture = upload_image(*pipeline_, index, texture, file_of(bundle, texture.file), device_);
    } else {
      upload_data(*pipeline_, index, texture, file_of(bundle, texture.file), device_);
    }
  }
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::set_image(const std::string& parameter, std::string_view file, const std::vector<int>& tiles) {
  if (find_parameter(manifest_, parameter).components != 0)
    throw BundleError(fmt::format(R"(parameter "{}" is no texture)", parameter));
  const auto texture = std::ranges::find(manifest_.textures, parameter, &Texture::parameter);
  if (texture == manifest_.textures.end()) return;  // Nothing reads it.
  Texture replacement = *texture;
  replacement.file = image_name(parameter);
  if (!tiles.empty() && tiles != texture->tiles) {
    if (!texture->is_3d())
      throw BundleError(fmt::format(R"(parameter "{}" is no 3D texture, so the graph sets its tiles)", parameter));
    replacement.tiles = tiles;
  }
  *texture = upload_image(*pipeline_, static_cast<std::size_t>(texture - manifest_.textures.begin()), replacement, file,
                          device_);
}

bool differs_only_in_data(const Bundle& first, const Bundle& second) {
  const auto interface = [](Manifest manifest) {
    manifest.parameters.clear();
    manifest.bounds.reset();
    for (Texture& texture : manifest.textures) {
      if (texture.role == "data") texture.height = 0;
    }
    return to_json(manifest);
  };
  const auto is_same_or_data = [&](const auto& file) {
    const auto& [name, bytes] = file;
    const auto texture = std::ranges::find(first.manifest.textures, name, &Texture::file);
    if (texture != first.manifest.textures.end() && texture->role == "data") return true;
    const auto other = second.files.find(name);
    return name == manifest_file_name(first.manifest.name) || (other != second.files.end() && other->second == bytes);
  };
  return interface(first.manifest) == interface(second.manifest) && std::ranges::all_of(first.files, is_same_or_data);
}

void Renderer::set_data(const Bundle& bundle) {
  Manifest manifest = bundle.manifest;
  if (!std::ranges::equal(manifest.textures, manifest_.textures, {}, &Texture::role, &Texture::role) ||
      manifest.block_size != manifest_.block_size || manifest.program != manifest_.program) {
    throw BundleError(fmt::format("{} does not fit the shaders that are loaded", manifest.name));
  }
  for (std::size_t index = 0; index < manifest.textures.size(); ++index) {
    Texture& texture = manifest.textures[index];
    if (texture.role == "data") {
      upload_data(*pipeline_, index, texture, file_of(bundle, texture.file), device_);
    } else {
      texture = manifest_.textures[index];
    }
  }
  manifest_ = std::move(manifest);
  if (tiler_) tiler_->forget();
}

double Renderer::run(Size size, const Inputs& inputs, bool timed) {
  require_fit(size, device_);
  const int spare = spare_rows(manifest_, origin_, size);
  const std::vector<float> uniforms = pack_uniforms(manifest_, size, inputs, spare);
  size.height += spare;
  for (const Texture& sheet : manifest_.textures) {
    if (sheet.tiles_parameter.empty()) continue;
    const Parameter& parameter = find_parameter(manifest_, sheet.tiles_parameter);
    std::vector<float> tiles = parameter_value(parameter, inputs);
    for (float& count : tiles) count = std::max(parameter.kind == "integer" ? std::floor(count + 0.5F) : count, 1.0F);
    if (!tiles.empty()) require_tiles(sheet, sheet.file, tiles.front(), tiles.back());
  }
  last_size_ = {};
  last_tile_count_ = 0;
  double device_ms = 0;
  const auto draw_tile = [&](const Tile& tile) {
    const auto start = std::chrono::steady_clock::now();
    pipeline_->run(size, tile, std::as_bytes(std::span(uniforms)));
    const std::chrono::duration<double, std::milli> waited = std::chrono::steady_clock::now() - start;
    ++last_tile_count_;
    if (timed) {
      const double queried = pipeline_->elapsed_ms();
      // Mesa 22.3's llvmpipe answers OpenGL's query with a fraction of the time, or 0. It draws while the caller waits.
      device_ms += device_.api == Api::gl && !device_.is_gpu ? waited.count() : queried;
    }
    return waited.count();
  };
  if (tiler_) {
    tiler_->cover(size, draw_tile);
  } else {
    draw_tile({.size = size});
  }
  return device_ms;
}

double Renderer::run_picture(Size size, const Inputs& inputs, bool timed) {
  if (manifest_.program != Program::picture) throw BundleError(manifest_.name + " is not a picture program");
  const double device_ms = run(size, inputs, timed);
  last_size_ = size;
  return device_ms;
}

Picture Renderer::draw(Size size, const Inputs& inputs) {
  run_picture(size, inputs);
  return last_picture();
}

double Renderer::time_frame(Size size, const Inputs& inputs) { return run_picture(size, inputs, true); }

Picture Renderer::last_picture() {
  if (last_size_.area() == 0) throw std::logic_error("no picture has been drawn");
  const Size drawn{last_size_.width, last_size_.height + spare_rows(manifest_, origin_, last_size_)};
  Picture picture{last_size_, std::vector<std::uint8_t>(drawn.area() * Picture::channels)};
  pipeline_->read(std::as_writable_bytes(std::span(picture.rgba)));
  const auto kept = static_cast<std::ptrdiff_t>(last_size_.area() * Picture::channels);
  picture.rgba.erase(picture.rgba.begin(), picture.rgba.end() - kept);
  std::size_t unfinished = 0;
  for (std::size_t alpha = 3; alpha < picture.rgba.size(); alpha += Picture::channels) {
    if (picture.rgba[alpha] == 0) ++unfinished;
  }
  require_complete(unfinished, last_size_.area(), "pixels", device_);
  if (origin_ == Origin::bottom_left) flip_rows(picture.rgba, last_size_.height);
  return picture;
}

std::vector<Texel> Renderer::run_frame(Size size, const Inputs& inputs) {
  if (manifest_.program != Program::frame) throw BundleError(manifest_.name + " is not a frame program");
  run(size, inputs);
  std::vector<Texel> texels(size.area());
  pipeline_->read(std::as_writable_bytes(std::span(texels)));
  const auto unfinished = std::ranges::count(texels, 0.0F, [](const Texel& texel) { return texel[3]; });
  require_complete(static_cast<std::size_t>(unfinished), texels.size(), "pixels", device_);
  if (origin_ == Origin::bottom_left) flip_rows(texels, size.height);
  return texels;
}

Viewpoint Renderer::own_camera(Inputs inputs) {
  inputs.camera.reset();
  const std::vector<Texel> texels = run_frame({camera_roles.size(), 1}, inputs);
  const auto vector = [&](std::size_t i) { return Point{texels[i][0], texels[i][1], texels[i][2]}; };
  const Point lens = vector(4);
  return {vector(0), vector(1), vector(2), vector(3), lens[0], lens[1], lens[2] != 0};
}

LinearFrame Renderer::draw_frame(Size size, const Inputs& inputs) {
  const Viewpoint camera = inputs.camera ? *inputs.camera : own_camera(inputs);
  Inputs with_camera = inputs;
  with_camera.camera = camera;
  return {size, camera, inputs.jitter, run_frame(size, with_camera)};
}

std::vector<float> Renderer::distances(std::span<const Point> points, const Inputs& inputs) {
  const auto texture = std::ranges::find(manifest_.textures, "points", &Texture::role);
  if (manifest_.program != Program::distance || texture == manifest_.textures.end()) {
    throw BundleError(manifest_.name + " is not a distance program");
  }
  std::vector<float> distances;
  std::size_t unfinished = 0;
  while (distances.size() < points.size()) {
    const auto batch = points.subspan(distances.size(), std::min(points.size() - distances.size(), points_per_batch));
    const std::size_t width = std::min(batch.size(), points_per_row);
    const Size size{static_cast<int>(width), static_cast<int>((batch.size() + width - 1) / width)};
    std::vector<Texel> texels(size.area());
    std::ranges::transform(batch, texels.begin(), [](const Point& p) { return Texel{p[0], p[1], p[2], 0}; });
    pipeline_->upload(static_cast<std::size_t>(texture - manifest_.textures.begin()),
                      {size, std::as_bytes(std::span(texels))});
    run(size, inputs);
    pipeline_->read(std::as_writable_bytes(std::span(texels)));
    for (const Texel& texel : std::span(texels).first(batch.size())) {
      distances.push_back(texel[0]);
      if (texel[3] == 0) ++unfinished;
    }
  }
  require_complete(unfinished, points.size(), "points", device_);
  return distances;
}

}  // namespace raygraph
