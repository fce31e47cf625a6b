#include "runtime/vulkan/vulkan_resources.hpp"

#include <cstring>

namespace raygraph {
namespace {

constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, 1};

VulkanBuffer make_buffer(const VulkanBackend& backend, std::size_t size, VkBufferUsageFlags usage,
                         VkMemoryPropertyFlags needed, VkMemoryPropertyFlags preferred) {
  VulkanBuffer buffer;
  buffer.handle =
      backend.make(vkCreateBuffer, vkDestroyBuffer,
                   {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage}, "make a buffer");
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(backend.device(), buffer.handle.get(), &requirements);
  buffer.memory = backend.allocate(requirements, needed, preferred);
  check(vkBindBufferMemory(backend.device(), buffer.handle.get(), buffer.memory.get(), 0), "make a buffer");
  return buffer;
}

Staging take_staging(const VulkanBackend& backend, std::size_t size) {
  if (Staging kept = backend.exchange_staging({}); kept.bytes.size() >= size) return kept;
  VulkanBuffer buffer = make_buffer(backend, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                    VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
  void* bytes = nullptr;
  check(vkMapMemory(backend.device(), buffer.memory.get(), 0, VK_WHOLE_SIZE, 0, &bytes), "map memory");
  return {std::move(buffer), {static_cast<std::byte*>(bytes), size}};
}

/// Mapping fresh memory takes longer than the transfer, so the device keeps a buffer for all its pipelines.
void give_back(const VulkanBackend& backend, Staging staging) {
  constexpr std::size_t most_kept = Size{4096, 2160}.area() * sizeof(LinearFrame::Texel);
  if (staging.bytes.size() <= most_kept) backend.exchange_staging(std::move(staging));
}

VkBufferImageCopy copy_region(Size size, int slices = 1) {
  const VkExtent2D extent = vulkan_extent(size);
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
          .imageExtent = {extent.width, extent.height, static_cast<std::uint32_t>(slices)}};
}

}  // namespace

VkFormat vulkan_format(TexelFormat format) {
  if (format == TexelFormat::rgba16f) return VK_FORMAT_R16G16B16A16_SFLOAT;
  return format == TexelFormat::rgba8 ? VK_FORMAT_R8G8B8A8_UNORM : VK_FORMAT_R32G32B32A32_SFLOAT;
}

VkExtent2D vulkan_extent(Size size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
}

VulkanBuffer make_uniform_buffer(const VulkanBackend& backend, std::size_t size) {
  return make_buffer(backend, size, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0,
                     VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

VulkanImage make_image(const VulkanBackend& backend, Size size, TexelFormat format, VkImageUsageFlags usage,
                       std::optional<int> slices, std::uint32_t levels) {
  VulkanImage image{size};
  image.handle = backend.make(vkCreateImage, vkDestroyImage,
                              {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = slices ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                               .format = vulkan_format(format),
                               .extent = copy_region(size, slices.value_or(1)).imageExtent,
                               .mipLevels = levels,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .tiling = VK_IMAGE_TILING_OPTIMAL,
                               .usage = usage},
                              "make an image");
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(backend.device(), image.handle.get(), &requirements);
  image.memory = backend.allocate(requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vkBindImageMemory(backend.device(), image.handle.get(), image.memory.get(), 0), "make an image");
  image.view = backend.make(vkCreateImageView, vkDestroyImageView,
                            {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                             .image = image.handle.get(),
                             .viewType = slices ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D,
                             .format = vulkan_format(format),
                             .subresourceRange = whole_image},
                            "make an image view");
  return image;
}

VulkanImage make_texture(const VulkanBackend& backend, const Texture& texture, const Texels& texels) {
  std::vector levels = {texels.bytes};
  levels.insert(levels.end(), texels.mipmaps.begin(), texels.mipmaps.end());
  std::vector<VkBufferImageCopy> regions;
  std::size_t byte_count = 0;
  for (int level = 0; level < std::ssize(levels); ++level) {
    VkBufferImageCopy& region = regions.emplace_back(copy_region(mipmap_size(texels.size, level), texels.slices));
    region.imageSubresource.mipLevel = static_cast<std::uint32_t>(level);
    region.bufferOffset = byte_count;
    byte_count += levels[region.imageSubresource.mipLevel].size();
  }
  const auto count = static_cast<std::uint32_t>(levels.size());
  VulkanImage image =
      make_image(backend, texels.size, texels.format, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                 texture.is_3d() ? std::optional(texels.slices) : std::nullopt, count);
  Staging staging = take_staging(backend, byte_count);
  for (std::size_t level = 0; level < levels.size(); ++level) {
    std::ranges::copy(levels[level], staging.bytes.data() + regions[level].bufferOffset);
  }
  backend.submit([&](VkCommandBuffer commands) {
    constexpr VkImageLayout filling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    full_barrier(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, filling);
    vkCmdCopyBufferToImage(commands, staging.buffer.handle.get(), image.handle.get(), filling, count, regions.data());
    full_barrier(commands, image, filling, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  });
  give_back(backend, std::move(staging));
  return image;
}

void read_image(const VulkanBackend& backend, const VulkanImage& image, VkImageLayout layout, Size size,
                std::span<std::byte> texels) {
  Staging staging = take_staging(backend, texels.size());
  backend.submit([&](VkCommandBuffer commands) {
    constexpr VkImageLayout reading = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkBufferImageCopy region = copy_region(size);
    full_barrier(commands, image, layout, reading);
    vkCmdCopyImageToBuffer(commands, image.handle.get(), reading, staging.buffer.handle.get(), 1, &region);
    const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         nullptr, 0, nullptr);
  });
  std::memcpy(texels.data(), staging.bytes.data(), texels.size());
  give_back(backend, std::move(staging));
}

void full_barrier(VkCommandBuffer commands, const VulkanImage& image, VkImageLayout from, VkImageLayout to) {
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  const VkImageMemoryBarrier layout{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = memory.srcAccessMask,
                                    .dstAccessMask = memory.dstAccessMask,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image.handle.get(),
                                    .subresourceRange = whole_image};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory,
                       0, nullptr, 1, &layout);
}

}  // namespace raygraph
