#include "compiler/transpile/languages.hpp"

#include <spirv_cross/spirv_hlsl.hpp>
#include <spirv_cross/spirv_msl.hpp>

#include "compiler/spirv/readable.hpp"
#include "raygraph/compile.hpp"

namespace raygraph {
namespace {

/// Calls each resource as the manifest does, so that all stages agree.
void name_resources(spirv_cross::Compiler& compiler, const Unit& unit, const std::vector<Resource>& resources) {
  for (const auto& [variable, index] : unit.resources) {
    const Resource& resource = resources[index];
    if (!resource.size) compiler.set_name(variable, resource.identifier);
    if (resource.size && compiler.get_name(variable).empty())
      compiler.set_name(variable, fmt::format("rg_block{}", index));
  }
}

void refuse_capability(const spirv_cross::Compiler& compiler, spv::Capability capability, const char* name) {
  const auto& declared = compiler.get_declared_capabilities();
  if (std::find(declared.begin(), declared.end(), capability) != declared.end())
    throw std::runtime_error(fmt::format("it has no {}", name));
}

class OpenGlWriter : public Readable<spirv_cross::CompilerGLSL> {
 public:
  OpenGlWriter(const Unit& unit, std::vector<Resource>& resources)
      : Readable(unit.module, unit.language == SourceLanguage::glsl), unit_(unit), resources_(resources) {
    name_resources(*this, unit, resources);
    options.emit_push_constant_as_uniform_buffer = true;
    options.vertex.support_nonzero_base_instance = false;
    for (const auto& [variable, index] : unit.resources) {
      set_decoration(variable, spv::DecorationBinding, resources[index].slot);
      if (resources[index].hlsl_register.starts_with('b')) prepare_block(variable, resources[index]);
    }
    combine_samplers();
  }

  std::string text(int version, bool is_es) {
    std::string source = opengl_text(*this, version, is_es);
    for (const auto& [variable, index] : unit_.resources) {
      Resource& resource = resources_[index];
      if (const auto flat = flat_blocks_.find(variable); flat != flat_blocks_.end()) {
        wrap_flat_block(source, flat->second, resource, version >= (is_es ? 310 : 420));
      } else if (resource.size) {
        add_name(resource, get_remapped_declared_block_name(variable));
      } else if (resource.kind != "texture" && resource.kind != "sampler") {
        add_name(resource, get_name(variable));
      }
    }
    for (const auto& pair : get_combined_image_samplers())
      add_name(resource_of(pair.image_id), get_name(pair.combined_id));
    return source;
  }

 private:
  Resource& resource_of(std::uint32_t variable) { return resources_[unit_.resources.at(variable)]; }

  static void add_name(Resource& resource, const std::string& name) {
    if (std::ranges::count(resource.gl_names, name) == 0) resource.gl_names.push_back(name);
  }

  static std::string legal(std::string name) {
    std::ranges::replace_if(name, std::not_fn(is_identifier_character), '_');
    return name;
  }

  /// A block that is not laid out as std140 is read as an array of vectors, so that the same bytes serve.
  void prepare_block(std::uint32_t variable, const Resource& resource) {
    const auto& type = get_type(get_type_from_variable(variable).self);
    set_name(type.self, legal(resource.identifier));
    if (buffer_is_packing_standard(type, spirv_cross::BufferPackingStd140)) return;
    spirv_cross::SPIRType::BaseType common{};
    if (!get_common_basic_type(type, common)) {
      throw std::runtime_error(
          fmt::format("the block \"{}\" mixes integers and floats in a layout other than std140", resource.identifier));
    }
    set_name(type.self, flat_blocks_[variable] = fmt::format("rg_vectors{}", resource.slot));
    flatten_buffer_block(variable);
  }

  static void wrap_flat_block(std::string& source, const std::string& array, Resource& resource, bool has_bindings) {
    const std::size_t name = source.find(array + '[');
    const std::size_t start = source.rfind("uniform ", name);
    source.insert(source.find(';', name) + 1, " };");
    source.replace(
        start, std::string_view("uniform").size(),
        fmt::format("layout(std140{}) uniform {} {{", has_bindings ? fmt::format(", binding = {}", resource.slot) : "",
                    legal(resource.identifier)));
    add_name(resource, legal(resource.identifier));
  }

  /// OpenGL has no separate samplers. A texture's first use keeps its name and unit.
  void combine_samplers() {
    build_dummy_sampler_for_combined_images();
    build_combined_image_samplers();
    std::set<std::uint32_t> named;
    for (const auto& pair : get_combined_image_samplers()) {
      const Resource& texture = resource_of(pair.image_id);
      const bool is_first = named.insert(pair.image_id).second;
      const std::string sampler = unit_.resources.contains(pair.sampler_id) ? get_name(pair.sampler_id) : "fetched";
      set_name(pair.image_id, "");
      set_name(pair.combined_id, is_first ? texture.identifier : texture.identifier + '_' + sampler);
      if (is_first) set_decoration(pair.combined_id, spv::DecorationBinding, texture.slot);
    }
  }

  const Unit& unit_;
  std::vector<Resource>& resources_;
  std::map<std::uint32_t, std::string> flat_blocks_;
};

/// Where SPIRV-Cross looks a resource up.
std::pair<std::uint32_t, std::uint32_t> set_and_binding(const Resource& resource) {
  if (resource.kind != "push_constants") return {resource.set, resource.binding};
  return {spirv_cross::ResourceBindingPushConstantDescriptorSet, spirv_cross::ResourceBindingPushConstantBinding};
}

}  // namespace

std::string write_opengl(const Unit& unit, std::vector<Resource>& resources, int version, bool is_es, bool from_top) {
  if (const int needed = is_es ? 310 : 430; version < needed) {
    const std::string advice = fmt::format("--{}-version {}", is_es ? "essl" : "glsl", needed);
    if (unit.stage == Stage::compute) throw std::runtime_error("a compute stage needs " + advice);
    for (const auto& [variable, index] : unit.resources) {
      const Resource& resource = resources[index];
      if (resource.kind != "buffer" && resource.kind != "image") continue;
      throw std::runtime_error(
          fmt::format("the storage {} \"{}\" needs {}", resource.kind, resource.identifier, advice));
    }
  }
  OpenGlWriter writer(unit, resources);
  if (is_es) refuse_capability(writer, spv::CapabilityFloat64, "double");
  std::string text = writer.text(version, is_es);
  if (from_top) text.insert(text.find("\n\n") + 1, "\nlayout(origin_upper_left) in vec4 gl_FragCoord;\n");
  // SPIRV-Cross writes many built-ins whatever the version.
  const Problems problems = validate_glsl(unit.file, text, unit.stage);
  if (!problems.empty())
    throw std::runtime_error(fmt::format("{}, in: {}", problems[0].message, problems[0].source_line));
  return text;
}

std::string write_direct3d(const Unit& unit, const std::vector<Resource>& resources, int shader_model) {
  Readable<spirv_cross::CompilerHLSL> compiler(unit.module, unit.language == SourceLanguage::glsl);
  // Direct3D's points are one pixel wide, so a size is dropped; a sprite's coordinates are refused.
  compiler.set_hlsl_options({.shader_model = static_cast<std::uint32_t>(shader_model), .point_size_compat = true});
  name_resources(compiler, unit, resources);
  compiler.update_active_builtins();
  if (compiler.has_active_builtin(spv::BuiltInPointCoord, spv::StorageClassInput))
    throw std::runtime_error("it has no gl_PointCoord");
  if (compiler.has_active_builtin(spv::BuiltInNumWorkgroups, spv::StorageClassInput))
    throw std::runtime_error("it has no gl_NumWorkGroups");
  for (const auto& [variable, index] : unit.resources) {
    const Resource& resource = resources[index];
    spirv_cross::HLSLResourceBinding binding{.stage = compiler.get_execution_model()};
    std::tie(binding.desc_set, binding.binding) = set_and_binding(resource);
    binding.cbv.register_binding = std::stoi(resource.hlsl_register.substr(1));
    if (unit.language == SourceLanguage::hlsl) binding.cbv.register_space = resource.set;
    binding.uav = binding.srv = binding.sampler = binding.cbv;
    compiler.add_hlsl_resource_binding(binding);
  }
  return compiler.compile();
}

std::string write_metal(const Unit& unit, const std::vector<Resource>& resources, int version,
                        const std::string& entry) {
  Readable<spirv_cross::CompilerMSL> compiler(unit.module, unit.language == SourceLanguage::glsl);
  refuse_capability(compiler, spv::CapabilityFloat64, "double");
  auto options = compiler.get_msl_options();
  options.set_msl_version(version / 10, version % 10);
  compiler.set_msl_options(options);
  compiler.rename_entry_point("main", entry, compiler.get_execution_model());
  name_resources(compiler, unit, resources);
  for (const auto& [variable, index] : unit.resources) {
    const Resource& resource = resources[index];
    spirv_cross::MSLResourceBinding binding{.stage = compiler.get_execution_model(),
                                            .count = resource.count.value_or(1)};
    std::tie(binding.desc_set, binding.binding) = set_and_binding(resource);
    binding.msl_buffer = binding.msl_texture = binding.msl_sampler = resource.slot;
    compiler.add_msl_resource_binding(binding);
  }
  std::string text = compiler.compile();
  if (compiler.needs_buffer_size_buffer())
    throw std::runtime_error("it has no length() of a buffer's array; pass the length as a uniform");
  return text;
}

}  // namespace raygraph
