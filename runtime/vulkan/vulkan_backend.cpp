#include "runtime/vulkan/vulkan_backend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace raygraph {
namespace {

std::string describe(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of memory";
    case VK_ERROR_DEVICE_LOST: return "the device was lost";
    case VK_ERROR_LAYER_NOT_PRESENT: return "the validation layer is not installed";
    case VK_ERROR_VALIDATION_FAILED_EXT: return "the validation layer objects";
    default: return fmt::format("error {}", static_cast<int>(result));
  }
}

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* message, void* options) {
  static_cast<const DeviceOptions*>(options)->on_validation_message(message->pMessage);
  return VK_TRUE;  // Keeps the faulty call from the driver.
}

int preference(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 3;
  return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

std::vector<VkQueueFamilyProperties> queue_families(VkPhysicalDevice device) {
  std::uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  return families;
}

bool draws_and_computes(const VkQueueFamilyProperties& family) {
  constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  return (family.queueFlags & both) == both;
}

/// Whether `list`, which is one of Vulkan's two functions that list extensions, has this one.
template <typename List, typename... Owner>
bool offers(std::string_view name, List list, Owner... owner) {
  std::uint32_t count = 0;
  if (list(owner..., nullptr, &count, nullptr) != VK_SUCCESS) return false;
  std::vector<VkExtensionProperties> extensions(count);
  check(list(owner..., nullptr, &count, extensions.data()), "list the extensions");
  return std::ranges::any_of(extensions, [&](const VkExtensionProperties& one) { return one.extensionName == name; });
}

constexpr const char* no_driver = "no Vulkan device: the loader finds no driver";

}  // namespace

void check(VkResult result, std::string_view action) {
  if (result != VK_SUCCESS) throw DeviceError(fmt::format("Vulkan could not {}: {}", action, describe(result)));
}

VulkanBackend::VulkanBackend(DeviceOptions options) : options_(std::move(options)) {
  static const VkResult loader = volkInitialize();
  if (loader != VK_SUCCESS) throw DeviceError("no Vulkan device: the Vulkan loader is not installed");
  create_instance();
  choose_physical_device();
  create_device();
}

void VulkanBackend::create_instance() {
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "raygraph", .apiVersion = VK_API_VERSION_1_1};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};

  const char* const layer = "VK_LAYER_KHRONOS_validation";
  std::vector<const char*> extensions;
  const auto hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &hazards};
  const bool validate = static_cast<bool>(options_.on_validation_message);
  if (validate) {
    info.pNext = &features;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &layer;
    extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  }
  // Without this, the loader hides drivers such as MoltenVK.
  if (offers(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME, vkEnumerateInstanceExtensionProperties)) {
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();

  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) throw DeviceError(no_driver);
  check(result, "start");
  // These are the loader's dispatching functions, so they serve every instance and device of the process.
  volkLoadInstance(instance);
  instance_ = {instance, [](VkInstance handle) { vkDestroyInstance(handle, nullptr); }};
  if (!validate) return;

  const VkDebugUtilsMessengerCreateInfoEXT listener{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                    .pfnUserCallback = forward_message,
                                                    .pUserData = &options_};
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(vkCreateDebugUtilsMessengerEXT(instance, &listener, nullptr, &messenger), "listen to the validation layer");
  // A later instance without the extension clears volk's pointer, so keep a copy.
  messenger_ = {messenger, [instance, destroy = vkDestroyDebugUtilsMessengerEXT](VkDebugUtilsMessengerEXT handle) {
                  destroy(instance, handle, nullptr);
                }};
}

void VulkanBackend::choose_physical_device() {
  std::uint32_t count = 0;
  if (vkEnumeratePhysicalDevices(instance_.get(), &count, nullptr) != VK_SUCCESS) throw DeviceError(no_driver);
  std::vector<VkPhysicalDevice> candidates(count);
  check(vkEnumeratePhysicalDevices(instance_.get(), &count, candidates.data()), "list the devices");

  int best = 0;
  for (VkPhysicalDevice candidate : candidates) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(candidate, &properties);
    const std::vector<VkQueueFamilyProperties> families = queue_families(candidate);
    const auto family = std::ranges::find_if(families, draws_and_computes);
    if (family == families.end() || preference(properties.deviceType) <= best) continue;

    best = preference(properties.deviceType);
    physical_device_ = candidate;
    queue_family_ = static_cast<std::uint32_t>(family - families.begin());
    timestamp_bits_ = family->timestampValidBits;
    const VkPhysicalDeviceLimits& limits = properties.limits;
    timestamp_period_ns_ = limits.timestampPeriod;
    const auto side = std::min<std::uint32_t>(
        {limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight, max_picture_side});
    info_ = {Api::vulkan, properties.deviceName, properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU,
             static_cast<int>(side), static_cast<int>(limits.maxImageDimension3D)};
  }
  if (physical_device_ == VK_NULL_HANDLE) throw DeviceError(no_driver);
}

void VulkanBackend::create_device() {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  // A device that offers this requires it. Its macro is among the beta headers.
  const char* const subset = "VK_KHR_portability_subset";
  const bool is_subset = offers(subset, vkEnumerateDeviceExtensionProperties, physical_device_);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = is_subset ? 1U : 0U,
                                .ppEnabledExtensionNames = &subset};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(physical_device_, &info, nullptr, &device), "open the device");
  device_ = {device, [](VkDevice handle) { vkDestroyDevice(handle, nullptr); }};
  vkGetDeviceQueue(device, queue_family_, 0, &queue_);

  command_pool_ = make(vkCreateCommandPool, vkDestroyCommandPool,
                       {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = queue_family_},
                       "make a command pool");
  const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = command_pool_.get(),
                                           .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                           .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device, &buffer, &commands_), "make a command buffer");
}

Owned<VkDeviceMemory> VulkanBackend::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags needed,
                                              VkMemoryPropertyFlags preferred) const {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical_device_, &memory);
  for (const VkMemoryPropertyFlags flags : {needed | preferred, needed}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const bool allowed = (requirements.memoryTypeBits >> type & 1U) != 0;
      if (!allowed || (memory.memoryTypes[type].propertyFlags & flags) != flags) continue;
      return make(vkAllocateMemory, vkFreeMemory,
                  {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                   .allocationSize = requirements.size,
                   .memoryTypeIndex = type},
                  "allocate memory");
    }
  }
  throw DeviceError("Vulkan could not allocate memory: the device has none of the right type");
}

void VulkanBackend::submit(const std::function<void(VkCommandBuffer)>& record) const {
  const std::scoped_lock lock(queue_mutex_);
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkResetCommandPool(device(), command_pool_.get(), 0), "record commands");
  check(vkBeginCommandBuffer(commands_, &begin), "record commands");
  record(commands_);
  check(vkEndCommandBuffer(commands_), "record commands");
  const VkSubmitInfo work{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &work, VK_NULL_HANDLE), "submit commands");
  check(vkQueueWaitIdle(queue_), "run commands");
}

Staging VulkanBackend::exchange_staging(Staging staging) const {
  const std::scoped_lock lock(staging_mutex_);
  return std::exchange(staging_, std::move(staging));
}

double VulkanBackend::milliseconds_between(std::uint64_t start, std::uint64_t end) const {
  const std::uint64_t valid = ~std::uint64_t{0} >> (64 - timestamp_bits_);
  return static_cast<double>((end - start) & valid) * timestamp_period_ns_ * 1e-6;
}

std::shared_ptr<Backend> open_vulkan(const DeviceOptions& options) { return std::make_shared<VulkanBackend>(options); }

}  // namespace raygraph
