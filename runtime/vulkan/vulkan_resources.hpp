// Buffers and images, and moving texels between them and the host.
#pragma once

#include "runtime/vulkan/vulkan_backend.hpp"

namespace raygraph {

/// Device-local, with optimal tiling.
struct VulkanImage {
  Size size;
  Owned<VkDeviceMemory> memory;
  Owned<VkImage> handle;
  Owned<VkImageView> view;
};

VkFormat vulkan_format(TexelFormat format);
VkExtent2D vulkan_extent(Size size);

/// Device-local, to be filled by `vkCmdUpdateBuffer`.
VulkanBuffer make_uniform_buffer(const VulkanBackend& backend, std::size_t size);

/// With `slices`, a 3D image.
VulkanImage make_image(const VulkanBackend& backend, Size size, TexelFormat format, VkImageUsageFlags usage,
                       std::optional<int> slices = {}, std::uint32_t levels = 1);

/// An image in the layout for shaders to read.
VulkanImage make_texture(const VulkanBackend& backend, const Texture& texture, const Texels& texels);

/// Reads a corner of this size, and leaves the image in the layout for transfers.
void read_image(const VulkanBackend& backend, const VulkanImage& image, VkImageLayout layout, Size size,
                std::span<std::byte> texels);

/// Changes an image's layout between all earlier and all later work. No barrier is timed, so none need be finer.
void full_barrier(VkCommandBuffer commands, const VulkanImage& image, VkImageLayout from, VkImageLayout to);

}  // namespace raygraph
