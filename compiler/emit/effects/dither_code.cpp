// Patterns that shift each pixel's samples. They are made of integers, so they are the same on every device.
#include <fmt/format.h>

#include "compiler/emit/effects/effects.hpp"

namespace raygraph {
namespace {

/// A function from a pixel to a share of 2^32.
struct Pattern {
  std::string_view name;
  std::string_view comment;
  std::string_view body;
};

/// In the order of the `dither` input's choices, after `none`.
constexpr std::array<Pattern, 4> patterns = {{
    {"rg_white_noise", "A pixel's value says nothing about its neighbours'.",
     "return uint(rg_hash(vec3(pixel, 0.0)).x * 16777216.0) << 8;\n"},
    {"rg_bayer", "Bayer's matrix of 8 by 8.", R"(
uvec2 bits = uvec2(pixel.x ^ pixel.y, pixel.y);
bits = (bits & 1u) << 4 | (bits & 2u) << 1 | (bits & 4u) >> 2;
return (bits.x << 2 | bits.y << 1 | 1u) << 25;
)"},
    {"rg_interleaved_gradient", "Jimenez's pattern, in fixed point: any 3 by 3 pixels are spread evenly.",
     "return ((pixel.x * 288237660u + pixel.y * 25070368u) >> 16) * 3472289u;\n"},
    {"rg_blue_noise", "The golden ratio's multiples along a Hilbert curve: no clumps, no grid and no texture.", R"(
uvec2 at = pixel;
uint along = 0u;
for (uint side = 64u; side > 0u; side >>= 1) {
  uvec2 quarter = min(at & side, 1u);
  along = 4u * along + (3u * quarter.x ^ quarter.y);
  at = quarter.y != 0u ? at : quarter.x != 0u ? ~at.yx : at.yx;
}
return along * 0x9e3779b9u;
)"},
}};

// Each frame adds the square root of 2, so any run of frames is spread evenly. The golden ratio would keep step with
// where in its pixel a ray lies.
constexpr std::string_view dither_function = R"(
float ${name}(${parameters}const vec3 grain) {
  ${statements}
?moves uvec2 pixel = uvec2(ivec2(grain.xy));
?moves uint turn = uint(int(grain.z)) * 0x6a09e667u;
  ${choices}
?may_rest return 0.5;
}
)";

}  // namespace

std::string require_dither(Module& module, Value dither, const Fill& context) {
  Fill with = context;
  Block block(module);
  spell(with, block, {{"kind", dither}});
  for (int kind = 1; kind <= std::ssize(patterns); ++kind) {
    if (kind < dither.range().low || kind > dither.range().high) continue;
    const auto& [name, comment, body] = patterns.at(kind - 1);
    if (module.comments.emplace(name, comment).second)
      module.add(fmt::format("uint {}(const uvec2 pixel) {{\n{}}}\n", name, body));
    if (!dither.is_constant()) with["choices"] += fmt::format("if ({} == {}.0) ", with["kind"], kind);
    with["choices"] += fmt::format("return float(({}(pixel) + turn) >> 8) / 16777216.0;\n", name);
  }
  with["statements"] = block.take();
  with["moves"] = flag(!with["choices"].empty());
  with["may_rest"] = flag(!dither.is_constant() || dither.is(0));
  for (int count = 1;; ++count) {
    with["name"] = count == 1 ? "rg_dither" : fmt::format("rg_dither_{}", count);
    if (module.comments.emplace(with["name"], "Where in their steps a pixel's samples lie, from 0 to 1.").second) break;
  }
  module.add(fill(dither_function, with));
  return with["name"];
}

}  // namespace raygraph
