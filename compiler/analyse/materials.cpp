// The fields of a surface, and what each material gives them.
#include "compiler/analyse/shape.hpp"

namespace raygraph {
namespace {

constexpr std::string_view surface_prefix = "surface_";

}  // namespace

void Shapes::add_surface_fields(const Node& material) {
  std::vector<SurfaceField>& fields = values_.surface_fields;
  for (const auto& [name, value] : body_of(material)) {
    if (!name.starts_with(surface_prefix) || value.is(0)) continue;
    const auto known = std::ranges::find(fields, name.substr(surface_prefix.size()), &SurfaceField::name);
    SurfaceField& field =
        known != fields.end() ? *known : fields.emplace_back(SurfaceField{name.substr(surface_prefix.size()), 1});
    field.width = std::max(field.width, value.width());
  }
}

const Bindings& Shapes::body_of(const Node& material) const {
  const auto [entry, is_new] = materials_.try_emplace(&material);
  if (is_new) entry->second = run_body(values_, *material.type, material.bindings(), material.identifier() + "_");
  return entry->second;
}

Value Shapes::surface_field(const Node& material, const SurfaceField& field) const {
  const Value value = bound_or(body_of(material), std::string(surface_prefix) + field.name, values_.constant(0));
  return widen(value.is(0) ? values_.constant(0) : value, field.width);
}

}  // namespace raygraph
