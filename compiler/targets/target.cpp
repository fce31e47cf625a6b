#include "compiler/targets/target.hpp"

#include <future>

#include "compiler/spirv/front_end.hpp"
#include "compiler/targets/wrapper.hpp"

namespace raygraph {
namespace {

struct Output {
  Stage stage;
  ShaderFile file;
};

std::vector<Output> write_stages(const Target& target, const Manifest& manifest, const Spirv& module, Stage stage,
                                 const Comments& comments) {
  std::vector<Output> outputs;
  const auto write = [&](Stage written, const Spirv& code) {
    outputs.push_back({written, target.write({written, target.origin, code, manifest, comments})});
  };
  if (stage == Stage::fragment && !target.vertex_ending.empty()) write(Stage::vertex, full_screen_triangle());
  write(stage, target.origin == Origin::top_left ? module : without_calls(module, flip_function));
  return outputs;
}

}  // namespace

std::string_view Target::ending(Stage stage) const {
  return by_stage(stage, vertex_ending, fragment_ending, compute_ending);
}

std::vector<const Target*> all_targets() {
  return {&glsl_target, &essl_target, &spirv_target, &hlsl_target, &msl_target, &shadertoy_target};
}

void add_targets(Bundle& bundle, const std::vector<const Target*>& targets, const Spirv& module, Stage stage,
                 const Comments& comments) {
  const Manifest manifest = bundle.manifest;
  std::vector<std::future<std::vector<Output>>> jobs;
  jobs.reserve(targets.size());
  for (const Target* target : targets) {
    jobs.push_back(std::async([&, target] { return write_stages(*target, manifest, module, stage, comments); }));
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Target& target = *targets[i];
    for (Output& output : jobs[i].get()) {
      const std::string file = manifest.name + std::string(target.ending(output.stage));
      bundle.manifest.targets[std::string(target.name)].push_back(
          {output.stage, file, output.file.entry, target.origin});
      bundle.files[file] = std::move(output.file.bytes);
    }
  }
}

}  // namespace raygraph
