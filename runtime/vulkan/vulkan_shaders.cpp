#include "runtime/vulkan/vulkan_shaders.hpp"

#include <fmt/core.h>

#include <cstring>

#include "runtime/vulkan/vulkan_resources.hpp"

namespace raygraph {
namespace {

// Drivers trust their input, so turn away at least what is another kind of file or only part of one.
std::vector<std::uint32_t> spirv_words(const ShaderCode& code) {
  constexpr std::uint32_t magic_number = 0x07230203;
  constexpr std::uint32_t op_function_end = 0x00010038;
  std::vector<std::uint32_t> words(code.bytes.size() / sizeof(std::uint32_t));
  if (!words.empty()) std::memcpy(words.data(), code.bytes.data(), std::span(words).size_bytes());
  if (words.empty() || words.front() != magic_number || words.back() != op_function_end) {
    throw BundleError(fmt::format("{} is not a whole SPIR-V module", code.shader.file));
  }
  return words;
}

VkResult create_graphics_pipeline(VkDevice device, std::span<const VkPipelineShaderStageCreateInfo> stages,
                                  VkPipelineLayout layout, VkRenderPass render_pass, VkPipeline* pipeline) {
  const VkPipelineVertexInputStateCreateInfo no_vertices{.sType =
                                                             VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo triangles{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo one_sample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState overwrite{.colorWriteMask =
                                                          VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = 1,
                                                  .pAttachments = &overwrite};
  const std::array dynamic_states = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = static_cast<std::uint32_t>(dynamic_states.size()),
                                                 .pDynamicStates = dynamic_states.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = static_cast<std::uint32_t>(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &no_vertices,
                                          .pInputAssemblyState = &triangles,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &one_sample,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout,
                                          .renderPass = render_pass};
  return vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, pipeline);
}

VkShaderStageFlagBits vulkan_stage(Stage stage) {
  if (stage == Stage::vertex) return VK_SHADER_STAGE_VERTEX_BIT;
  return stage == Stage::fragment ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT;
}

}  // namespace

Owned<VkRenderPass> make_render_pass(const VulkanBackend& backend, TexelFormat format) {
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkAttachmentDescription attachment{.format = vulkan_format(format),
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                           .initialLayout = color.layout,
                                           .finalLayout = color.layout};
  const VkSubpassDescription subpass{
      .pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS, .colorAttachmentCount = 1, .pColorAttachments = &color};
  return backend.make(vkCreateRenderPass, vkDestroyRenderPass,
                      {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                       .attachmentCount = 1,
                       .pAttachments = &attachment,
                       .subpassCount = 1,
                       .pSubpasses = &subpass},
                      "make a render pass");
}

Owned<VkPipeline> compile_pipeline(const VulkanBackend& backend, const PipelineSource& source, VkPipelineLayout layout,
                                   VkRenderPass render_pass) {
  std::vector<Owned<VkShaderModule>> modules;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const ShaderCode& code : source.shaders) {
    const std::vector<std::uint32_t> words = spirv_words(code);
    modules.push_back(backend.make(vkCreateShaderModule, vkDestroyShaderModule,
                                   {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                    .codeSize = std::span(words).size_bytes(),
                                    .pCode = words.data()},
                                   "load " + code.shader.file));
    stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = vulkan_stage(code.shader.stage),
                      .module = modules.back().get(),
                      .pName = code.shader.entry.c_str()});
  }

  VkPipeline pipeline = VK_NULL_HANDLE;
  const std::string action = "compile " + source.shaders.back().shader.file;
  if (source.stage == Stage::compute) {
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                                           .stage = stages.front(),
                                           .layout = layout};
    check(vkCreateComputePipelines(backend.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), action);
  } else {
    check(create_graphics_pipeline(backend.device(), stages, layout, render_pass, &pipeline), action);
  }
  return backend.own(pipeline, vkDestroyPipeline);
}

}  // namespace raygraph
