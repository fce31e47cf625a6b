#include <algorithm>

#include "runtime/vulkan/vulkan_resources.hpp"
#include "runtime/vulkan/vulkan_shaders.hpp"

namespace raygraph {
namespace {

/// How a stage uses its target.
struct StageUse {
  VkPipelineBindPoint bind_point;
  VkImageUsageFlags usage;
  VkImageLayout layout;
};

constexpr StageUse fragment_use{VK_PIPELINE_BIND_POINT_GRAPHICS, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
constexpr StageUse compute_use{VK_PIPELINE_BIND_POINT_COMPUTE, VK_IMAGE_USAGE_STORAGE_BIT, VK_IMAGE_LAYOUT_GENERAL};

/// The uniform block, then the textures, then the compute stage's image.
std::vector<VkDescriptorSetLayoutBinding> bindings_of(const PipelineSource& source) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  const auto add = [&](int binding, VkDescriptorType type) {
    bindings.push_back({static_cast<std::uint32_t>(binding), type, 1, VK_SHADER_STAGE_ALL, nullptr});
  };
  add(source.manifest.block_binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
  for (const Texture& texture : source.manifest.textures)
    add(texture.binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
  if (source.stage == Stage::compute) add(source.image.binding, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
  return bindings;
}

Owned<VkSampler> make_sampler(const VulkanBackend& backend, const Sampler& sampler) {
  const VkFilter filter = sampler.filter == Sampler::Filter::nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
  const bool has_mipmaps = sampler.filter == Sampler::Filter::mipmap;
  const auto wrap = sampler.repeats ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return backend.make(vkCreateSampler, vkDestroySampler,
                      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                       .magFilter = filter,
                       .minFilter = filter,
                       .mipmapMode = has_mipmaps ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                       .addressModeU = wrap,
                       .addressModeV = wrap,
                       .addressModeW = wrap,
                       .maxLod = has_mipmaps ? VK_LOD_CLAMP_NONE : 0},
                      "make a sampler");
}

class VulkanPipeline final : public Pipeline {
 public:
  VulkanPipeline(std::shared_ptr<const VulkanBackend> backend, const PipelineSource& source)
      : backend_(std::move(backend)),
        is_compute_(source.stage == Stage::compute),
        use_(is_compute_ ? compute_use : fragment_use),
        format_(source.format),
        image_(source.image),
        bindings_(bindings_of(source)),
        uniform_buffer_(make_uniform_buffer(*backend_, source.manifest.block_size)),
        slots_(source.manifest.textures),
        textures_(source.manifest.textures.size()) {
    for (const Texture& slot : slots_) samplers_.push_back(make_sampler(*backend_, Sampler::named(slot.sampler)));
    create_descriptors();
    const VkDescriptorBufferInfo block{uniform_buffer_.handle.get(), 0, VK_WHOLE_SIZE};
    write_descriptor(bindings_.front(), nullptr, &block);
    if (!is_compute_) render_pass_ = make_render_pass(*backend_, format_);
    pipeline_ = compile_pipeline(*backend_, source, layout_.get(), render_pass_.get());
    if (backend_->has_timestamps()) {
      timestamps_ = backend_->make(
          vkCreateQueryPool, vkDestroyQueryPool,
          {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2},
          "make a timer");
    }
  }

  void upload(std::size_t texture, const Texels& texels) override {
    textures_[texture] = make_texture(*backend_, slots_[texture], texels);
    const VkDescriptorImageInfo image{samplers_[texture].get(), textures_[texture].view.get(),
                                      VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    write_descriptor(bindings_[1 + texture], &image, nullptr);
  }

  void run(Size size, const Tile& tile, std::span<const std::byte> uniforms) override {
    if (!fits(size, target_.size)) resize(size);
    size_ = size;
    backend_->submit([&](VkCommandBuffer commands) {
      if (timestamps_) vkCmdResetQueryPool(commands, timestamps_.get(), 0, 2);
      vkCmdUpdateBuffer(commands, uniform_buffer_.handle.get(), 0, uniforms.size(), uniforms.data());
      const bool is_first = tile.x == 0 && tile.y == 0;
      full_barrier(commands, target_, is_first ? VK_IMAGE_LAYOUT_UNDEFINED : use_.layout, use_.layout);
      vkCmdBindPipeline(commands, use_.bind_point, pipeline_.get());
      vkCmdBindDescriptorSets(commands, use_.bind_point, layout_.get(), 0, 1, &descriptors_, 0, nullptr);
      if (is_compute_) {
        record_dispatch(commands, tile);
      } else {
        record_draw(commands, tile);
      }
    });
    target_layout_ = use_.layout;
  }

  double elapsed_ms() override {
    if (!timestamps_) throw DeviceError("this Vulkan device has no timer queries");
    std::array<std::uint64_t, 2> ticks{};
    check(vkGetQueryPoolResults(backend_->device(), timestamps_.get(), 0, 2, sizeof ticks, ticks.data(),
                                sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "time a frame");
    return backend_->milliseconds_between(ticks[0], ticks[1]);
  }

  void read(std::span<std::byte> texels) override {
    read_image(*backend_, target_, target_layout_, size_, texels);
    target_layout_ = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  }

 private:
  void create_descriptors() {
    const char* const action = "make descriptors";
    const auto count = static_cast<std::uint32_t>(bindings_.size());
    set_layout_ = backend_->make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                  .bindingCount = count,
                                  .pBindings = bindings_.data()},
                                 action);
    VkDescriptorSetLayout set_layout = set_layout_.get();
    layout_ = backend_->make(
        vkCreatePipelineLayout, vkDestroyPipelineLayout,
        {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout},
        action);

    std::vector<VkDescriptorPoolSize> sizes(count);
    std::ranges::transform(bindings_, sizes.begin(), [](const VkDescriptorSetLayoutBinding& binding) {
      return VkDescriptorPoolSize{binding.descriptorType, 1};
    });
    pool_ = backend_->make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                           {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                            .maxSets = 1,
                            .poolSizeCount = count,
                            .pPoolSizes = sizes.data()},
                           action);
    const VkDescriptorSetAllocateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                          .descriptorPool = pool_.get(),
                                          .descriptorSetCount = 1,
                                          .pSetLayouts = &set_layout};
    check(vkAllocateDescriptorSets(backend_->device(), &set, &descriptors_), action);
  }

  void write_descriptor(const VkDescriptorSetLayoutBinding& binding, const VkDescriptorImageInfo* image,
                        const VkDescriptorBufferInfo* buffer) const {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = descriptors_,
                                     .dstBinding = binding.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = binding.descriptorType,
                                     .pImageInfo = image,
                                     .pBufferInfo = buffer};
    vkUpdateDescriptorSets(backend_->device(), 1, &write, 0, nullptr);
  }

  void resize(Size size) {
    framebuffer_.reset();
    target_ = {};
    VulkanImage target = make_image(*backend_, size, format_, use_.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    VkImageView view = target.view.get();
    if (is_compute_) {
      const VkDescriptorImageInfo image{VK_NULL_HANDLE, view, use_.layout};
      write_descriptor(bindings_.back(), &image, nullptr);
    } else {
      const auto [width, height] = vulkan_extent(size);
      framebuffer_ = backend_->make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                    {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = render_pass_.get(),
                                     .attachmentCount = 1,
                                     .pAttachments = &view,
                                     .width = width,
                                     .height = height,
                                     .layers = 1},
                                    "make a framebuffer");
    }
    target_ = std::move(target);
  }

  // Also the first waits for all earlier work, so that none of it is counted.
  void record_timestamp(VkCommandBuffer commands, std::uint32_t index) const {
    if (timestamps_) vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), index);
  }

  void record_dispatch(VkCommandBuffer commands, const Tile& tile) const {
    const auto [across, down] = groups_of(tile, image_);
    record_timestamp(commands, 0);
    vkCmdDispatchBase(commands, across.first, down.first, 0, across.count, down.count, 1);
    record_timestamp(commands, 1);
  }

  void record_draw(VkCommandBuffer commands, const Tile& tile) const {
    const VkRect2D area{{tile.x, tile.y}, vulkan_extent(tile.size)};
    const VkViewport viewport{0, 0, static_cast<float>(size_.width), static_cast<float>(size_.height), 0, 1};
    const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = render_pass_.get(),
                                     .framebuffer = framebuffer_.get(),
                                     .renderArea = area};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
    // Around the pass, which loads and clears nothing: a tiling GPU shades only when the pass ends.
    record_timestamp(commands, 0);
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);
    record_timestamp(commands, 1);
  }

  std::shared_ptr<const VulkanBackend> backend_;
  bool is_compute_;
  StageUse use_;
  TexelFormat format_;
  OutputImage image_;
  std::vector<VkDescriptorSetLayoutBinding> bindings_;
  VulkanBuffer uniform_buffer_;
  std::vector<Owned<VkSampler>> samplers_;
  std::vector<Texture> slots_;  ///< What each of `textures_` is.
  std::vector<VulkanImage> textures_;
  Owned<VkDescriptorSetLayout> set_layout_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkDescriptorPool> pool_;
  VkDescriptorSet descriptors_ = VK_NULL_HANDLE;
  Owned<VkRenderPass> render_pass_;
  Owned<VkPipeline> pipeline_;
  Owned<VkQueryPool> timestamps_;
  VulkanImage target_;
  Size size_;  ///< Of the last picture.
  VkImageLayout target_layout_ = VK_IMAGE_LAYOUT_UNDEFINED;
  Owned<VkFramebuffer> framebuffer_;
};

}  // namespace

std::unique_ptr<Pipeline> VulkanBackend::create_pipeline(const PipelineSource& source) {
  return std::make_unique<VulkanPipeline>(shared_from_this(), source);
}

}  // namespace raygraph
