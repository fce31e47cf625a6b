// How commands print their results.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "raygraph/device.hpp"

namespace raygraph::cli {

using Json = nlohmann::ordered_json;

/// As `--api` takes it.
std::string_view api_word(Api api);

/// Three columns of a table, and their headings.
std::string difference_columns(const Difference& difference);
std::string difference_headings();

Json difference_json(const Difference& difference);
void print_json(const Json& json);

}  // namespace raygraph::cli
