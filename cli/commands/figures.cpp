#include "cli/commands/figures.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace raygraph::cli {

std::string_view api_word(Api api) {
  if (api == Api::vulkan) return "vulkan";
  return api == Api::gl ? "gl" : "gles";
}

std::string difference_columns(const Difference& difference) {
  return fmt::format("{:9.4f} {:8.3f}% {:7}", difference.mean, 100 * difference.share_over_24,
                     difference.blocks_over_12);
}

std::string difference_headings() { return fmt::format("{:>9} {:>9} {:>7}", "mean", "over 24", "blocks"); }

Json difference_json(const Difference& difference) {
  return {{"mean", difference.mean},
          {"share_over_24", difference.share_over_24},
          {"blocks_over_12", difference.blocks_over_12},
          {"rms", difference.rms}};
}

void print_json(const Json& json) { fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace)); }

}  // namespace raygraph::cli
