// From a bundle's files to a pipeline's textures.
#pragma once

#include "runtime/device/backend.hpp"

namespace raygraph {

/// Throws `DeviceError` unless the device takes a picture or texture of this size.
void require_fit(Size size, const DeviceInfo& device);

/// Throws `BundleError` if a Shadertoy channel is read and has no image.
void require_images(const Manifest& manifest);

/// Throws `BundleError` unless the image divides into these columns and rows. `name` is what the message calls it.
void require_tiles(const Texture& texture, std::string_view name, double columns, double rows);

void upload_data(Pipeline& pipeline, std::size_t index, const Texture& texture, std::string_view texels,
                 const DeviceInfo& device);

/// Gives the texture with the file's own size, which counts, so that another picture can be put in its place.
Texture upload_image(Pipeline& pipeline, std::size_t index, Texture texture, std::string_view bytes,
                     const DeviceInfo& device);

}  // namespace raygraph
