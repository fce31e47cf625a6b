#pragma once

#include <memory>

#include "runtime/device/backend.hpp"
#include "runtime/platform/platform.hpp"

namespace raygraph {

std::unique_ptr<Pipeline> create_gl_pipeline(std::shared_ptr<GlContext> context, const PipelineSource& source,
                                             bool any_thread);

}  // namespace raygraph
