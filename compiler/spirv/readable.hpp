// SPIRV-Cross as graphs and hand-written shaders both use it.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <spirv_cross/spirv_glsl.hpp>
#include <unordered_map>

#include "compiler/spirv/conditions.hpp"
#include "compiler/spirv/text.hpp"

namespace raygraph {

/// A SPIRV-Cross back end whose output reads well: for one, it writes 0.8 instead of 0.800000011920928955078125.
template <typename BackEnd>
class Readable : public BackEnd {
 public:
  /// Conditional operators can be restored only in what glslang made of GLSL.
  explicit Readable(const Spirv& module, bool is_from_glsl = true)
      : BackEnd(is_from_glsl ? restore_conditional_operators(module) : module) {
    name_constants();
    number_namesakes();
  }

 private:
  using SPIRConstant = spirv_cross::SPIRConstant;
  using SPIRFunction = spirv_cross::SPIRFunction;
  using SPIRType = spirv_cross::SPIRType;

  void name_constants() {
    int count = 0;
    this->ir.template for_each_typed_id<SPIRConstant>([&](std::uint32_t id, const SPIRConstant& constant) {
      if (!constant.subconstants.empty() && !constant.specialization)
        this->set_name(id, fmt::format("rg_constant_{}", ++count));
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

/// OpenGL's GLSL, or ESSL all in `highp`.
std::string opengl_text(spirv_cross::CompilerGLSL& compiler, int version, bool is_es);

}  // namespace raygraph
