#include "compiler/shadertoy/front_end.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <spirv_cross/spirv_cross.hpp>

#include "compiler/bundle/image.hpp"
#include "compiler/shadertoy/language.hpp"
#include "compiler/shadertoy/listing.hpp"
#include "compiler/spirv/repairs.hpp"
#include "raygraph/limits.hpp"

namespace raygraph {
namespace {

// Each is declared before the file's text, so that the file's macros cannot reach the wrapper.
constexpr std::string_view inputs = R"(
vec3 iResolution = vec3(rg_uniforms.resolution, 1.0);
float iTime = rg_uniforms.time;
int iFrame = int(rg_uniforms.frame);
float iTimeDelta = rg_uniforms.time_delta;
float iFrameRate = rg_uniforms.frame_rate;
float iSampleRate = rg_uniforms.sample_rate;
vec4 iMouse = rg_uniforms.mouse;
vec4 iDate = rg_uniforms.date;
vec4 rg_frag_coord;
bool rg_is_discarded = false;
void mainImage(out vec4 color, in vec2 pixel);
)";

constexpr std::string_view channel_inputs = R"(
float iChannelTime[4] = float[4](rg_uniforms.channel_time.x, rg_uniforms.channel_time.y, rg_uniforms.channel_time.z,
                                 rg_uniforms.channel_time.w);
vec3 iChannelResolution[4] = vec3[4](rg_uniforms.channel_resolution0, rg_uniforms.channel_resolution1,
                                     rg_uniforms.channel_resolution2, rg_uniforms.channel_resolution3);
)";

constexpr std::string_view call = R"(
  pixel.y += rg_uniforms.spare_rows;
  rg_frag_coord = vec4(pixel, 0.5, 1.0);
  vec4 rg_color;
  mainImage(rg_color, pixel);
  vec3 result = rg_is_discarded ? vec3(0.0) : rg_color.rgb;
)";

// `gl_FragCoord` and `dFdy` count y upwards, whatever the API does. A real `discard` would read as loops cut short.
constexpr std::string_view macros = R"(
#define gl_FragCoord rg_frag_coord
#define dFdy(value) (dFdy(value) * dFdy(rg_frag_coord.y))
#define rg_discard rg_is_discarded = true
#define rg_true 1
#define rg_version 300
)";

constexpr std::array<std::pair<std::string_view, int>, 12> uniforms = {{{"frame", 1},
                                                                        {"mouse", 4},
                                                                        {"date", 4},
                                                                        {"channel_time", 4},
                                                                        {"channel_resolution0", 3},
                                                                        {"time_delta", 1},
                                                                        {"channel_resolution1", 3},
                                                                        {"frame_rate", 1},
                                                                        {"channel_resolution2", 3},
                                                                        {"sample_rate", 1},
                                                                        {"channel_resolution3", 3},
                                                                        {"spare_rows", 1}}};

std::optional<std::string> read(const GraphOptions& reader, const std::string& path, Problems& problems) {
  std::optional<std::string> bytes = reader.read_file ? reader.read_file(path) : std::nullopt;
  if (!bytes) problems.push_back({.file = path, .message = "cannot read the file"});
  if (!bytes || bytes->size() <= max_file_bytes) return bytes;
  problems.push_back({.file = path, .message = fmt::format("the file {}", file_too_large)});
  return std::nullopt;
}

void add_channel(Bundle& bundle, int number, const Channel& channel, const GraphOptions& reader, Problems& problems) {
  Texture& texture = bundle.manifest.textures.emplace_back(Texture{.identifier = fmt::format("iChannel{}", number),
                                                                   .role = "image",
                                                                   .binding = first_texture_binding + number,
                                                                   .sampler = channel.sampler.name()});
  std::optional<std::string> bytes = channel.file.empty() ? std::nullopt : read(reader, channel.file, problems);
  if (!bytes) return;
  const std::optional<ImageHeader> header = read_image_header(*bytes);
  if (!header) {
    problems.push_back({.file = channel.file,
                        .message = fmt::format("{} takes a PNG or JPEG file of at most {} pixels a side",
                                               texture.identifier, max_image_side)});
    return;
  }
  texture.file = fmt::format("{}.channel{}.{}", bundle.manifest.name, number, header->ending);
  texture.width = header->width;
  texture.height = header->height;
  bundle.files[texture.file] = std::move(*bytes);
}

/// The resources that the code reads, once the preprocessor has run and uncalled functions are gone.
std::set<std::string> names_read(const Spirv& module) {
  const spirv_cross::Compiler reflection(module);
  std::set<std::string> names;
  for (const spirv_cross::VariableID id : reflection.get_active_interface_variables())
    names.insert(reflection.get_name(id));
  return names;
}

/// The compute stage would silently read the largest level.
void refuse_implicit_mipmaps(std::string_view file, const Texture& channel, const Translation& code,
                             Problems& problems) {
  const auto is_written = [&code](std::string_view word) { return code.words.contains(word); };
  const std::array functions = {"texture", "textureOffset", "textureProj", "textureProjOffset"};
  if (Sampler::named(channel.sampler).filter != Sampler::Filter::mipmap || std::ranges::none_of(functions, is_written))
    return;
  problems.push_back({.file = std::string(file),
                      .message = fmt::format("the compute stage has no derivatives to choose a mipmap of {}; use "
                                             "textureLod, or the filter linear",
                                             channel.identifier)});
}

}  // namespace

ShadertoyModule shadertoy_to_spirv(const std::string& name, std::string_view file, std::string_view text,
                                   const CompileOptions& options, const ShadertoyOptions& toy) {
  Problems problems;
  Listing listing(toy, options.graph);
  for (const std::string& define : toy.defines) listing.add_define(define);
  if (!toy.common.empty()) listing.add_file(toy.common, read(options.graph, toy.common, problems).value_or(""));
  listing.add_file(std::string(file), text);
  const Translation code = from_shadertoy_language(listing.text());

  Bundle bundle{common_manifest(name, options.stage, Program::picture)};
  for (const auto& [role, components] : uniforms) {
    add_uniform(bundle.manifest,
                {.identifier = std::string(role), .role = std::string(role), .components = components});
  }
  for (int number = 0; const Channel& channel : toy.channels) {
    // `iChannel` alone is pasted to a number by a macro.
    const bool is_named = code.words.contains(fmt::format("iChannel{}", number)) || code.words.contains("iChannel");
    if (is_named || !channel.file.empty()) add_channel(bundle, number, channel, options.graph, problems);
    ++number;
  }
  if (!problems.empty()) return {.compiled = {.problems = std::move(problems)}};

  const bool needs_arrays = code.words.contains("iChannelTime") || code.words.contains("iChannelResolution");
  Wrapped wrapped = wrap_body(std::move(bundle), options.stage,
                              fmt::format("{}{}", inputs, needs_arrays ? channel_inputs : ""), call);
  const bool sets_performance = std::ranges::any_of(
      toy.defines, [](const std::string& define) { return define.substr(0, define.find('=')) == "HW_PERFORMANCE"; });
  wrapped.glsl +=
      fmt::format("{}{}#line 1\n{}", macros, sets_performance ? "" : "#define HW_PERFORMANCE 1\n", code.glsl);
  SpirvResult compiled = glsl_to_spirv(file, wrapped.glsl, options.stage);
  listing.locate(compiled.problems);
  for (Problem& problem : compiled.problems) {
    if (problem.line == 0 && !code.words.contains("mainImage"))
      problem.message = "the file does not define mainImage(out vec4 color, in vec2 pixel)";
  }
  if (!compiled.problems.empty()) return {.compiled = std::move(compiled)};

  const std::set<std::string> used = names_read(compiled.module);
  std::vector<Texture>& channels = wrapped.bundle.manifest.textures;
  std::erase_if(channels, [&](const Texture& one) { return one.file.empty() && !used.contains(one.identifier); });
  for (const Texture& channel : channels) {
    if (options.stage == Stage::compute && used.contains(channel.identifier))
      refuse_implicit_mipmaps(file, channel, code, compiled.problems);
  }
  compiled.module = with_zeroed_variables(with_defined_maths(with_safe_names(compiled.module)));
  return {std::move(wrapped), std::move(compiled)};
}

}  // namespace raygraph
