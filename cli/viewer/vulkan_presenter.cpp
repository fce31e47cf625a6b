// ImGui's own Vulkan back end has no textures in version 1.86, and would tie every command to the Vulkan loader.
// The runtime's function pointers are not used: it loads them anew for each of its devices, on another thread.
#define VK_NO_PROTOTYPES
#define VULKAN_HPP_DISPATCH_LOADER_DYNAMIC 1
#include <vulkan/vulkan.hpp>
// After Vulkan's header, so that it declares its Vulkan functions.
#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstring>

#include "cli/viewer/presenter.hpp"
#include "raygraph/device.hpp"

VULKAN_HPP_DEFAULT_DISPATCH_LOADER_DYNAMIC_STORAGE

namespace raygraph::cli {
namespace {

const std::vector<std::uint32_t> vertex_code =
#include "interface.vert.inc"
    ;
const std::vector<std::uint32_t> fragment_code =
#include "interface.frag.inc"
    ;

constexpr vk::ImageSubresourceRange whole_image{vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1};
using Layout = vk::ImageLayout;
using Access = vk::AccessFlagBits;
using Step = vk::PipelineStageFlagBits;

bool offers(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const auto& one) { return one.extensionName.data() == name; });
}

/// Each call waits for the device before it returns, so nothing is in use when it is replaced.
class VulkanPresenter final : public Presenter {
 public:
  explicit VulkanPresenter(GLFWwindow* window) : window_(window) {
    create_surface();
    create_device();
    create_pass();
    create_pipeline();
  }

  ~VulkanPresenter() override { VULKAN_HPP_DEFAULT_DISPATCHER.vkDeviceWaitIdle(*device_); }

  ImTextureID upload(Slot slot, const Picture& picture) override {
    Texture& texture = textures_.at(slot);
    const vk::Extent3D extent(picture.size.width, picture.size.height, 1);
    if (texture.extent != extent) create_texture(texture, extent);
    std::memcpy(reserve(picture.rgba.size()), picture.rgba.data(), picture.rgba.size());
    commands_.begin(vk::CommandBufferBeginInfo());
    const auto change = [&](Layout from, Layout to, vk::AccessFlags done, vk::AccessFlags next) {
      commands_.pipelineBarrier(Step::eAllCommands, Step::eAllCommands, {}, {}, {},
                                vk::ImageMemoryBarrier(done, next, from, to, VK_QUEUE_FAMILY_IGNORED,
                                                       VK_QUEUE_FAMILY_IGNORED, *texture.image, whole_image));
    };
    change(Layout::eUndefined, Layout::eTransferDstOptimal, {}, Access::eTransferWrite);
    commands_.copyBufferToImage(*buffer_, *texture.image, Layout::eTransferDstOptimal,
                                vk::BufferImageCopy(0, 0, 0, {vk::ImageAspectFlagBits::eColor, 0, 0, 1}, {}, extent));
    change(Layout::eTransferDstOptimal, Layout::eShaderReadOnlyOptimal, Access::eTransferWrite, Access::eShaderRead);
    commands_.end();
    queue_.submit(vk::SubmitInfo({}, {}, commands_));
    queue_.waitIdle();
    return &texture;
  }

  bool present(ImDrawData& data) override try {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    if (const vk::Extent2D wanted(width, height); wanted != extent_ && !create_swapchain(wanted)) return true;
    const std::uint32_t index = device_->acquireNextImageKHR(*swapchain_, UINT64_MAX, *acquired_).value;
    const Target& target = targets_.at(index);
    record(data, *target.framebuffer);
    const vk::PipelineStageFlags step = Step::eColorAttachmentOutput;
    queue_.submit(vk::SubmitInfo(*acquired_, step, commands_, *target.drawn));
    queue_.waitIdle();
    if (queue_.presentKHR({*target.drawn, *swapchain_, index}) != vk::Result::eSuccess) extent_ = vk::Extent2D();
    return true;
  } catch (const vk::OutOfDateKHRError&) {
    extent_ = vk::Extent2D();
    return false;
  }

 private:
  struct Texture {
    vk::Extent3D extent;
    vk::UniqueDeviceMemory memory;
    vk::UniqueImage image;
    vk::UniqueImageView view;
    vk::DescriptorSet set;
  };
  struct Target {
    vk::UniqueImageView view;
    vk::UniqueFramebuffer framebuffer;
    vk::UniqueSemaphore drawn;
  };

  void create_surface() {
    std::uint32_t count = 0;
    const char** required = glfwGetRequiredInstanceExtensions(&count);
    if (required == nullptr) throw DeviceError("Vulkan cannot draw to a window here; try --api gl");
    VULKAN_HPP_DEFAULT_DISPATCHER.init(
        reinterpret_cast<PFN_vkGetInstanceProcAddr>(glfwGetInstanceProcAddress(nullptr, "vkGetInstanceProcAddr")));
    std::vector<const char*> extensions(required, required + count);
    vk::InstanceCreateFlags flags;
    // Without this, the loader hides drivers such as MoltenVK.
    if (offers(vk::enumerateInstanceExtensionProperties(), VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
      extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
      flags = vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
    }
    // Such a driver's `VK_KHR_portability_subset` builds on 1.1.
    const auto application = vk::ApplicationInfo().setApiVersion(VK_API_VERSION_1_1);
    instance_ = vk::createInstanceUnique({flags, &application, {}, extensions});
    VULKAN_HPP_DEFAULT_DISPATCHER.init(*instance_);
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    if (glfwCreateWindowSurface(*instance_, window_, nullptr, &surface) != VK_SUCCESS) {
      throw DeviceError("Vulkan could not make a surface for the window; try --api gl");
    }
    surface_ = vk::UniqueSurfaceKHR(surface, *instance_);
  }

  /// Chooses a device that can draw to the window, a GPU if one can, and gives its queue family.
  std::uint32_t choose_device() {
    std::vector<vk::PhysicalDevice> devices = instance_->enumeratePhysicalDevices();
    std::ranges::stable_partition(
        devices, [](vk::PhysicalDevice one) { return one.getProperties().deviceType != vk::PhysicalDeviceType::eCpu; });
    for (const vk::PhysicalDevice device : devices) {
      physical_ = device;
      const auto families = device.getQueueFamilyProperties();
      for (std::uint32_t family = 0; family < families.size(); ++family) {
        const bool can_draw = static_cast<bool>(families[family].queueFlags & vk::QueueFlagBits::eGraphics);
        if (can_draw && device.getSurfaceSupportKHR(family, *surface_) == VK_TRUE) return family;
      }
    }
    throw DeviceError("no Vulkan device can draw to this display; try --api gl");
  }

  void create_device() {
    const std::uint32_t family = choose_device();
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue({}, family, 1, &priority);
    std::vector<const char*> extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME};
    const char* const subset = "VK_KHR_portability_subset";  // A device that offers this requires it.
    if (offers(physical_.enumerateDeviceExtensionProperties(), subset)) extensions.push_back(subset);
    device_ = physical_.createDeviceUnique({{}, queue, {}, extensions});
    queue_ = device_->getQueue(family, 0);
    command_pool_ = device_->createCommandPoolUnique({vk::CommandPoolCreateFlagBits::eResetCommandBuffer, family});
    commands_ = device_->allocateCommandBuffers({*command_pool_, vk::CommandBufferLevel::ePrimary, 1}).front();
    acquired_ = device_->createSemaphoreUnique({});
    const auto edge = vk::SamplerAddressMode::eClampToEdge;
    sampler_ = device_->createSamplerUnique({{}, vk::Filter::eLinear, vk::Filter::eLinear, {}, edge, edge, edge});
  }

  void create_pass() {
    // Pictures and ImGui's colours are already encoded.
    const auto formats = physical_.getSurfaceFormatsKHR(*surface_);
    const auto plain = std::ranges::find_if(formats, [](const vk::SurfaceFormatKHR& one) {
      return one.format == vk::Format::eB8G8R8A8Unorm || one.format == vk::Format::eR8G8B8A8Unorm;
    });
    format_ = plain == formats.end() ? formats.at(0) : *plain;
    const auto color = vk::AttachmentDescription({}, format_.format)
                           .setLoadOp(vk::AttachmentLoadOp::eClear)
                           .setFinalLayout(Layout::ePresentSrcKHR);
    const vk::AttachmentReference reference(0, Layout::eColorAttachmentOptimal);
    const auto subpass = vk::SubpassDescription().setColorAttachments(reference);
    const vk::SubpassDependency after_acquiring(VK_SUBPASS_EXTERNAL, 0, Step::eColorAttachmentOutput,
                                                Step::eColorAttachmentOutput, {}, Access::eColorAttachmentWrite);
    pass_ = device_->createRenderPassUnique({{}, color, subpass, after_acquiring});
  }

  void create_pipeline() {
    using Shader = vk::ShaderStageFlagBits;
    const auto type = vk::DescriptorType::eCombinedImageSampler;
    const vk::DescriptorSetLayoutBinding binding(0, type, 1, Shader::eFragment);
    set_layout_ = device_->createDescriptorSetLayoutUnique({{}, binding});
    const vk::DescriptorPoolSize pool_size(type, slot_count);
    set_pool_ = device_->createDescriptorPoolUnique({{}, slot_count, pool_size});
    for (Texture& texture : textures_) texture.set = device_->allocateDescriptorSets({*set_pool_, *set_layout_})[0];
    const vk::PushConstantRange display_size(Shader::eVertex, 0, sizeof(ImVec2));
    layout_ = device_->createPipelineLayoutUnique({{}, *set_layout_, display_size});

    const auto vertex = device_->createShaderModuleUnique({{}, vertex_code});
    const auto fragment = device_->createShaderModuleUnique({{}, fragment_code});
    const std::array<vk::PipelineShaderStageCreateInfo, 2> stages = {
        {{{}, Shader::eVertex, *vertex, "main"}, {{}, Shader::eFragment, *fragment, "main"}}};
    const vk::VertexInputBindingDescription stride(0, sizeof(ImDrawVert));
    const std::array<vk::VertexInputAttributeDescription, 3> attributes = {
        {{0, 0, vk::Format::eR32G32Sfloat, offsetof(ImDrawVert, pos)},
         {1, 0, vk::Format::eR32G32Sfloat, offsetof(ImDrawVert, uv)},
         {2, 0, vk::Format::eR8G8B8A8Unorm, offsetof(ImDrawVert, col)}}};
    const vk::PipelineVertexInputStateCreateInfo input({}, stride, attributes);
    const vk::PipelineInputAssemblyStateCreateInfo triangles({}, vk::PrimitiveTopology::eTriangleList);
    const vk::PipelineViewportStateCreateInfo viewport({}, 1, nullptr, 1, nullptr);
    const auto raster = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1);
    const vk::PipelineMultisampleStateCreateInfo samples;
    using Factor = vk::BlendFactor;
    const vk::PipelineColorBlendAttachmentState over(VK_TRUE, Factor::eSrcAlpha, Factor::eOneMinusSrcAlpha, {},
                                                     Factor::eOne, Factor::eOneMinusSrcAlpha, {},
                                                     ~vk::ColorComponentFlags());
    const auto blend = vk::PipelineColorBlendStateCreateInfo().setAttachments(over);
    const std::array changing = {vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    const vk::PipelineDynamicStateCreateInfo dynamic({}, changing);
    const vk::GraphicsPipelineCreateInfo info({}, stages, &input, &triangles, nullptr, &viewport, &raster, &samples,
                                              nullptr, &blend, &dynamic, *layout_, *pass_);
    pipeline_ = device_->createGraphicsPipelineUnique({}, info).value;
  }

  /// False if the window has no area.
  bool create_swapchain(vk::Extent2D wanted) {
    const vk::SurfaceCapabilitiesKHR limits = physical_.getSurfaceCapabilitiesKHR(*surface_);
    extent_ = limits.currentExtent.width == UINT32_MAX ? wanted : limits.currentExtent;
    if (extent_.width == 0 || extent_.height == 0) return false;
    device_->waitIdle();
    targets_.clear();
    swapchain_ = device_->createSwapchainKHRUnique({{},
                                                    *surface_,
                                                    limits.minImageCount,
                                                    format_.format,
                                                    format_.colorSpace,
                                                    extent_,
                                                    1,
                                                    vk::ImageUsageFlagBits::eColorAttachment,
                                                    vk::SharingMode::eExclusive,
                                                    {},
                                                    limits.currentTransform,
                                                    vk::CompositeAlphaFlagBitsKHR::eOpaque,
                                                    vk::PresentModeKHR::eFifo,
                                                    VK_TRUE,
                                                    *swapchain_});
    for (const vk::Image image : device_->getSwapchainImagesKHR(*swapchain_)) {
      Target& target = targets_.emplace_back(Target{view_of(image, format_.format)});
      target.framebuffer =
          device_->createFramebufferUnique({{}, *pass_, *target.view, extent_.width, extent_.height, 1});
      target.drawn = device_->createSemaphoreUnique({});
    }
    return true;
  }

  vk::UniqueImageView view_of(vk::Image image, vk::Format format) {
    return device_->createImageViewUnique({{}, image, vk::ImageViewType::e2D, format, {}, whole_image});
  }

  vk::UniqueDeviceMemory allocate(const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags flags) {
    const vk::PhysicalDeviceMemoryProperties memory = physical_.getMemoryProperties();
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1U) != 0 && (memory.memoryTypes[type].propertyFlags & flags) == flags) {
        return device_->allocateMemoryUnique({needs.size, type});
      }
    }
    throw DeviceError("Vulkan has no memory for the window");
  }

  void create_texture(Texture& texture, vk::Extent3D extent) {
    const auto format = vk::Format::eR8G8B8A8Unorm;
    texture.extent = extent;
    texture.view.reset();
    texture.image = device_->createImageUnique(
        vk::ImageCreateInfo({}, vk::ImageType::e2D, format, extent, 1, 1)
            .setUsage(vk::ImageUsageFlagBits::eSampled | vk::ImageUsageFlagBits::eTransferDst));
    texture.memory =
        allocate(device_->getImageMemoryRequirements(*texture.image), vk::MemoryPropertyFlagBits::eDeviceLocal);
    device_->bindImageMemory(*texture.image, *texture.memory, 0);
    texture.view = view_of(*texture.image, format);
    const vk::DescriptorImageInfo image(*sampler_, *texture.view, Layout::eShaderReadOnlyOptimal);
    device_->updateDescriptorSets(
        vk::WriteDescriptorSet(texture.set, 0, 0, vk::DescriptorType::eCombinedImageSampler, image), {});
  }

  /// The bytes of the one buffer, which carries both pictures and triangles.
  char* reserve(std::size_t size) {
    if (size <= capacity_) return mapped_;
    using Use = vk::BufferUsageFlagBits;
    using Memory = vk::MemoryPropertyFlagBits;
    capacity_ = size + size / 2;
    buffer_ = device_->createBufferUnique({{}, capacity_, Use::eTransferSrc | Use::eVertexBuffer | Use::eIndexBuffer});
    memory_ = allocate(device_->getBufferMemoryRequirements(*buffer_), Memory::eHostVisible | Memory::eHostCoherent);
    device_->bindBufferMemory(*buffer_, *memory_, 0);
    return mapped_ = static_cast<char*>(device_->mapMemory(*memory_, 0, VK_WHOLE_SIZE));
  }

  void record(const ImDrawData& data, vk::Framebuffer framebuffer) {
    std::size_t vertices_at = 0;
    std::size_t indices_at = data.TotalVtxCount * sizeof(ImDrawVert);
    char* const bytes = reserve(indices_at + data.TotalIdxCount * sizeof(ImDrawIdx));
    const vk::ClearValue black(std::array<float, 4>{0, 0, 0, 1});
    commands_.begin(vk::CommandBufferBeginInfo());
    commands_.beginRenderPass({*pass_, framebuffer, {{}, extent_}, black}, vk::SubpassContents::eInline);
    commands_.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipeline_);
    commands_.setViewport(0, vk::Viewport(0, 0, extent_.width, extent_.height, 0, 1));
    commands_.pushConstants<ImVec2>(*layout_, vk::ShaderStageFlagBits::eVertex, 0, data.DisplaySize);
    for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
      if (list->IdxBuffer.empty()) continue;
      std::memcpy(bytes + vertices_at, list->VtxBuffer.Data, list->VtxBuffer.size_in_bytes());
      std::memcpy(bytes + indices_at, list->IdxBuffer.Data, list->IdxBuffer.size_in_bytes());
      commands_.bindVertexBuffers(0, *buffer_, vertices_at);
      commands_.bindIndexBuffer(*buffer_, indices_at, vk::IndexType::eUint16);
      for (const ImDrawCmd& command : list->CmdBuffer) record(command, data.FramebufferScale);
      vertices_at += list->VtxBuffer.size_in_bytes();
      indices_at += list->IdxBuffer.size_in_bytes();
    }
    commands_.endRenderPass();
    commands_.end();
  }

  void record(const ImDrawCmd& command, ImVec2 scale) {
    const auto column = [&](float x) { return static_cast<int>(std::clamp<float>(x * scale.x, 0, extent_.width)); };
    const auto row = [&](float y) { return static_cast<int>(std::clamp<float>(y * scale.y, 0, extent_.height)); };
    const vk::Offset2D corner(column(command.ClipRect.x), row(command.ClipRect.y));
    const int width = column(command.ClipRect.z) - corner.x;
    const int height = row(command.ClipRect.w) - corner.y;
    if (width <= 0 || height <= 0) return;
    commands_.setScissor(0, vk::Rect2D(corner, vk::Extent2D(width, height)));
    commands_.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *layout_, 0,
                                 static_cast<const Texture*>(command.TextureId)->set, {});
    commands_.drawIndexed(command.ElemCount, 1, command.IdxOffset, static_cast<int>(command.VtxOffset), 0);
  }

  GLFWwindow* window_;
  vk::UniqueInstance instance_;
  vk::UniqueSurfaceKHR surface_;
  vk::PhysicalDevice physical_;
  vk::UniqueDevice device_;
  vk::Queue queue_;
  vk::UniqueCommandPool command_pool_;
  vk::CommandBuffer commands_;
  vk::UniqueSemaphore acquired_;
  vk::UniqueSampler sampler_;
  vk::SurfaceFormatKHR format_;
  vk::UniqueRenderPass pass_;
  vk::UniqueDescriptorSetLayout set_layout_;
  vk::UniqueDescriptorPool set_pool_;
  vk::UniquePipelineLayout layout_;
  vk::UniquePipeline pipeline_;
  std::array<Texture, slot_count> textures_;
  vk::UniqueDeviceMemory memory_;
  vk::UniqueBuffer buffer_;
  char* mapped_ = nullptr;
  std::size_t capacity_ = 0;
  vk::Extent2D extent_;
  vk::UniqueSwapchainKHR swapchain_;
  std::vector<Target> targets_;
};

}  // namespace

std::unique_ptr<Presenter> make_vulkan_presenter(GLFWwindow* window) {
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  return std::make_unique<VulkanPresenter>(window);
}

}  // namespace raygraph::cli
