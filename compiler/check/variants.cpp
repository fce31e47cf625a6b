#include "compiler/check/variants.hpp"

#include <fmt/format.h>

#include "compiler/check/parameters.hpp"
#include "compiler/check/source_file.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

std::vector<std::string> keys_of(const Json* object) {
  std::vector<std::string> keys;
  if (object == nullptr || !object->is(Json::Kind::object)) return keys;
  for (const Json& member : object->items) keys.push_back(member.key);
  return keys;
}

std::string in_lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

// Objects merge key by key, a node with a `type` replaces what was there, and null removes it.
void override_member(Json& object, const Json& change) {
  const StackLevel level;
  if (level.is_last()) return on_fresh_stack([&] { return override_member(object, change); });
  auto member = std::ranges::find(object.items, change.key, &Json::key);
  if (change.is(Json::Kind::null)) {
    if (member != object.items.end()) object.items.erase(member);
    return;
  }
  if (member == object.items.end()) member = object.items.emplace(member);
  if (!change.is(Json::Kind::object) || change.find("type") != nullptr) {
    *member = change;
    return;
  }
  if (!member->is(Json::Kind::object)) {
    *member = {.kind = Json::Kind::object, .offset = change.offset, .key = change.key, .key_offset = change.key_offset};
  }
  for (const Json& inner : change.items) override_member(*member, inner);
}

// Overrides one of `parameters` or `nodes`.
void override_named(Json& root, const std::string& group, const Json& change, Reporter& reporter) {
  const Json* named = root.find(group);
  const bool is_new_node = group == "nodes" && change.find("type") != nullptr;
  if (!is_new_node && (named == nullptr || named->find(change.key) == nullptr)) {
    return reporter.add(change.key_offset, {}, {},
                        fmt::format("there is no {} {} to override{}", group.substr(0, group.size() - 1),
                                    quote(change.key), near_miss(change.key, keys_of(named))));
  }
  Json whole = change;
  if (group == "parameters" && !change.is(Json::Kind::object)) {
    whole = {.kind = Json::Kind::object, .items = {change}, .key = change.key};
    whole.items.front().key = "default";
  }
  if (named == nullptr) root.items.push_back({.kind = Json::Kind::object, .key = group});
  override_member(*std::ranges::find(root.items, group, &Json::key), whole);
}

void check_variants(const Json& root, Reporter& reporter) {
  // Some file systems ignore case.
  std::map<std::string, std::string> file_names;
  for (const Json& variant : named_members(root, "variants", reporter)) {
    const auto [first, is_new] = file_names.emplace(in_lower_case(variant_file_name(variant.key)), variant.key);
    if (!is_new && first->second != variant.key) {
      reporter.add(variant.key_offset, {}, {},
                   fmt::format("the variants {} and {} would write the same files; rename one", quote(first->second),
                               quote(variant.key)));
    }
    if (variant.is(Json::Kind::object)) {
      report_unknown_keys(variant, {"parameters", "nodes", "scene", "description", "editor"}, {}, reporter);
    } else {
      reporter.add(variant.offset, {}, {}, fmt::format("a variant is an object, not {}", variant.describe()));
    }
  }
}

}  // namespace

std::vector<std::string> variants_of(const Json& root) { return keys_of(root.find("variants")); }

std::string variant_file_name(std::string_view variant) {
  std::string name(variant);
  for (char& c : name) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
    if (!is_letter && (c < '0' || c > '9') && c != '-') c = '_';
  }
  // These start the endings of the graph's own files, as in `STEM.es.frag`.
  const std::string lower = in_lower_case(name);
  return lower == "es" || lower == "vert" || lower == "comp" ? name + '_' : name;
}

bool apply_variant(Json& root, const std::string& name, Reporter& reporter) {
  check_variants(root, reporter);
  if (name.empty()) return true;
  const std::vector<std::string> names = variants_of(root);
  if (std::ranges::count(names, name) == 0) {
    reporter.add(root.offset, {}, {},
                 fmt::format("there is no variant {}{}", quote(name),
                             names.empty() ? "; the graph has none" : near_miss_or_list(name, names, "the graph has")));
    return false;
  }
  // A copy, since the root's members move as it changes.
  const Json variant = Json(*root.find("variants")->find(name));
  for (const std::string group : {"parameters", "nodes"}) {
    for (const Json& change : named_members(variant, group, reporter)) override_named(root, group, change, reporter);
  }
  if (const Json* scene = variant.find("scene")) override_member(root, *scene);
  return true;
}

}  // namespace raygraph
