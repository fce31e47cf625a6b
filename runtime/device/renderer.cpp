#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "compiler/bundle/image.hpp"
#include "runtime/device/backend.hpp"
#include "runtime/device/uniforms.hpp"

namespace raygraph {
namespace {

using Texel = std::array<float, 4>;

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
  if (manifest.block_size < sizeof(float) || manifest.block_size > max_block_size) {
    throw BundleError(fmt::format("a uniform block cannot have {} bytes", manifest.block_size));
  }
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

void require_fit(Size size, const DeviceInfo& device) {
  if (std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= device.max_side) return;
  throw DeviceError(fmt::format("{} takes sizes from 1 to {} a side, not {}x{}", device.name, device.max_side,
                                size.width, size.height));
}

void require_complete(std::size_t unfinished, std::size_t all, std::string_view unit, const DeviceInfo& device) {
  if (unfinished == 0) return;
  if (device.is_gpu)
    throw DeviceError(fmt::format("{} left {} of {} {} unfinished", device.name, unfinished, all, unit));
  throw LoopsCutShort(
      fmt::format("loops cut short in {} of {} {}: the software driver stops a shader's loops after 65,535 iterations",
                  unfinished, all, unit));
}

void upload_data(Pipeline& pipeline, std::size_t index, const Texture& texture, std::string_view texels,
                 const DeviceInfo& device) {
  const Size size{texture.width, texture.height};
  if (texels.size() != size.area() * sizeof(Texel)) {
    throw BundleError(fmt::format("{} does not hold {}x{} texels", texture.file, size.width, size.height));
  }
  require_fit(size, device);
  pipeline.upload(index, size, std::as_bytes(std::span(texels)));
}

/// The file's own size counts, so that another picture can be put in its place.
void upload_image(Pipeline& pipeline, std::size_t index, const Texture& texture, std::string_view bytes,
                  const DeviceInfo& device) {
  const std::optional<DecodedImage> image = decode_image(bytes);
  if (!image) {
    throw BundleError(
        fmt::format("{} is not a PNG or JPEG file of at most {} pixels a side", texture.file, max_image_side));
  }
  const Size size{image->width, image->height};
  require_fit(size, device);
  pipeline.upload(index, size, std::as_bytes(std::span(image->rgba)));
}

void flip_rows(Picture& picture) {
  const std::ptrdiff_t row = std::ptrdiff_t{picture.size.width} * Picture::channels;
  for (auto top = picture.rgba.begin(), bottom = picture.rgba.end() - row; top < bottom; top += row, bottom -= row) {
    std::swap_ranges(top, top + row, bottom);
  }
}

}  // namespace

Renderer::Renderer(Backend& backend, const Bundle& bundle, Stage stage)
    : device_(backend.info()), manifest_(bundle.manifest) {
  const PipelineSource source = pipeline_source(bundle, device_.api, stage);
  origin_ = source.shaders.back().shader.origin;
  pipeline_ = backend.create_pipeline(source);
  for (std::size_t index = 0; index < manifest_.textures.size(); ++index) {
    const Texture& texture = manifest_.textures[index];
    if (texture.role == "points" && manifest_.program == Program::distance) continue;
    const auto upload = texture.role == "image" ? upload_image : upload_data;
    upload(*pipeline_, index, texture, file_of(bundle, texture.file), device_);
  }
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::run(Size size, const Inputs& inputs) {
  require_fit(size, device_);
  const std::vector<float> uniforms = pack_uniforms(manifest_, size, inputs);
  last_size_ = {};
  pipeline_->run(size, std::as_bytes(std::span(uniforms)));
}

void Renderer::run_picture(Size size, const Inputs& inputs) {
  if (manifest_.program != Program::picture) throw BundleError(manifest_.name + " is not a picture program");
  run(size, inputs);
  last_size_ = size;
}

Picture Renderer::draw(Size size, const Inputs& inputs) {
  run_picture(size, inputs);
  return last_picture();
}

double Renderer::time_frame(Size size, const Inputs& inputs) {
  const auto start = std::chrono::steady_clock::now();
  run_picture(size, inputs);
  const std::chrono::duration<double, std::milli> waited = std::chrono::steady_clock::now() - start;
  const double queried = pipeline_->elapsed_ms();
  // Mesa 22.3's llvmpipe answers OpenGL's query with a fraction of the time, or 0. It draws while the caller waits.
  return device_.api == Api::gl && !device_.is_gpu ? waited.count() : queried;
}

Picture Renderer::last_picture() {
  if (last_size_.area() == 0) throw std::logic_error("no picture has been drawn");
  Picture picture{last_size_, std::vector<std::uint8_t>(last_size_.area() * Picture::channels)};
  pipeline_->read(std::as_writable_bytes(std::span(picture.rgba)));
  std::size_t unfinished = 0;
  for (std::size_t alpha = 3; alpha < picture.rgba.size(); alpha += Picture::channels) {
    if (picture.rgba[alpha] == 0) ++unfinished;
  }
  require_complete(unfinished, last_size_.area(), "pixels", device_);
  if (origin_ == Origin::bottom_left) flip_rows(picture);
  return picture;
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
    pipeline_->upload(static_cast<std::size_t>(texture - manifest_.textures.begin()), size,
                      std::as_bytes(std::span(texels)));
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
