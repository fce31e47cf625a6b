// A Vulkan device with one queue and one command buffer.
#pragma once

#include <volk.h>

#include <functional>
#include <memory>
#include <mutex>
#include <type_traits>

#include "runtime/device/backend.hpp"

namespace raygraph {

/// Throws a `DeviceError` that names the action unless it succeeded.
void check(VkResult result, std::string_view action);

/// A Vulkan object that is destroyed with its owner.
template <typename Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

struct VulkanBuffer {
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> handle;
};

/// A buffer that the host reads and writes.
struct Staging {
  VulkanBuffer buffer;
  std::span<std::byte> bytes;
};

class VulkanBackend final : public Backend, public std::enable_shared_from_this<VulkanBackend> {
 public:
  explicit VulkanBackend(DeviceOptions options);

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Pipeline> create_pipeline(const PipelineSource& source) override;

  [[nodiscard]] VkDevice device() const { return device_.get(); }

  /// The object must not outlive this backend.
  template <typename Handle>
  Owned<Handle> own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) const {
    return {handle, [device = device(), destroy](Handle object) { destroy(device, object, nullptr); }};
  }

  template <typename Info, typename Handle>
  Owned<Handle> make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info,
                     std::string_view action) const {
    Handle handle = VK_NULL_HANDLE;
    check(create(device(), &info, nullptr, &handle), action);
    return own(handle, destroy);
  }

  /// Memory with the `needed` properties, and with the `preferred` ones too if there is such a type.
  [[nodiscard]] Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags needed,
                                               VkMemoryPropertyFlags preferred) const;

  /// Records commands, runs them and waits. Threads take turns.
  void submit(const std::function<void(VkCommandBuffer)>& record) const;

  /// Takes the buffer that the last transfer left, which may be empty, and leaves this one.
  Staging exchange_staging(Staging staging) const;

  [[nodiscard]] bool has_timestamps() const { return timestamp_bits_ > 0; }
  [[nodiscard]] double milliseconds_between(std::uint64_t start, std::uint64_t end) const;

 private:
  void create_instance();
  void choose_physical_device();
  void create_device();

  DeviceOptions options_;
  DeviceInfo info_;
  Owned<VkInstance> instance_;
  Owned<VkDebugUtilsMessengerEXT> messenger_;
  VkPhysicalDevice physical_device_ = VK_NULL_HANDLE;
  std::uint32_t queue_family_ = 0;
  std::uint32_t timestamp_bits_ = 0;
  double timestamp_period_ns_ = 0;
  Owned<VkDevice> device_;
  mutable std::mutex queue_mutex_;  ///< Also for the commands.
  VkQueue queue_ = VK_NULL_HANDLE;
  Owned<VkCommandPool> command_pool_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  mutable std::mutex staging_mutex_;
  mutable Staging staging_;
};

}  // namespace raygraph
