#include <epoxy/gl.h>

#include <algorithm>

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
  explicit GlBackend(Api api) : context_(open_gl_context(api)), info_(describe_current_context(api)) {
    glDisable(GL_DITHER);
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<Pipeline> create_pipeline(const PipelineSource& source) override {
    return create_gl_pipeline(context_, source);
  }

 private:
  std::shared_ptr<GlContext> context_;
  DeviceInfo info_;
};

}  // namespace

std::shared_ptr<Backend> open_gl(Api api) { return std::make_shared<GlBackend>(api); }

}  // namespace raygraph
