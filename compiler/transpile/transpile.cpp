#include "raygraph/transpile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "compiler/spirv/repairs.hpp"
#include "compiler/targets/source_file.hpp"
#include "compiler/transpile/axes.hpp"
#include "compiler/transpile/languages.hpp"
#include "compiler/transpile/reflect.hpp"

namespace raygraph {
namespace {

namespace fs = std::filesystem;

const std::string resolution_member = "rg_resolution";

const std::map<fs::path, Stage> stage_endings{
    {".vert", Stage::vertex},   {".vs", Stage::vertex},    {".vsh", Stage::vertex},
    {".frag", Stage::fragment}, {".fs", Stage::fragment},  {".fsh", Stage::fragment},
    {".ps", Stage::fragment},   {".comp", Stage::compute}, {".cs", Stage::compute}};

fs::path without_language(std::string_view file) {
  const fs::path name = fs::path(file).filename();
  const fs::path ending = name.extension();
  return ending == ".glsl" || ending == ".hlsl" || ending == ".spv" ? name.stem() : name;
}

Unit unit_of(ShaderSource source) {
  Unit unit{.file = source.file};
  if (!source.stage) source.stage = stage_of_file(source.file);
  if (source.file.ends_with(".spv")) {
    unit.language = SourceLanguage::spirv;
    load_binary(unit, source);
    return unit;
  }
  if (source.text.find('\0') != std::string::npos) throw Refusal(unit.file, "not UTF-8 text; SPIR-V must end in .spv");
  if (source.file.ends_with(".hlsl")) {
    unit.language = SourceLanguage::hlsl;
    if (!source.stage)
      source.stage = source.text.find("[numthreads") == std::string::npos ? Stage::fragment : Stage::compute;
  }
  if (!source.stage) {
    throw Refusal(unit.file,
                  "its ending is not .vert, .frag or .comp, the stages that can be transpiled; name one with --stage");
  }
  unit.stage = *source.stage;
  return unit;
}

Convention convention_of(const std::vector<Unit>& units) {
  if (std::ranges::any_of(units, &Unit::is_opengl_style)) return Convention::opengl;
  return units.back().language == SourceLanguage::hlsl ? Convention::direct3d : Convention::vulkan;
}

Convention convention_of(const Target& target) {
  if (target.origin == Origin::bottom_left) return Convention::opengl;
  return &target == &spirv_target ? Convention::vulkan : Convention::direct3d;
}

/// The loose uniforms that are floats are also listed as a graph's are, so that a host of graphs can set them.
void list_uniforms(Manifest& manifest, const std::vector<Resource>& resources) {
  static const std::map<std::string, int> components{{"float", 1}, {"vec2", 2}, {"vec3", 3}, {"vec4", 4}};
  auto block = std::ranges::find(resources, loose_block, &Resource::identifier);
  if (block == resources.end()) block = std::ranges::find(resources, "uniform_block", &Resource::kind);
  if (block == resources.end()) return;
  manifest.block_name = block->gl_names.empty() ? block->identifier : block->gl_names.front();
  manifest.block_binding = block->binding;
  manifest.block_size = block->size.value_or(0);
  for (const Member& member : block->members) {
    if (member.count || !components.contains(member.type)) continue;
    const std::string& name = member.identifier;
    const int count = components.at(member.type);
    const bool is_ours = name == resolution_member;
    manifest.uniforms.push_back(
        {name, is_ours ? "resolution" : "parameter", is_ours ? "" : name, count, member.offset});
    if (!is_ours) manifest.parameters.push_back({name, name, "number", count, std::vector<float>(count)});
  }
}

/// 0 if the stage does not have that resource.
SpirvId variable_of(const Unit& unit, std::size_t resource) {
  for (const auto& [variable, index] : unit.resources) {
    if (index == resource) return variable;
  }
  return 0;
}

Reflection link_units(std::vector<Unit>& units) {
  Reflection reflection{.resources = bind_resources(units)};
  link_varyings(units, reflection);
  if (units.front().stage == Stage::compute) reflection.work_group = Reflector(units.front().module).work_group();
  return reflection;
}

/// Writes linked units for each target.
class Writer {
 public:
  Writer(std::vector<Unit> units, const TranspileOptions& options, TranspileResult& result)
      : units_(std::move(units)),
        options_(options),
        result_(result),
        reflection_(link_units(units_)),
        from_(options.convention == Convention::detect ? convention_of(units_) : options.convention) {
    for (Unit& unit : units_) unit.module = with_defined_maths(with_full_precision(unit.module));
  }

  Bundle write(const std::string& name) {
    bundle_.manifest = {.name = name, .program = Program::shader};
    for (const Target* target : all_targets()) {
      if (std::ranges::count(options_.targets, target->name) > 0) add(*target);
    }
    list_uniforms(bundle_.manifest, reflection_.resources);
    bundle_.manifest.reflection = reflection_;
    bundle_.files[manifest_file_name(name)] = to_json(bundle_.manifest);
    return std::move(bundle_);
  }

 private:
  void add(const Target& target) {
    std::vector<Unit> units = units_;
    for (Unit& unit : units) orient(unit, target);
    if (&target == &essl_target && units.size() == 2 && must_reverse_rows(units[1], target)) share_resolution(units[0]);
    if (&target == &hlsl_target && units.size() == 2)
      units[1].module = with_all_varyings(units[1].module, units[0].module);
    std::vector<int> versions{options_.glsl_version};
    if (&target == &glsl_target && options_.glsl_version == 0) versions = {330, 430, 460};
    std::optional<Problem> problem;
    for (const int version : versions) {
      problem = add_files(target, units, version);
      if (!problem) return;
    }
    if (problem) result_.problems.push_back(*problem);
  }

  std::optional<Problem> add_files(const Target& target, const std::vector<Unit>& units, int glsl_version) {
    std::vector<Shader> shaders;
    for (const Unit& unit : units) {
      const std::string& name = bundle_.manifest.name;
      // Graphs have no compute stage in ESSL.
      const std::string_view ending = target.ending(unit.stage).empty() ? ".es.comp" : target.ending(unit.stage);
      const std::string entry = &target == &msl_target ? metal_entry_name(name, unit.stage) : "main";
      shaders.push_back({unit.stage, name + std::string(ending), entry, target.origin});
      try {
        bundle_.files[shaders.back().file] =
            &target == &spirv_target ? to_bytes(unit.module) : titled(text(target, unit, glsl_version, entry), target);
      } catch (const std::runtime_error& error) {
        return Problem{.file = unit.file,
                       .message = fmt::format("{} cannot express this shader: {}", target.name, error.what())};
      }
    }
    bundle_.manifest.targets[std::string(target.name)] = std::move(shaders);
    return {};
  }

  std::string text(const Target& target, const Unit& unit, int glsl_version, const std::string& entry) {
    std::vector<Resource>& resources = reflection_.resources;
    if (&target == &hlsl_target) return write_direct3d(unit, resources, options_.shader_model);
    if (&target == &msl_target) return write_metal(unit, resources, options_.msl_version, entry);
    if (&target == &essl_target) return write_opengl(unit, resources, options_.essl_version, true, false);
    return write_opengl(unit, resources, glsl_version, false, must_reverse_rows(unit, target));
  }

  [[nodiscard]] std::string titled(std::string text, const Target& target) const {
    // WebGL wants `#version` on the very first line.
    return text.insert(text.starts_with("#version") ? text.find('\n') + 1 : 0,
                       title_comment(bundle_.manifest, target.name));
  }

  [[nodiscard]] bool must_reverse_rows(const Unit& unit, const Target& target) const {
    const bool from_top = from_ != Convention::opengl || unit.counts_rows_from_top;
    return from_ != Convention::target && from_top != (target.origin == Origin::top_left) &&
           reads_pixel_position(unit.module);
  }

  void orient(Unit& unit, const Target& target) {
    if (from_ == Convention::target || unit.stage == Stage::compute) return;
    const Convention to = convention_of(target);
    if (unit.stage == Stage::vertex) {
      unit.module = with_clip_space(unit.module, from_, to);
      return;
    }
    if ((from_ == Convention::opengl) != (to == Convention::opengl)) unit.module = with_negated_dfdy(unit.module);
    // Desktop GLSL can ask for the other origin.
    if (&target == &glsl_target || !must_reverse_rows(unit, target)) return;
    const std::size_t block = resolution_block();
    SpirvId variable = variable_of(unit, block);
    unit.module = with_rows_reversed(unit.module, reflection_.resources[block], variable);
    unit.resources[variable] = block;
  }

  /// OpenGL links two stages only if they declare a block alike.
  void share_resolution(Unit& vertex) {
    const std::size_t block = resolution_block();
    if (const SpirvId variable = variable_of(vertex, block))
      vertex.module = with_size_member(vertex.module, reflection_.resources[block], variable);
  }

  /// The index of the block of loose uniforms, once it ends with the target's size.
  std::size_t resolution_block() {
    std::vector<Resource>& resources = reflection_.resources;
    const std::size_t index = std::ranges::find(resources, loose_block, &Resource::identifier) - resources.begin();
    if (index == resources.size()) {
      Resource block{.identifier = loose_block, .kind = "uniform_block", .size = 0};
      place_last(block, resources);
      resources.push_back(std::move(block));
    }
    Resource& block = resources[index];
    if (std::exchange(has_resolution_, true)) return index;
    result_.notes.push_back(
        fmt::format("{}: note: set {} in {} to the target's size, so that gl_FragCoord keeps its origin",
                    units_.back().file, resolution_member, loose_block));
    block.members.push_back({resolution_member, "vec2", block.size.value_or(0)});
    block.size = block.members.back().offset + 16;
    return index;
  }

  std::vector<Unit> units_;
  const TranspileOptions& options_;
  TranspileResult& result_;
  Reflection reflection_;
  Convention from_;
  Bundle bundle_;
  bool has_resolution_ = false;
};

void run(std::vector<ShaderSource> sources, const TranspileOptions& options, TranspileResult& result) {
  if (sources.empty()) throw Refusal("", "there is no shader to transpile");
  const std::string first = sources.front().file;
  const std::vector<std::string> names = transpile_target_names();
  for (const std::string& target : options.targets) {
    if (std::ranges::count(names, target) > 0) continue;
    throw Refusal(first, fmt::format("there is no target \"{}\"; there are: {}", target, fmt::join(names, ", ")));
  }
  std::vector<Unit> units;
  std::ranges::transform(sources, std::back_inserter(units), unit_of);
  if (units.front().stage != Stage::vertex) {
    std::ranges::reverse(units);
    std::ranges::reverse(sources);
  }
  if (units.size() > 2 ||
      (units.size() == 2 && (units[0].stage != Stage::vertex || units[1].stage != Stage::fragment))) {
    throw Refusal(first, "only a vertex and a fragment stage can be transpiled together");
  }
  compile_sources(units, sources, options, result);
  if (!result.problems.empty()) return;
  Bundle bundle = Writer(std::move(units), options, result).write(shader_name(first));
  if (result.problems.empty()) result.bundle = std::move(bundle);
}

}  // namespace

std::vector<std::string> transpile_target_names() {
  std::vector<std::string> names;
  for (const Target* target : all_targets()) {
    if (!target->hosted) names.emplace_back(target->name);
  }
  return names;
}

std::string shader_name(std::string_view file) {
  const fs::path name = without_language(file);
  return (stage_endings.contains(name.extension()) ? name.stem() : name).string();
}

std::optional<Stage> stage_of_file(std::string_view file) {
  const auto found = stage_endings.find(without_language(file).extension());
  return found == stage_endings.end() ? std::nullopt : std::optional(found->second);
}

TranspileResult transpile(const std::vector<ShaderSource>& sources, const TranspileOptions& options) {
  TranspileResult result;
  try {
    run(sources, options, result);
  } catch (const Refusal& refusal) {
    result.problems.push_back({.file = refusal.file, .message = refusal.what()});
  } catch (const std::runtime_error& error) {
    result.problems.push_back({.file = sources.back().file, .message = error.what()});
  }
  return result;
}

}  // namespace raygraph
