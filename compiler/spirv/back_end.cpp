#include "compiler/spirv/back_end.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <spirv_cross/spirv_hlsl.hpp>
#include <spirv_cross/spirv_msl.hpp>
#include <unordered_map>

#include "compiler/spirv/conditions.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph {
namespace {

using spirv_cross::SPIRConstant;
using spirv_cross::SPIRFunction;
using spirv_cross::SPIRType;

/// A SPIRV-Cross back end whose output reads well: for one, it writes 0.8 instead of 0.800000011920928955078125.
template <typename BackEnd>
class Readable : public BackEnd {
 public:
  explicit Readable(const Spirv& module) : BackEnd(restore_conditional_operators(module)) {
    name_constants();
    number_namesakes();
  }

 private:
  void name_constants() {
    int count = 0;
    this->ir.template for_each_typed_id<SPIRConstant>([&](std::uint32_t id, const SPIRConstant& constant) {
      if (!constant.subconstants.empty()) this->set_name(id, fmt::format("rg_constant_{}", ++count));
    });
  }

  /// SPIRV-Cross does the same in quadratic time, which comes to seconds for a function with thousands of calls.
  void number_namesakes() {
    this->ir.template for_each_typed_id<SPIRFunction>([this](std::uint32_t /*id*/, const SPIRFunction& function) {
      std::unordered_map<std::string, int> uses;
      for (const std::uint32_t local : function.local_variables) {
        const std::string name = this->get_name(local);
        const int earlier = uses[name]++;
        if (earlier > 0 && !name.empty()) this->set_name(local, fmt::format("{}_{}", name, earlier));
      }
    });
  }

  std::string constant_expression_vector(const SPIRConstant& constant, std::uint32_t column) override {
    SPIRType type = this->get_type(constant.constant_type);
    if (type.basetype != SPIRType::Float) return BackEnd::constant_expression_vector(constant, column);

    std::vector<std::string> literals;
    for (std::uint32_t row = 0; row < constant.vector_size(); ++row) {
      const float value = constant.scalar_f32(column, row);
      if (!std::isfinite(value)) return BackEnd::constant_expression_vector(constant, column);
      literals.push_back(float_literal(value) + (this->backend.float_literal_suffix ? "f" : ""));
    }
    if (literals.size() == 1) return literals.front();
    const bool all_alike = std::equal(literals.begin() + 1, literals.end(), literals.begin());
    if (all_alike && this->backend.use_constructor_splatting) literals.resize(1);
    type.columns = 1;
    return fmt::format("{}({})", this->type_to_glsl_constructor(type), fmt::join(literals, ", "));
  }
};

}  // namespace

std::string to_glsl(const Spirv& module) {
  Readable<spirv_cross::CompilerGLSL> compiler(module);
  auto options = compiler.get_common_options();
  options.version = compiler.get_execution_model() == spv::ExecutionModelGLCompute ? 430 : 330;
  options.enable_420pack_extension = false;
  compiler.set_common_options(options);
  std::string text = compiler.compile();
  // SPIRV-Cross 1.3.239 uses these built-ins of ESSL 3.00 in GLSL 3.30 without asking for their extension.
  const auto uses = [&text](std::string_view name) { return text.find(name) != std::string::npos; };
  if (options.version < 420 && (uses("packHalf2x16(") || uses("packUnorm2x16(") || uses("packSnorm2x16("))) {
    text.insert(text.find('\n') + 1, "#extension GL_ARB_shading_language_packing : require\n");
  }
  return text;
}

std::string to_essl(const Spirv& module) {
  Readable<spirv_cross::CompilerGLSL> compiler(module);
  auto options = compiler.get_common_options();
  options.version = 300;
  options.es = true;
  options.fragment.default_float_precision = spirv_cross::CompilerGLSL::Options::Highp;
  options.fragment.default_int_precision = spirv_cross::CompilerGLSL::Options::Highp;
  compiler.set_common_options(options);
  return compiler.compile();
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

std::string to_msl(const Spirv& module, const std::string& entry, const std::set<std::string>& filtered) {
  Readable<spirv_cross::CompilerMSL> compiler(module);
  auto options = compiler.get_msl_options();
  options.set_msl_version(2, 0);
  options.enable_decoration_binding = true;
  compiler.set_msl_options(options);
  compiler.rename_entry_point("main", entry, compiler.get_execution_model());
  // Samplers are stated in the source, so that the renderer binds none.
  spirv_cross::MSLConstexprSampler linear;
  linear.min_filter = linear.mag_filter = spirv_cross::MSL_SAMPLER_FILTER_LINEAR;
  linear.s_address = linear.t_address = linear.r_address = spirv_cross::MSL_SAMPLER_ADDRESS_REPEAT;
  for (const auto& texture : compiler.get_shader_resources().sampled_images) {
    compiler.remap_constexpr_sampler(texture.id,
                                     filtered.contains(texture.name) ? linear : spirv_cross::MSLConstexprSampler{});
  }
  return compiler.compile();
}

}  // namespace raygraph
