// Which shapes are flat, where they may stand, and how their vectors are written.
#include <fmt/format.h>

#include "compiler/check/node_reader.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

std::string describe(const Node& shape) {
  return shape.parent == nullptr ? quote(shape.name) : fmt::format("{} ({})", quote(shape.name), shape.type->name);
}

}  // namespace

void NodeReader::check_dimension(const Node& child, std::span<const Node* const> before, std::size_t offset,
                                 const Site& site) {
  const NodeType& type = *site.node.type;
  if (hollow_.contains(&child) || is_subgraph(type)) return;
  constexpr std::string_view advice = "put it in an extrude or a revolve to make a solid";
  if (type.takes == Dimension::solid && child.is_flat) {
    fail(offset, site, fmt::format("expected a solid, but {} is a flat shape; {}", describe(child), advice));
  } else if (type.takes == Dimension::flat && !child.is_flat) {
    fail(offset, site, fmt::format("expected a flat shape, such as a circle, but {} is a solid", describe(child)));
  } else if (type.takes == Dimension::either) {
    const auto first = std::ranges::find_if(before, [&](const Node* each) { return !hollow_.contains(each); });
    if (first == before.end() || (*first)->is_flat == child.is_flat) return;
    fail(offset, site,
         fmt::format("{} is a flat shape and {} is a solid, so they cannot be combined; {}",
                     describe(child.is_flat ? child : **first), describe(child.is_flat ? **first : child),
                     "put the flat one in an extrude or a revolve"));
  }
}

void NodeReader::set_dimension(Node& node) {
  node.is_flat = node.type->gives == Dimension::flat;
  if (node.type->gives != Dimension::either) return;
  std::size_t solids = 0;
  std::size_t flats = 0;
  for (const std::vector<const Node*>& links : node.links) {
    for (const Node* child : links) (child->is_flat ? flats : solids) += hollow_.contains(child) ? 0 : 1;
  }
  node.is_flat = flats > 0 && solids == 0;
  // A mix has been reported, and should cause no further problems.
  if ((flats > 0) == (solids > 0)) hollow_.insert(&node);
}

// Gives the vec3 that a flat shape's input stands for.
Value NodeReader::read_planar(const Json& json, const Site& site) {
  const InputType& input = site.input;
  if (site.names == nullptr && input.is_common) return read_value(json, site);
  if (json.is(Json::Kind::boolean)) return read_value(json, site);
  const InputType loose = {.name = input.name, .type = "any"};
  const Value value = read_value(json, {site.node, loose, site.names});
  if (!value || value.width() == 4 || (!site.node.is_flat && value.width() != 2)) return value;
  const auto refuse = [&](std::string_view message) {
    fail(json.offset, site, fmt::format("a flat shape {}", message));
    return Value{};
  };
  const auto with_z = [&](Value z) { return build(Op::construct, value[0], value[value.width() > 1 ? 1 : 0], z); };
  const Value zero = graph_.values.constant(0);
  if (!input.is_common) return value.width() == 2 ? with_z(zero) : value;

  const bool has_z = value.width() == 3;
  if (input.name == "rotation") {
    if (value.width() == 1) return build(Op::construct, zero, zero, value);
    return has_z && value[0].is(0) && value[1].is(0) ? value : refuse("turns only about Z; give one angle");
  }
  if (input.name == "position") {
    return has_z && !value[2].is(0) ? refuse("cannot move along Z; give two components") : with_z(zero);
  }
  if (has_z && !value[2].is(1) && (value[2] != value[0] || value[2] != value[1]))
    return refuse("has no Z to scale; give one factor or two");
  // The distance is multiplied by the least factor, which Z must not lower.
  return with_z(value.width() == 1 ? abs(value) : min(abs(value[0]), abs(value[1])));
}

}  // namespace raygraph
