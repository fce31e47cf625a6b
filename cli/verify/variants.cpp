#include "cli/verify/variants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "cli/support/parallel.hpp"

namespace raygraph {
namespace {

const Shader* find_shader(const Bundle& bundle, std::string_view target, Stage stage) {
  const auto shaders = bundle.manifest.targets.find(std::string(target));
  if (shaders == bundle.manifest.targets.end()) return nullptr;
  const auto shader = std::ranges::find(shaders->second, stage, &Shader::stage);
  return shader == shaders->second.end() ? nullptr : &*shader;
}

/// Whether `compiled` holds the target. If not, the variant is told why.
bool require_target(Variant& variant, const CompileResult& compiled, std::string_view target) {
  if (!compiled.bundle) {
    variant.obstacle = compiled.problems.front().message;
  } else if (find_shader(*compiled.bundle, target, variant.stage) == nullptr) {
    variant.obstacle = fmt::format("the manifest has no {} for this stage", target);
  }
  return variant.obstacle.empty();
}

Variant as_compiled(Variant variant, const CompileResult& compiled) {
  if (require_target(variant, compiled, target_of(variant.api.value_or(Api::vulkan)))) variant.bundle = compiled.bundle;
  return variant;
}

/// For what has no reason not to compile, once the subject itself did.
Variant as_expected(Variant variant, const CompileResult& compiled) {
  variant.is_defect = !compiled.bundle;
  return as_compiled(std::move(variant), compiled);
}

Variant hlsl_variant(const CompileResult& compiled) {
  Variant variant{"hlsl", Api::vulkan};
  if (!compiled.bundle || !require_target(variant, compiled, "hlsl")) return variant;
  return as_expected(std::move(variant), hlsl_to_spirv(*compiled.bundle));
}

/// The `shadertoy` target's text as Shadertoy would run it, with the bundle's images in its channels.
CompileResult compile_as_pasted(const Bundle& bundle) {
  CompileOptions options{.targets = {"glsl", "spirv"}};
  options.graph.read_file = [&bundle](const std::string& name) { return file_of(bundle, name); };
  ShadertoyOptions toy;
  for (std::size_t number = 0; const Texture& texture : bundle.manifest.textures) {
    if (texture.is_image() && number < toy.channels.size())
      toy.channels.at(number++) = {texture.file, Sampler::named("")};
  }
  const std::string& file = find_shader(bundle, "shadertoy", Stage::fragment)->file;
  return compile_shadertoy(file, file_of(bundle, file), options, toy);
}

Variant shadertoy_variant(const Subject& subject, const GraphOptions& options) {
  Variant variant{"shadertoy", Api::gl, Stage::fragment, true};
  // On its own, because a scene may be too large to do without its data texture.
  const CompileResult compiled = compile(subject, {options, {"shadertoy"}});
  if (!require_target(variant, compiled, "shadertoy") || !compiled.bundle) return variant;
  return as_expected(std::move(variant), compile_as_pasted(*compiled.bundle));
}

Variant unoptimised_variant(const Subject& subject, GraphOptions options) {
  options.optimize = false;
  options.self_contained = false;
  return as_expected({"unoptimised", Api::gl, Stage::fragment, true}, compile(subject, {options, {"glsl", "spirv"}}));
}

/// Reads each file once, so that all variants see the same bytes and the caller's function need not be thread safe.
GraphOptions with_shared_files(GraphOptions options) {
  if (!options.read_file) return options;
  struct Shared {
    std::mutex mutex;
    std::map<std::string, std::optional<std::string>> files;
  };
  options.read_file = [read = options.read_file, shared = std::make_shared<Shared>()](const std::string& path) {
    const std::scoped_lock lock(shared->mutex);
    if (!shared->files.contains(path)) shared->files.emplace(path, read(path));
    return shared->files.at(path);
  };
  return options;
}

}  // namespace

Variants variants_of(const Subject& subject, const GraphOptions& given) {
  const GraphOptions options = with_shared_files(given);
  CompileResult fragment;
  CompileResult compute;
  Variant hlsl;
  std::optional<Variant> shadertoy;
  std::optional<Variant> unoptimised;
  run_in_parallel({
      [&] {
        fragment = compile(subject, {options, {"glsl", "essl", "spirv", "hlsl"}});
        hlsl = hlsl_variant(fragment);
      },
      [&] {
        compute = compile(subject, {options, {"glsl", "spirv"}, Stage::compute});
      },
      [&] {
        if (subject.kind != Subject::Kind::shadertoy) shadertoy = shadertoy_variant(subject, options);
      },
      [&] {
        if (subject.kind == Subject::Kind::graph) unoptimised = unoptimised_variant(subject, options);
      },
  });
  if (!fragment.bundle) return {{}, fragment.problems};
  // A Shadertoy file may need derivatives, which the compute stage lacks.
  const auto as_compute = subject.kind == Subject::Kind::graph ? as_expected : as_compiled;

  std::vector<Variant> list = {
      as_compiled({"glsl", Api::gl}, fragment),
      as_compiled({"essl", Api::gles}, fragment),
      as_compiled({"spirv", Api::vulkan}, fragment),
      as_compute({"glsl-compute", Api::gl, Stage::compute}, compute),
      as_compute({"spirv-compute", Api::vulkan, Stage::compute}, compute),
      std::move(hlsl),
      {.name = "msl", .obstacle = "it needs Metal, which the runtime does not drive"},
  };
  if (shadertoy) list.push_back(std::move(*shadertoy));
  if (unoptimised) {
    list.emplace_back(std::move(*unoptimised)).is_plain = true;
    for (Variant& variant : list) {
      if (!variant.other_plan) continue;
      variant.compile_true_picture = [=] {
        return compile(subject, {true_picture_options(options), {"glsl", "spirv"}});
      };
    }
  }
  return {std::move(list), {}};
}

}  // namespace raygraph
