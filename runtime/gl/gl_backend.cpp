#include <epoxy/gl.h>

#include <algorithm>
#include <mutex>

#include "runtime/gl/gl_pipeline.hpp"

namespace raygraph {
namespace {

DeviceInfo describe_current_context(Api api) {
  const std::string name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  const bool is_software = std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader"},
                                               [&](const char* word) { return name.find(word) != std::string::npos; });
  GLint texture_side = 0;
  GLint side_3d = 0;
  std::array<GLint, 2> viewport{};
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture_side);
  glGetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &side_3d);
  glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  return {api, name, !is_software, std::min({texture_side, viewport[0], viewport[1], max_picture_side}), side_3d};
}

class GlBackend final : public Backend {
 public:
  GlBackend(Api api, bool any_thread)
      : contexts_{open_gl_context(api)}, info_(describe_current_context(api)), any_thread_(any_thread) {
    if (!any_thread_) return;
    // One that draws and one that loads, so that the first reload does not wait for its context.
    contexts_.push_back(open_gl_context(api));
    contexts_.back()->release();
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<Pipeline> create_pipeline(const PipelineSource& source) override {
    return create_gl_pipeline(any_thread_ ? unused_context() : contexts_.front(), source, any_thread_);
  }

 private:
  std::shared_ptr<GlContext> unused_context() {
    const std::scoped_lock lock(mutex_);
    const auto unused = std::ranges::find(contexts_, 1, &std::shared_ptr<GlContext>::use_count);
    return unused != contexts_.end() ? *unused : contexts_.emplace_back(open_gl_context(info_.api));
  }

  std::mutex mutex_;
  std::vector<std::shared_ptr<GlContext>> contexts_;
  DeviceInfo info_;
  bool any_thread_;
};

}  // namespace

std::shared_ptr<Backend> open_gl(Api api, const DeviceOptions& options) {
  return std::make_shared<GlBackend>(api, options.any_thread);
}

}  // namespace raygraph
