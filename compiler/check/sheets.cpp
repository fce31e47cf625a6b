#include "compiler/check/sheets.hpp"

#include <fmt/core.h>

#include <set>

#include "compiler/bundle/image.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

const Parameter* texture3d_of(const ImageFile& file, const Graph& graph) {
  const auto found = std::ranges::find(graph.parameters, file.parameter, &Parameter::name);
  return found != graph.parameters.end() && found->kind == "texture3d" ? &*found : nullptr;
}

Value at_defaults(Value value, Graph& graph) {
  ValueMap<Value> defaults;
  for (std::size_t i = 0; i < graph.parameter_values.size(); ++i) {
    const Parameter& parameter = graph.parameters[i];
    std::vector<double> numbers(parameter.default_value.begin(), parameter.default_value.end());
    const Value symbol = graph.parameter_values[i];
    for (int k = 0; k < std::ssize(numbers); ++k) {
      if (parameter.kind == "integer") numbers[k] = std::floor(numbers[k] + 0.5);
      numbers[k] = std::clamp(numbers[k], symbol.range(k).low, symbol.range(k).high);
    }
    if (!numbers.empty()) defaults[symbol] = graph.values.constant(numbers);
  }
  return substitute(value, std::move(defaults));
}

/// The most that a channel changes with a unit of the cube's coordinates.
double steepest_change(const Pixels& sheet, int columns, int rows, bool repeats) {
  double squares = 0;
  for (const double change : steepest_changes(sheet, columns, rows, repeats)) squares += change * change;
  return std::sqrt(squares);
}

/// A sampler blends in steps of 1/256, which a normal would show, so only effects may rely on it.
std::set<const Function*> called_outside_effects(const Graph& graph) {
  std::vector<Value> roots;
  const auto add = [&](const std::vector<Value>& values) {
    std::ranges::copy_if(values, std::back_inserter(roots), [](Value v) { return v && v.varies_with(uses::data); });
  };
  for (const Node& node : graph.nodes) {
    if (node.type == nullptr || node.type->role == Role::value || node.type->role == Role::effect) continue;
    add(node.values);
    std::ranges::for_each(node.items, add);
  }
  std::set<const Function*> called;
  for (const Value value : schedule(roots)) called.insert(value->function);
  return called;
}

}  // namespace

std::string bind_slicing(Graph& graph, Bindings& bindings) {
  Values& values = graph.values;
  const auto index = static_cast<std::size_t>(bindings.at("image").number());
  const ImageFile& file = graph.images.at(index);
  const Parameter* texture3d = texture3d_of(file, graph);
  Value stated;
  if (texture3d != nullptr && !texture3d->tiles.empty())
    stated = values.constant(std::vector<double>(texture3d->tiles.begin(), texture3d->tiles.end()));
  Value& tiles = bindings["tiles"];
  if (!tiles) tiles = stated;
  if (!tiles) return "image_3d needs this input, unless its image is a texture3d parameter that has tiles";
  if (texture3d != nullptr && !tiles.is_constant())
    return "a texture3d is cut into slices as it is loaded, so its tiles must be a constant; a texture's need not";
  if (stated && tiles != stated) {
    return fmt::format("the parameter {} has {}x{} tiles; leave this input out", quote(file.parameter),
                       stated.number(0), stated.number(1));
  }

  const bool repeats = bindings.at("wrap").is(1);
  ImageUse& image = values.images[index];
  const auto alike = std::ranges::find_if(
      image.slicings, [&](const ImageUse::Slicing& other) { return other.tiles == tiles && other.repeats == repeats; });
  double slope = 0;
  if (alike != image.slicings.end()) {
    slope = alike->function->slope;
  } else {
    const Pixels sheet = Pixels::decode(file.bytes).value();
    slope = sheet.width() + sheet.height();
    if (const Value counts = at_defaults(tiles, graph); counts.is_constant()) {
      const std::string problem = sheet_problem(sheet.width(), sheet.height(), counts.number(0), counts.number(1));
      if (!problem.empty()) return fmt::format("the image {} {}", quote(file.path), problem);
      slope = steepest_change(sheet, static_cast<int>(counts.number(0)), static_cast<int>(counts.number(1)), repeats);
    }
    slope += 1e-6;
  }
  bindings["slicing"] = values.constant(static_cast<double>(image.slicings.size()));
  Function& function =
      values.add_function({.name = "rg_slices_" + image.identifier,
                           .parameters = {values.symbol("uvw", 3, uses::point), values.symbol("tiles", 2, uses::input)},
                           .results = {values.symbol("texel", 4, uses::data)},
                           .source = "return vec4(0.0);",
                           .slope = slope,
                           .range = {0, 1}});
  image.slicings.push_back({&function, tiles, repeats});
  return {};
}

void settle_images(Graph& graph, const GraphOptions& options) {
  if (graph.images.empty()) return;
  const std::set<const Function*> exact = called_outside_effects(graph);
  for (std::size_t i = 0; i < graph.images.size(); ++i) {
    ImageUse& image = graph.values.images[i];
    if (!options.plain_images && !image.is_read_flat && !image.slicings.empty()) {
      image.is_3d = texture3d_of(graph.images[i], graph) != nullptr && !fixed_tiles(image).empty();
      image.is_filtered =
          std::ranges::none_of(image.slicings, [&](const auto& slicing) { return exact.contains(slicing.function); });
    }
    for (const ImageUse::Slicing& slicing : image.slicings) {
      slicing.function->source =
          fmt::format("return rg_{}_{}({}, uvw, {}{});", image.is_filtered ? "filter" : "blend",
                      image.is_3d ? "3d" : "sheet", image.identifier, image.is_3d ? "" : "tiles, ", slicing.repeats);
    }
  }
}

std::vector<int> fixed_tiles(const ImageUse& image) {
  if (image.slicings.empty()) return {};
  const Value tiles = image.slicings.front().tiles;
  const auto alike = std::ranges::count(image.slicings, tiles, &ImageUse::Slicing::tiles);
  if (!tiles.is_constant() || alike < std::ssize(image.slicings)) return {};
  return {static_cast<int>(tiles.number(0)), static_cast<int>(tiles.number(1))};
}

std::string tiles_parameter(const ImageUse& image, const Graph& graph) {
  for (std::size_t i = 0; i < graph.parameters.size() && !image.slicings.empty(); ++i) {
    const Value symbol = graph.parameter_values[i];
    if (symbol && symbol.width() <= 2 && widen(max(symbol, 1), 2) == image.slicings.front().tiles)
      return graph.parameters[i].name;
  }
  return {};
}

}  // namespace raygraph
