#include "compiler/engines/engine.hpp"

#include <array>
#include <cmath>

namespace raygraph {

std::map<Core::Pass, std::optional<Bounds>> EngineGraph::drawn_passes() const {
  auto passes = core.passes;
  if (passes.contains(Core::Pass::water)) passes.erase(Core::Pass::caustics);
  return passes;
}

std::string pass_name(Core::Pass pass) {
  constexpr std::array names{"solid", "media", "caustics", "water"};
  return names.at(static_cast<std::size_t>(pass));
}

std::vector<std::string> pass_exports(Core::Pass pass) {
  if (pass == Core::Pass::solid) return {"rg_solid", "rg_buffer_depth"};
  return {"rg_" + pass_name(pass) + "_pixel", "rg_screen_point"};
}

float to_srgb(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : static_cast<float>(1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

// FNV-1a, and a last mix that spreads it to the top bits.
std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
  hash = (hash ^ hash >> 32U) * 0xd6e8feb86659fd93U;
  return hash ^ hash >> 32U;
}

}  // namespace raygraph
