// What the `sampler` of a manifest's texture says.
#pragma once

#include <string>
#include <string_view>

namespace raygraph {

/// The defaults are Shadertoy's.
struct Sampler {
  enum class Filter { nearest, linear, mipmap };

  Filter filter = Filter::mipmap;  ///< `mipmap` is linear within and between levels.
  bool repeats = true;             ///< Else coordinates are clamped to the edge.
  bool is_flipped = true;          ///< Row 0 of the texture is the bottom row of its file.

  bool operator==(const Sampler&) const = default;

  /// As in a manifest: `FILTER_WRAP`, then `_flip` if it is flipped.
  [[nodiscard]] std::string name() const {
    const std::string first = filter == Filter::nearest ? "nearest" : filter == Filter::linear ? "linear" : "mipmap";
    return first + (repeats ? "_repeat" : "_clamp") + (is_flipped ? "_flip" : "");
  }

  /// An empty name gives a plain one, for `texelFetch`.
  static Sampler named(std::string_view name) {
    const Filter blend = name.starts_with("mipmap") ? Filter::mipmap : Filter::linear;
    return {name.empty() || name.starts_with("nearest") ? Filter::nearest : blend,
            name.find("_clamp") == std::string_view::npos, name.ends_with("_flip")};
  }
};

}  // namespace raygraph
