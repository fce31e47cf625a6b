#include "compiler/spirv/back_end.hpp"

#include <spirv_cross/spirv_hlsl.hpp>
#include <spirv_cross/spirv_msl.hpp>

#include "compiler/spirv/readable.hpp"
#include "raygraph/sampler.hpp"

namespace raygraph {
namespace {

spirv_cross::MSLConstexprSampler metal_sampler(const std::string& name) {
  spirv_cross::MSLConstexprSampler metal;
  if (name.empty()) return metal;
  const Sampler sampler = Sampler::named(name);
  if (sampler.filter != Sampler::Filter::nearest)
    metal.min_filter = metal.mag_filter = spirv_cross::MSL_SAMPLER_FILTER_LINEAR;
  if (sampler.filter == Sampler::Filter::mipmap) metal.mip_filter = spirv_cross::MSL_SAMPLER_MIP_FILTER_LINEAR;
  if (sampler.repeats) metal.s_address = metal.t_address = metal.r_address = spirv_cross::MSL_SAMPLER_ADDRESS_REPEAT;
  return metal;
}

}  // namespace

std::string opengl_text(spirv_cross::CompilerGLSL& compiler, int version, bool is_es) {
  auto options = compiler.get_common_options();
  options.version = version;
  options.es = is_es;
  options.enable_420pack_extension = false;
  options.fragment.default_float_precision = spirv_cross::CompilerGLSL::Options::Highp;
  options.fragment.default_int_precision = spirv_cross::CompilerGLSL::Options::Highp;
  compiler.set_common_options(options);
  std::string text = compiler.compile();
  // SPIRV-Cross 1.3.239 uses these built-ins of ESSL 3.00 in GLSL 3.30 without asking for their extension.
  const auto uses = [&text](std::string_view name) { return text.find(name) != std::string::npos; };
  if (!is_es && version < 420 && (uses("packHalf2x16(") || uses("packUnorm2x16(") || uses("packSnorm2x16("))) {
    text.insert(text.find('\n') + 1, "#extension GL_ARB_shading_language_packing : require\n");
  }
  return text;
}

std::string to_glsl(const Spirv& module) {
  Readable<spirv_cross::CompilerGLSL> compiler(module);
  return opengl_text(compiler, compiler.get_execution_model() == spv::ExecutionModelGLCompute ? 430 : 330, false);
}

std::string to_essl(const Spirv& module) {
  Readable<spirv_cross::CompilerGLSL> compiler(module);
  return opengl_text(compiler, 300, true);
}

std::string to_hlsl(const Spirv& module) {
  Readable<spirv_cross::CompilerHLSL> compiler(module);
  compiler.set_hlsl_options({.shader_model = 50});
  auto options = compiler.get_common_options();
  // Makes the full-screen triangle clockwise, which Direct3D's default state does not cull.
  options.vertex.flip_vert_y = true;
  compiler.set_common_options(options);
  return compiler.compile();
}

std::string to_msl(const Spirv& module, const std::string& entry, const std::map<std::string, std::string>& samplers) {
  Readable<spirv_cross::CompilerMSL> compiler(module);
  auto options = compiler.get_msl_options();
  options.set_msl_version(2, 0);
  options.enable_decoration_binding = true;
  compiler.set_msl_options(options);
  compiler.rename_entry_point("main", entry, compiler.get_execution_model());
  // Samplers are stated in the source, so that the renderer binds none.
  for (const auto& texture : compiler.get_shader_resources().sampled_images) {
    const auto named = samplers.find(texture.name);
    compiler.remap_constexpr_sampler(texture.id, metal_sampler(named == samplers.end() ? "" : named->second));
  }
  return compiler.compile();
}

}  // namespace raygraph
