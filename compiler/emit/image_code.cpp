#include "compiler/emit/image_code.hpp"

namespace raygraph {
namespace {

constexpr std::string_view corners_function = R"(
struct rg_Corners { ivec3 low; ivec3 high; vec3 share; };
rg_Corners rg_corners(const vec3 uvw, const vec3 size, const bool repeats) {
  vec3 place = repeats ? fract(uvw) * size - 0.5 : clamp(uvw * size - 0.5, vec3(0.0), size - 1.0);
  vec3 low = floor(place);
  vec3 high = mix(low + 1.0, repeats ? vec3(0.0) : low, greaterThan(low, size - 1.5));
  return rg_Corners(ivec3(mix(low, size - 1.0, lessThan(low, vec3(0.0)))), ivec3(high), place - low);
}
)";

constexpr std::string_view sheet_functions = R"(
ivec2 rg_tile_start(const int slice, const vec2 tiles, const vec2 size) {
  float row = floor((float(slice) + 0.5) / tiles.x);
  return ivec2(vec2(float(slice) - row * tiles.x, row) * size);
}

vec4 rg_blend_tile(sampler2D image, const ivec2 start, const rg_Corners at) {
  ivec2 low = start + at.low.xy;
  ivec2 high = start + at.high.xy;
  vec4 above = mix(texelFetch(image, low, 0), texelFetch(image, ivec2(high.x, low.y), 0), at.share.x);
  vec4 below = mix(texelFetch(image, ivec2(low.x, high.y), 0), texelFetch(image, high, 0), at.share.x);
  return mix(above, below, at.share.y);
}
)";

constexpr std::string_view sheet_reader = R"(
vec4 rg_${verb}_sheet(sampler2D image, const vec3 uvw, const vec2 tiles, const bool repeats) {
  vec2 whole = vec2(textureSize(image, 0));
  vec2 counts = min(floor(tiles), whole);
  vec3 size = vec3(floor((whole + 0.5) / counts), counts.x * counts.y);
  rg_Corners at = rg_corners(uvw, size, repeats);
  ivec2 behind = rg_tile_start(at.low.z, counts, size.xy);
  ivec2 ahead = rg_tile_start(at.high.z, counts, size.xy);
?filtered if (!repeats || all(lessThan(at.low.xy, at.high.xy))) {
?filtered vec2 within = vec2(at.low.xy) + at.share.xy + 0.5;
?filtered return mix(textureLod(image, (vec2(behind) + within) / whole, 0.0),
?filtered            textureLod(image, (vec2(ahead) + within) / whole, 0.0), at.share.z);
?filtered }
  return mix(rg_blend_tile(image, behind, at), rg_blend_tile(image, ahead, at), at.share.z);
}
)";

constexpr std::string_view blend_3d_functions = R"(
vec4 rg_blend_slice(sampler3D image, const int z, const rg_Corners at) {
  vec4 above = mix(texelFetch(image, ivec3(at.low.xy, z), 0), texelFetch(image, ivec3(at.high.x, at.low.y, z), 0), at.share.x);
  vec4 below = mix(texelFetch(image, ivec3(at.low.x, at.high.y, z), 0), texelFetch(image, ivec3(at.high.xy, z), 0), at.share.x);
  return mix(above, below, at.share.y);
}

vec4 rg_blend_3d(sampler3D image, const vec3 uvw, const bool repeats) {
  rg_Corners at = rg_corners(uvw, vec3(textureSize(image, 0)), repeats);
  return mix(rg_blend_slice(image, at.low.z, at), rg_blend_slice(image, at.high.z, at), at.share.z);
}
)";

constexpr std::string_view filter_3d_function = R"(
vec4 rg_filter_3d(sampler3D image, const vec3 uvw, const bool repeats) {
  vec3 inset = 0.5 / vec3(textureSize(image, 0));
  return textureLod(image, repeats ? fract(uvw) : clamp(uvw, inset, 1.0 - inset), 0.0);
}
)";

}  // namespace

void add_slice_readers(Module& module, const std::vector<ImageUse>& images) {
  if (std::ranges::all_of(images, [](const ImageUse& image) { return image.slicings.empty(); })) return;
  // Those that nothing calls do not reach any target.
  module.add(
      std::string(corners_function).append(sheet_functions).append(blend_3d_functions).append(filter_3d_function));
  module.add(fill(sheet_reader, {{"verb", "blend"}, {"filtered", flag(false)}}));
  module.add(fill(sheet_reader, {{"verb", "filter"}, {"filtered", flag(true)}}));
  module.comments.insert({
      {"rg_Corners", "The eight texels round a point, and how far the point is from the low ones to the high."},
      {"rg_tile_start", "The top left texel of a slice's tile."},
      {"rg_blend_sheet", "Blends a flipbook's texels here, so that no sampler setting changes the picture."},
      {"rg_filter_sheet", "Two filtered reads inside their tiles. Where a tile wraps round, the filter would bleed."},
      {"rg_blend_3d", "Blends a 3D texture's texels here, since a sampler's steps of 1/256 would show in normals."},
      {"rg_filter_3d", "One read through a sampler that is linear and repeats."},
  });
}

}  // namespace raygraph
