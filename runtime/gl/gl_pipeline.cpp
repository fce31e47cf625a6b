#include "runtime/gl/gl_pipeline.hpp"

#include <epoxy/gl.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace raygraph {
namespace {

void check_errors(std::string_view action) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  const std::string reason = error == GL_OUT_OF_MEMORY  ? "out of memory"
                             : error == GL_CONTEXT_LOST ? "the device was lost"
                                                        : fmt::format("error {:#06x}", error);
  throw DeviceError(fmt::format("OpenGL could not {}: {}", action, reason));
}

/// Throws with the driver's log unless a shader's or program's status is good.
void require_status(GLuint object, GLenum status, PFNGLGETSHADERIVPROC get, PFNGLGETSHADERINFOLOGPROC get_log,
                    std::string_view file) {
  GLint good = GL_FALSE;
  get(object, status, &good);
  check_errors("compile a shader");
  if (good == GL_TRUE) return;
  std::array<char, 4096> log{};
  get_log(object, static_cast<GLsizei>(log.size()), nullptr, log.data());
  throw BundleError(fmt::format("the OpenGL driver rejects {}:\n{}", file, log.data()));
}

GLenum shader_type(Stage stage) {
  if (stage == Stage::vertex) return GL_VERTEX_SHADER;
  return stage == Stage::fragment ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER;
}

GLenum internal_format(TexelFormat format) {
  return format == TexelFormat::rgba8 ? GL_RGBA8 : format == TexelFormat::rgba16f ? GL_RGBA16F : GL_RGBA32F;
}
GLenum component_type(TexelFormat format) {
  return format == TexelFormat::rgba8 ? GL_UNSIGNED_BYTE : format == TexelFormat::rgba16f ? GL_HALF_FLOAT : GL_FLOAT;
}
GLenum kind_of(const Texture& texture) { return texture.is_3d() ? GL_TEXTURE_3D : GL_TEXTURE_2D; }

void define_texture(GLuint texture, GLenum kind, const Texels& texels, const Sampler& sampler) {
  const TexelFormat format = texels.format;
  glBindTexture(kind, texture);
  // Without these the texture is incomplete, and even `texelFetch` reads zeros.
  const GLint filter = format == TexelFormat::rgba16f ? GL_LINEAR : GL_NEAREST;
  glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, texels.mipmaps.empty() ? filter : GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, filter);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glTexParameteri(kind, axis, sampler.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
  const auto stored = static_cast<GLint>(internal_format(format));
  const auto [width, height] = texels.size;
  if (kind == GL_TEXTURE_3D) {
    glTexImage3D(kind, 0, stored, width, height, texels.slices, 0, GL_RGBA, component_type(format),
                 texels.bytes.data());
  } else {
    glTexImage2D(kind, 0, stored, width, height, 0, GL_RGBA, component_type(format), texels.bytes.data());
  }
  for (GLint level = 1; const std::span<const std::byte> bytes : texels.mipmaps) {
    const Size size = mipmap_size(texels.size, level);
    glTexImage2D(kind, level++, stored, size.width, size.height, 0, GL_RGBA, component_type(format), bytes.data());
  }
  check_errors("make a texture");
}

constexpr const char* tile_start = "rg_tile_start";

/// OpenGL cannot start a dispatch at any group but the first, so `main` gets a uniform to add to its place.
/// None if the shader also learns its place in another way.
std::optional<std::string> with_tile_start(std::string_view shader) {
  constexpr std::string_view place = "gl_GlobalInvocationID";
  std::size_t done = shader.find("void main(");
  if (done == std::string_view::npos || shader.find(place) < done ||
      shader.find("WorkGroupID") != std::string_view::npos ||
      shader.find("gl_NumWorkGroups") != std::string_view::npos) {
    return std::nullopt;
  }
  std::string text = fmt::format("{}uniform uvec3 {}; ", shader.substr(0, done), tile_start);
  for (std::size_t use = 0; (use = shader.find(place, done)) != std::string_view::npos; done = use + place.size()) {
    text += fmt::format("{}({} + {})", shader.substr(done, use - done), place, tile_start);
  }
  return text.append(shader.substr(done));
}

/// Keeps a context current for one call, and then lets other threads have it if they may.
class CurrentContext {
 public:
  CurrentContext(GlContext& context, bool any_thread) : to_release_(any_thread ? &context : nullptr) {
    if (!context.make_current()) throw DeviceError("the OpenGL device was lost");
  }
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;

  ~CurrentContext() {
    if (to_release_ != nullptr) to_release_->release();
  }

 private:
  GlContext* to_release_;
};

/// A pipeline's objects: a base of their own, so that they are deleted also when its constructor throws.
struct GlObjects {
  GlObjects(std::shared_ptr<GlContext> owner, std::size_t texture_count, bool for_any_thread)
      : context(std::move(owner)), any_thread(for_any_thread), textures(texture_count) {
    const CurrentContext current = activate();
    glDisable(GL_DITHER);
    program = glCreateProgram();
    glGenVertexArrays(1, &vertex_array);
    glGenBuffers(1, &uniform_buffer);
    glGenFramebuffers(1, &framebuffer);
    glGenTextures(1, &target);
    glGenTextures(static_cast<GLsizei>(textures.size()), textures.data());
    glGenQueries(1, &timer);
  }
  GlObjects(const GlObjects&) = delete;
  GlObjects& operator=(const GlObjects&) = delete;

  ~GlObjects() {
    if (!context->make_current()) return;
    glDeleteProgram(program);
    glDeleteVertexArrays(1, &vertex_array);
    glDeleteBuffers(1, &uniform_buffer);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &target);
    glDeleteTextures(static_cast<GLsizei>(textures.size()), textures.data());
    glDeleteQueries(1, &timer);
    if (any_thread) context->release();
  }

  [[nodiscard]] CurrentContext activate() const { return {*context, any_thread}; }

  std::shared_ptr<GlContext> context;
  bool any_thread;
  std::vector<GLuint> textures;  ///< Each on the texture unit of its index.
  GLuint program = 0;
  GLuint vertex_array = 0;
  GLuint uniform_buffer = 0;
  GLuint framebuffer = 0;
  GLuint target = 0;
  GLuint timer = 0;
};

class GlPipeline final : public Pipeline, private GlObjects {
 public:
  GlPipeline(std::shared_ptr<GlContext> owner, const PipelineSource& source, bool for_any_thread)
      : GlObjects(std::move(owner), source.manifest.textures.size(), for_any_thread),
        slots_(source.manifest.textures),
        stage_(source.stage),
        format_(source.format),
        image_(source.image) {
    const CurrentContext current = activate();
    is_desktop_ = epoxy_is_desktop_gl();
    if (stage_ == Stage::compute && (!is_desktop_ || epoxy_gl_version() < 43)) {
      throw DeviceError("the compute stage needs Vulkan or OpenGL 4.3");
    }
    for (const ShaderCode& code : source.shaders) attach(code);
    glLinkProgram(program);
    require_status(program, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog, source.shaders.back().shader.file);
    bind_names(source.manifest);
    check_errors("load a program");
  }

  void upload(std::size_t texture, const Texels& texels) override {
    const CurrentContext current = activate();
    define_texture(textures[texture], kind_of(slots_[texture]), texels, Sampler::named(slots_[texture].sampler));
  }

  void run(Size size, const Tile& tile, std::span<const std::byte> uniforms) override {
    const CurrentContext current = activate();
    if (!fits(size, target_size_)) resize(size);
    size_ = size;
    bind(uniforms);
    select(tile);
    if (is_desktop_) glBeginQuery(GL_TIME_ELAPSED, timer);
    if (stage_ == Stage::compute) {
      const auto [across, down] = groups_of(tile, image_);
      glDispatchCompute(across.count, down.count, 1);
    } else {
      glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    if (is_desktop_) glEndQuery(GL_TIME_ELAPSED);
    if (stage_ == Stage::compute) glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    glFinish();
    check_errors("draw");
  }

  [[nodiscard]] bool can_draw_tiles() const override { return stage_ != Stage::compute || tile_start_ != -1; }

  double elapsed_ms() override {
    if (!is_desktop_) throw DeviceError("OpenGL ES 3.0 has no timer queries");
    const CurrentContext current = activate();
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(timer, GL_QUERY_RESULT, &nanoseconds);
    check_errors("time a frame");
    return static_cast<double>(nanoseconds) * 1e-6;
  }

  void read(std::span<std::byte> texels) override {
    const CurrentContext current = activate();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, component_type(format_), texels.data());
    check_errors("read the picture");
  }

 private:
  void attach(const ShaderCode& code) {
    const GLuint shader = glCreateShader(shader_type(code.shader.stage));
    std::string source(code.bytes);
    if (stage_ == Stage::compute) source = with_tile_start(source).value_or(source);
    const char* text = source.data();
    const auto length = static_cast<GLint>(source.size());
    glShaderSource(shader, 1, &text, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // It lives on until the program goes.
    require_status(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog, code.shader.file);
  }

  // GLSL 3.30 and ESSL 3.00 cannot state bindings. A name that the shader does not use is not there.
  void bind_names(const Manifest& manifest) {
    glUseProgram(program);
    const GLuint block = glGetUniformBlockIndex(program, manifest.block_name.c_str());
    if (block != GL_INVALID_INDEX) glUniformBlockBinding(program, block, 0);
    GLint unit = 0;
    for (const Texture& texture : manifest.textures) {
      glUniform1i(glGetUniformLocation(program, texture.identifier.c_str()), unit++);
    }
    if (stage_ == Stage::compute) glUniform1i(glGetUniformLocation(program, image_.identifier.c_str()), 0);
    tile_start_ = glGetUniformLocation(program, tile_start);
  }

  void select(const Tile& tile) {
    if (stage_ != Stage::compute) {
      glEnable(GL_SCISSOR_TEST);
      glScissor(tile.x, tile.y, tile.size.width, tile.size.height);
      return;
    }
    const auto [across, down] = groups_of(tile, image_);
    const std::array<GLuint, 3> start = {across.first * static_cast<GLuint>(image_.work_group[0]),
                                         down.first * static_cast<GLuint>(image_.work_group[1]), 0};
    if (std::exchange(start_, start) != start) glUniform3uiv(tile_start_, 1, start.data());
  }

  void resize(Size size) {
    target_size_ = {};
    define_texture(target, GL_TEXTURE_2D, {.size = size, .format = format_}, {});
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
      throw DeviceError(fmt::format("OpenGL cannot draw to a {}x{} {} target", size.width, size.height,
                                    format_ == TexelFormat::rgba8 ? "8-bit" : "float"));
    }
    target_size_ = size;
  }

  // Everything, every time: other pipelines share the context.
  void bind(std::span<const std::byte> uniforms) {
    glUseProgram(program);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniform_buffer);
    if (!std::ranges::equal(uniforms, uniforms_)) {
      glBufferData(GL_UNIFORM_BUFFER, static_cast<GLsizeiptr>(uniforms.size()), uniforms.data(), GL_STATIC_DRAW);
      uniforms_.assign(uniforms.begin(), uniforms.end());
    }
    for (GLenum unit = 0; unit < textures.size(); ++unit) {
      glActiveTexture(GL_TEXTURE0 + unit);
      glBindTexture(kind_of(slots_[unit]), textures[unit]);
    }
    if (stage_ == Stage::compute) {
      glBindImageTexture(0, target, 0, GL_FALSE, 0, GL_WRITE_ONLY, internal_format(format_));
    } else {
      glBindVertexArray(vertex_array);
      glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
      glViewport(0, 0, size_.width, size_.height);
    }
  }

  std::vector<Texture> slots_;  ///< What each of `textures` is.
  Stage stage_;
  TexelFormat format_;
  OutputImage image_;
  bool is_desktop_ = false;
  GLint tile_start_ = -1;
  std::array<GLuint, 3> start_{};  ///< What that uniform holds.
  Size target_size_;
  Size size_;                        ///< Of the last picture.
  std::vector<std::byte> uniforms_;  ///< What the buffer holds. A driver may put off an upload until the timed draw.
};

}  // namespace

std::unique_ptr<Pipeline> create_gl_pipeline(std::shared_ptr<GlContext> context, const PipelineSource& source,
                                             bool any_thread) {
  return std::make_unique<GlPipeline>(std::move(context), source, any_thread);
}

}  // namespace raygraph
