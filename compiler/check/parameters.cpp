#include "compiler/check/parameters.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "compiler/bundle/image.hpp"
#include "compiler/check/source_file.hpp"
#include "compiler/read/number.hpp"

namespace raygraph {
namespace {

// A literal's numbers; none if it is something else.
std::vector<float> numbers_of(const Json& json) {
  if (json.is(Json::Kind::array)) {
    std::vector<float> all;
    for (const Json& item : json.items) {
      if (item.is(Json::Kind::array)) return {};
      const std::vector<float> one = numbers_of(item);
      if (one.size() != 1) return {};
      all.push_back(one[0]);
    }
    return all;
  }
  double number = json.number;
  if (json.is(Json::Kind::string)) {
    if (const auto color = parse_color(json.text)) return {color->begin(), color->end()};
    const std::optional<double> quoted = parse_number(json.text);
    if (!quoted) return {};
    number = *quoted;
  } else if (!json.is(Json::Kind::number) && !json.is(Json::Kind::boolean)) {
    return {};
  }
  return std::abs(number) <= std::numeric_limits<float>::max() ? std::vector{static_cast<float>(number)}
                                                               : std::vector<float>{};
}

// The same, widened to a number of components.
std::vector<float> numbers_of(const Json& json, int components) {
  std::vector<float> numbers = numbers_of(json);
  if (numbers.size() == 1) numbers.resize(components, float{numbers[0]});
  return std::ssize(numbers) == components ? numbers : std::vector<float>{};
}

std::string describe_components(int components) {
  return components == 1 ? "a number" : fmt::format("a number or a list of {} numbers", components);
}

class ParameterReader {
 public:
  ParameterReader(const Json& json, Reporter& reporter) : json_(json), reporter_(reporter) {}

  Parameter read() {
    parameter_.name = json_.key;
    const Json* default_value = json_.find("default");
    if (json_.is(Json::Kind::object)) {
      report_unknown_keys(json_, {"default", "min", "max", "kind", "label", "group", "description", "editor", "tiles"},
                          json_.key, reporter_);
    }
    if (default_value == nullptr) {
      fail(json_, {}, "a parameter is an object with a \"default\"");
      parameter_.components = 0;
      return parameter_;
    }
    parameter_.label = text("label");
    parameter_.group = text("group");
    parameter_.description = text("description");
    read_kind(*default_value);
    if (const Json* tiles = json_.find("tiles")) read_tiles(*tiles);
    if (parameter_.components == 0) {
      parameter_.default_file = text("default");
      return parameter_;
    }
    parameter_.default_value = numbers("default");
    parameter_.min = numbers("min");
    parameter_.max = numbers("max");
    for (std::size_t i = 0; i < std::min(parameter_.min.size(), parameter_.max.size()); ++i) {
      if (parameter_.min[i] <= parameter_.max[i]) continue;
      fail(*json_.find("min"), "min",
           fmt::format("min is {}, which is above max, {}", parameter_.min[i], parameter_.max[i]));
      parameter_.min.clear();
    }
    return parameter_;
  }

 private:
  void fail(const Json& where, std::string key, std::string message) {
    reporter_.add(where.offset, json_.key, std::move(key), std::move(message));
  }

  std::string text(const std::string& key) {
    const Json* member = json_.find(key);
    if (member != nullptr && !member->is(Json::Kind::string)) {
      fail(*member, key, fmt::format("expected a string, not {}", member->describe()));
    }
    return json_.text_of(key);
  }

  std::vector<float> numbers(const std::string& key) {
    const Json* member = json_.find(key);
    if (member == nullptr) return {};
    std::vector<float> found = numbers_of(*member, parameter_.components);
    if (!found.empty()) return found;
    const bool is_bad_color = member->text.starts_with('#') && !parse_color(member->text);
    fail(*member, key,
         is_bad_color ? bad_color(member->text)
                      : fmt::format("expected {}, not {}", describe_components(parameter_.components),
                                    excerpt(to_json_text(*member))));
    return {};
  }

  void read_tiles(const Json& tiles) {
    if (parameter_.kind != "texture3d") return fail(tiles, "tiles", "only a parameter of the kind texture3d has tiles");
    const std::vector<float> counts = numbers_of(tiles, 2);
    const auto is_count = [](float count) {
      return count >= 1 && count <= max_image_side && count == std::floor(count);
    };
    if (counts.empty() || !std::ranges::all_of(counts, is_count)) {
      return fail(tiles, "tiles",
                  fmt::format("expected the sheet's columns and rows, whole numbers from 1 to {}, not {}",
                              max_image_side, excerpt(to_json_text(tiles))));
    }
    parameter_.tiles = {static_cast<int>(counts[0]), static_cast<int>(counts[1])};
  }

  void read_kind(const Json& default_value) {
    std::string& kind = parameter_.kind = text("kind");
    if (kind.empty()) {
      kind = default_value.is(Json::Kind::boolean) ? "boolean"
             : default_value.text.starts_with('#') ? "color"
                                                   : "number";
    } else if (std::ranges::count(parameter_kinds(), kind) == 0) {
      fail(*json_.find("kind"), "kind",
           fmt::format("unknown kind {}{}", quote(kind), near_miss_or_list(kind, parameter_kinds(), "the kinds are")));
    }
    const int given = std::clamp(static_cast<int>(numbers_of(default_value).size()), 1, 4);
    const bool has_three = kind == "color" || kind == "point" || kind == "direction";
    parameter_.components = kind.starts_with("texture") ? 0 : has_three && given != 4 ? 3 : given;
  }

  const Json& json_;
  Reporter& reporter_;
  Parameter parameter_;
};

Value symbol_for(const Parameter& parameter, Values& values) {
  if (parameter.components == 0) return {};
  std::vector<Interval> ranges(parameter.components);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (!parameter.min.empty()) ranges[i].low = parameter.min[i];
    if (!parameter.max.empty()) ranges[i].high = parameter.max[i];
    if (parameter.kind == "boolean") ranges[i] = {0, 1};
  }
  return values.symbol("frame." + parameter.identifier, parameter.components, uses::parameter, ranges);
}

void set_default(const std::string& name, const std::string& text, Graph& graph, Reporter& reporter) {
  const auto parameter = std::ranges::find(graph.parameters, name, &Parameter::name);
  if (parameter == graph.parameters.end()) {
    std::vector<std::string> names;
    names.reserve(graph.parameters.size());
    for (const Parameter& each : graph.parameters) names.push_back(each.name);
    return reporter.add(0, {}, {},
                        fmt::format("there is no parameter {} to set{}", quote(name), near_miss(name, names)));
  }
  if (parameter->components == 0) {
    parameter->default_file = text;
    return;
  }
  Reporter ignored;
  const std::optional<Json> json = text.starts_with('#')
                                       ? Json{.kind = Json::Kind::string, .text = text}
                                       : parse_json(text.starts_with('[') ? text : "[" + text + "]", ignored);
  parameter->default_value =
      numbers_of(json.value_or(Json{.kind = Json::Kind::string, .text = text}), parameter->components);
  if (parameter->default_value.empty()) {
    reporter.add(
        0, name, {},
        fmt::format("cannot set it to {}; expected {}", quote(text), describe_components(parameter->components)));
  }
}

}  // namespace

const std::vector<std::string>& parameter_kinds() {
  static const std::vector<std::string> kinds = {"number",    "integer", "boolean", "color",   "point",
                                                 "direction", "length",  "angle",   "texture", "texture3d"};
  return kinds;
}

std::optional<std::array<double, 3>> parse_color(std::string_view text) {
  unsigned bytes = 0;
  const char* end = text.data() + text.size();
  if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, bytes, 16).ptr != end)
    return std::nullopt;
  const auto linear = [&](unsigned shift) {
    const double encoded = (bytes >> shift & 0xFFU) / 255.0;
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
  };
  return std::array{linear(16), linear(8), linear(0)};
}

std::string bad_color(std::string_view text) {
  return fmt::format("a colour is written \"#rrggbb\", not {}", quote(text));
}

void read_parameters(std::span<const Json> members, const GraphOptions& options, Graph& graph, Reporter& reporter) {
  std::set<std::string> identifiers;
  std::map<std::string, int> last_suffixes;  // All names in other scripts have one base.
  for (const Json& member : members) {
    Parameter& parameter = graph.parameters.emplace_back(ParameterReader(member, reporter).read());
    const std::string base = "u_" + to_identifier(parameter.name, "parameter");
    parameter.identifier = base;
    int& last = last_suffixes.try_emplace(base, 1).first->second;
    while (!identifiers.insert(parameter.identifier).second) parameter.identifier = fmt::format("{}_{}", base, ++last);
    graph.parameter_values.push_back(symbol_for(parameter, graph.values));
    graph.written_defaults.push_back(parameter.default_value);
  }
  for (const auto& [name, text] : options.defaults) set_default(name, text, graph, reporter);
}

}  // namespace raygraph
