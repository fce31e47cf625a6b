#include "compiler/check/images.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "compiler/bundle/image.hpp"
#include "raygraph/limits.hpp"

namespace raygraph {
namespace {

/// Images bind from slot 4 up, and Direct3D has 16 sampler slots.
constexpr std::size_t most_images = 12;

double steepest_change(const Pixels& image) { return std::ranges::max(steepest_changes(image, 1, 1, true)); }

std::string unique_identifier(const std::string& path, const Graph& graph) {
  const std::string base = "u_" + to_identifier(std::filesystem::path(path).stem().string(), "image");
  std::string identifier = base;
  for (int n = 2; std::ranges::count(graph.parameters, identifier, &Parameter::identifier) > 0 ||
                  std::ranges::count(graph.values.images, identifier, &ImageUse::identifier) > 0;
       ++n) {
    identifier = fmt::format("{}_{}", base, n);
  }
  return identifier;
}

}  // namespace

ImageResult add_image(const std::string& path, const Parameter* parameter, const GraphOptions& options, Graph& graph) {
  const std::string name = parameter != nullptr ? parameter->name : "";
  const std::size_t count = graph.images.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (graph.images[i].path == path && graph.images[i].parameter == name) return {i};
  }
  const std::string what = "the image " + quote(path) + (name.empty() ? "" : " of the parameter " + quote(name));
  if (count == most_images)
    return {.problem = fmt::format("{} is one too many; a graph can use {}", what, most_images)};
  std::optional<std::string> bytes = options.read_file ? options.read_file(path) : std::nullopt;
  if (!bytes) return {.problem = "cannot read " + what};
  if (bytes->size() > max_file_bytes) return {.problem = fmt::format("{} {}", what, file_too_large)};
  if (!read_image_header(*bytes)) {
    return {.problem = fmt::format("{} is not a PNG or JPEG file of at most {} pixels a side", what, max_image_side)};
  }
  const std::optional<Pixels> image = Pixels::decode(*bytes);
  if (!image) return {.problem = what + " is damaged"};
  graph.values.images.push_back(
      {parameter != nullptr ? parameter->identifier : unique_identifier(path, graph), steepest_change(*image)});
  graph.images.push_back({path, name, std::move(*bytes)});
  return {count};
}

}  // namespace raygraph
