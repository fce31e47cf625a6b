// From SPIR-V to pipeline objects.
#pragma once

#include "runtime/vulkan/vulkan_backend.hpp"

namespace raygraph {

/// One colour attachment that is wholly overwritten, and stays in the layout for attachments.
Owned<VkRenderPass> make_render_pass(const VulkanBackend& backend, TexelFormat format);

/// A graphics pipeline has a dynamic viewport and scissor; a compute pipeline ignores `render_pass`.
Owned<VkPipeline> compile_pipeline(const VulkanBackend& backend, const PipelineSource& source, VkPipelineLayout layout,
                                   VkRenderPass render_pass);

}  // namespace raygraph
