#include "compiler/transpile/reflect.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace raygraph {

using spirv_cross::SPIRType;

Reflector::Reflector(const std::vector<std::uint32_t>& module) : CompilerGLSL(module) {
  options.vulkan_semantics = true;
}

std::optional<std::uint32_t> Reflector::count(const SPIRType& type) {
  if (type.array.empty()) return {};
  std::uint32_t product = 1;
  for (std::uint32_t i = 0; i < type.array.size(); ++i) product *= to_array_size_literal(type, i);
  return product;
}

int Reflector::locations(const SPIRType& type) {
  int each = type.member_types.empty() ? static_cast<int>(type.columns) : 0;
  for (const auto member : type.member_types) each += locations(get_type(member));
  return each * static_cast<int>(count(type).value_or(1));
}

std::vector<std::uint32_t> Reflector::work_group() const {
  const auto size = [this](std::uint32_t axis) {
    return get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
  };
  return {size(0), size(1), size(2)};
}

void Reflector::add_members(const SPIRType& type, const std::string& path, std::uint32_t start,
                            std::vector<Member>& members) {
  for (std::uint32_t i = 0; i < type.member_types.size(); ++i) {
    const SPIRType& inner = get_type(type.member_types[i]);
    const std::string& name = get_member_name(type.self, i);
    Member member{.identifier = path + (name.empty() ? fmt::format("_m{}", i) : name),
                  .offset = start + type_struct_member_offset(type, i),
                  .count = count(inner)};
    for (auto id = type.member_types[i]; !get_type(id).array.empty(); id = get_type(id).parent_type) {
      member.array_stride = get_decoration(id, spv::DecorationArrayStride);
    }
    if (inner.basetype == SPIRType::Struct) {
      // An array of structs is listed with its stride, and then its first element's members.
      member.type = "struct";
      if (member.count) members.push_back(member);
      add_members(get_type(inner.self), member.identifier + (member.count ? "[0]." : "."), member.offset, members);
      continue;
    }
    member.type = type_to_glsl(inner);
    if (inner.columns > 1) {
      member.matrix_stride = type_struct_member_matrix_stride(type, i);
      member.is_row_major = has_member_decoration(type.self, i, spv::DecorationRowMajor);
    }
    members.push_back(std::move(member));
  }
}

Resource Reflector::resource(const spirv_cross::Resource& variable, const std::string& kind, char register_letter) {
  const SPIRType& type = get_type(variable.base_type_id);
  Resource result{.identifier = variable.name,
                  .kind = kind,
                  .set = static_cast<int>(get_decoration(variable.id, spv::DecorationDescriptorSet)),
                  .binding = static_cast<int>(get_decoration(variable.id, spv::DecorationBinding)),
                  .count = count(get_type(variable.type_id)),
                  .hlsl_register = {register_letter}};
  if (kind == "push_constants") result.identifier = get_name(type.self);
  if (result.identifier.empty()) result.identifier = fmt::format("rg_{}_{}_{}", kind, result.set, result.binding);
  if (type.basetype == SPIRType::Struct) {
    result.size = static_cast<std::uint32_t>(get_declared_struct_size(type));
    add_members(type, "", 0, result.members);
    if (kind == "buffer" && get_buffer_block_flags(variable.id).get(spv::DecorationNonWritable))
      result.hlsl_register = "t";
    // Hosts allocate uniform blocks in whole vectors.
    if (kind == "uniform_block") result.size = (*result.size + 15) / 16 * 16;
  } else if (kind != "sampler") {
    result.type = type_to_glsl(type);
  }
  return result;
}

std::vector<std::pair<std::uint32_t, Resource>> Reflector::resources() {
  const spirv_cross::ShaderResources all = get_shader_resources();
  if (!all.subpass_inputs.empty())
    throw std::runtime_error("subpass inputs are not supported: " + all.subpass_inputs[0].name);
  std::vector<std::pair<std::uint32_t, Resource>> found;
  const auto add = [&](const auto& variables, const std::string& kind, char register_letter) {
    for (const auto& variable : variables) found.emplace_back(variable.id, resource(variable, kind, register_letter));
  };
  add(all.uniform_buffers, "uniform_block", 'b');
  add(all.sampled_images, "sampled_texture", 't');
  add(all.separate_images, "texture", 't');
  add(all.separate_samplers, "sampler", 's');
  add(all.storage_buffers, "buffer", 'u');
  add(all.storage_images, "image", 'u');
  add(all.push_constant_buffers, "push_constants", 'b');
  return found;
}

Varying Reflector::varying(const spirv_cross::Resource& variable, Stage stage) {
  const SPIRType& type = get_type(variable.type_id);
  int location = -1;
  if (has_member_decoration(type.self, 0, spv::DecorationLocation)) {
    location = static_cast<int>(get_member_decoration(type.self, 0, spv::DecorationLocation));
  }
  if (has_decoration(variable.id, spv::DecorationLocation)) {
    location = static_cast<int>(get_decoration(variable.id, spv::DecorationLocation));
  }
  return {stage, variable.name, type.member_types.empty() ? type_to_glsl(get_type(variable.base_type_id)) : "struct",
          location, count(type)};
}

}  // namespace raygraph
