// Each resource's binding, slot and register, chosen once for all stages and targets.
#include <algorithm>

#include "compiler/spirv/editor.hpp"
#include "compiler/transpile/reflect.hpp"
#include "compiler/transpile/unit.hpp"

namespace raygraph {
namespace {

/// The tables of Direct3D and Metal in which a resource takes a slot: a register's letter, or `B` and `T` for Metal's
/// buffers and textures.
std::string tables(const Resource& resource) {
  const std::string letter = resource.hlsl_register.substr(0, 1);
  if (resource.kind == "sampler") return "s";
  if (resource.kind == "sampled_texture") return "tsT";
  return letter + (resource.size ? "B" : "T");
}

int slots(const Resource& resource) { return std::max(1, static_cast<int>(resource.count.value_or(1))); }

int slot_limit(const Resource& resource) {
  static const std::map<char, int> limits{{'u', 8}, {'b', 14}, {'s', 16}, {'B', 31}, {'t', 128}, {'T', 128}};
  int limit = limits.at('t');
  for (const char table : tables(resource)) limit = std::min(limit, limits.at(table));
  return limit;
}

bool has_free_slot(const Resource& resource, const std::vector<Resource>& others) {
  return std::ranges::none_of(others, [&resource](const Resource& other) {
    return tables(other).find_first_of(tables(resource)) != std::string::npos &&
           resource.slot < other.slot + slots(other) && other.slot < resource.slot + slots(resource);
  });
}

bool has_free_binding(const Resource& resource, const std::vector<Resource>& others) {
  return resource.kind == "push_constants" || std::ranges::none_of(others, [&resource](const Resource& other) {
           return other.kind != "push_constants" && other.set == resource.set && other.binding == resource.binding;
         });
}

/// The slot is the binding where it can be.
void choose_slot(Resource& resource, const std::vector<Resource>& others) {
  resource.slot = resource.binding;
  if (resource.slot + slots(resource) <= slot_limit(resource) && has_free_slot(resource, others)) return;
  for (resource.slot = 0; !has_free_slot(resource, others);) ++resource.slot;
}

bool same_members(const Resource& first, const Resource& second) {
  const auto [a, b] = std::ranges::mismatch(first.members, second.members, [](const Member& x, const Member& y) {
    return x.offset == y.offset && x.type == y.type;
  });
  return first.kind == "push_constants" || (a == first.members.end() && b == second.members.end());
}

struct Claim {
  Resource resource;
  bool is_stated;
  bool is_register;
  std::vector<std::pair<Unit*, SpirvId>> variables;
};

void add_claim(std::vector<Claim>& claims, Unit& unit, SpirvId variable, const Resource& resource) {
  const bool is_stated = !unit.unbound.contains(resource.identifier) && resource.kind != "push_constants";
  const auto same = std::ranges::find_if(claims, [&](const Claim& claim) {
    const Resource& other = claim.resource;
    if (other.kind != resource.kind || claim.variables.back().first == &unit) return false;
    if (is_stated && claim.is_stated) {
      return other.set == resource.set && other.binding == resource.binding && other.type == resource.type &&
             (unit.language != SourceLanguage::hlsl || other.identifier == resource.identifier);
    }
    return resource.kind == "push_constants" ||
           (other.identifier == resource.identifier && same_members(other, resource));
  });
  if (same == claims.end()) {
    claims.push_back({resource, is_stated, is_stated && unit.language == SourceLanguage::hlsl, {{&unit, variable}}});
    return;
  }
  same->variables.emplace_back(&unit, variable);
  Resource& kept = same->resource;
  kept.size = std::max(kept.size, resource.size);
  for (const Member& member : resource.members) {
    if (std::ranges::count(kept.members, member.offset, &Member::offset) == 0) kept.members.push_back(member);
  }
}

/// Stated bindings stay. The rest go by kind and name, so that an edit of the code moves none.
std::vector<Resource> bind(std::vector<Claim> claims) {
  std::ranges::stable_sort(claims, {}, [](const Claim& claim) {
    const Resource& r = claim.resource;
    return std::tuple(!claim.is_stated, r.kind == "push_constants", r.set, r.identifier != loose_block,
                      r.kind != "uniform_block", claim.is_stated ? "" : r.identifier);
  });
  std::vector<Resource> bound;
  const auto place = [&bound](Claim& claim, int stated) {
    Resource& resource = claim.resource;
    choose_slot(resource, bound);
    int number = claim.is_register ? stated : resource.slot;
    const auto spelt = [&] { return resource.hlsl_register + std::to_string(number); };
    while (!claim.is_register && std::ranges::count(bound, spelt(), &Resource::hlsl_register) > 0) ++number;
    resource.hlsl_register = spelt();
    for (const auto& [unit, variable] : claim.variables) unit->resources[variable] = bound.size();
    bound.push_back(resource);
  };
  std::vector<Claim*> waiting;
  for (Claim& claim : claims) {
    if (claim.is_stated && has_free_binding(claim.resource, bound)) {
      place(claim, claim.resource.binding);
    } else {
      waiting.push_back(&claim);
    }
  }
  for (Claim* claim : waiting) {
    Resource& resource = claim->resource;
    const int stated = std::exchange(resource.binding, 0);
    while (!has_free_binding(resource, bound)) ++resource.binding;
    place(*claim, stated);
  }
  return bound;
}

}  // namespace

void place_last(Resource& block, const std::vector<Resource>& others) {
  block.hlsl_register = "b";
  while (!has_free_binding(block, others)) ++block.binding;
  choose_slot(block, others);
  int number = block.slot;
  while (std::ranges::count(others, 'b' + std::to_string(number), &Resource::hlsl_register) > 0) ++number;
  block.hlsl_register += std::to_string(number);
}

std::vector<Resource> bind_resources(std::vector<Unit>& units) {
  std::vector<Claim> claims;
  for (Unit& unit : units) {
    for (const auto& [variable, resource] : Reflector(unit.module).resources())
      add_claim(claims, unit, variable, resource);
  }
  std::vector<Resource> resources = bind(std::move(claims));
  for (Unit& unit : units) {
    SpirvEditor editor(unit.module);
    for (const auto& [variable, index] : unit.resources) {
      const Resource& resource = resources[index];
      if (resource.kind == "push_constants") continue;
      editor.set_decoration(variable, spv::DecorationDescriptorSet, resource.set);
      editor.set_decoration(variable, spv::DecorationBinding, resource.binding);
    }
    unit.module = editor.module();
  }
  return resources;
}

}  // namespace raygraph
