// A module's types as the manifest states them.
#pragma once

#include <spirv_cross/spirv_glsl.hpp>

#include "raygraph/bundle.hpp"

namespace raygraph {

class Reflector : public spirv_cross::CompilerGLSL {
 public:
  explicit Reflector(const std::vector<std::uint32_t>& module);

  /// By variable, with the bindings that the module states.
  std::vector<std::pair<std::uint32_t, Resource>> resources();

  /// With the location -1 if the module states none.
  Varying varying(const spirv_cross::Resource& variable, Stage stage);

  /// How many locations an input or output of this type takes.
  int locations(const spirv_cross::SPIRType& type);

  /// A compute stage's size on each axis.
  [[nodiscard]] std::vector<std::uint32_t> work_group() const;

 private:
  Resource resource(const spirv_cross::Resource& variable, const std::string& kind, char register_letter);
  void add_members(const spirv_cross::SPIRType& type, const std::string& path, std::uint32_t start,
                   std::vector<Member>& members);
  std::optional<std::uint32_t> count(const spirv_cross::SPIRType& type);
};

}  // namespace raygraph
