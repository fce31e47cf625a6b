#include "compiler/check/variants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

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

void override_member(Json& object, const Json& change);

// Objects merge key by key, and a node with a `type` replaces what was there.
void override_value(Json& value, const Json& change) {
  const StackLevel level;
  if (level.is_last()) return on_fresh_stack([&] { return override_value(value, change); });
  if (!change.is(Json::Kind::object) || change.find("type") != nullptr) {
    value = change;
    return;
  }
  if (!value.is(Json::Kind::object)) {
    value = {.kind = Json::Kind::object, .offset = change.offset, .key = change.key, .key_offset = change.key_offset};
  }
  for (const Json& inner : change.items) override_member(value, inner);
}

// Null removes the member.
void override_member(Json& object, const Json& change) {
  const auto member = std::ranges::find(object.items, change.key, &Json::key);
  if (!change.is(Json::Kind::null)) {
    override_value(member != object.items.end() ? *member : object.items.emplace_back(), change);
  } else if (member != object.items.end()) {
    object.items.erase(member);
  }
}

// A bare value under `parameters` is the new default.
Json as_default(const Json& change) {
  Json whole = {.kind = Json::Kind::object, .items = {change}, .key = change.key};
  whole.items.front().key = "default";
  return whole;
}

// Overrides `parameters` or `nodes`, which may have too many members to search for each change.
void override_group(Json& root, const std::string& group, std::span<const Json> changes, Reporter& reporter) {
  if (root.find(group) == nullptr) root.items.push_back({.kind = Json::Kind::object, .key = group});
  Json& named = *std::ranges::find(root.items, group, &Json::key);
  const std::vector<std::string> names = keys_of(&named);
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t i = 0; i < names.size(); ++i) places.emplace(names[i], i);
  std::unordered_set<std::string_view> removed;
  for (const Json& change : changes) {
    const auto place = places.find(change.key);
    if (place == places.end() && group == "nodes" && change.find("type") != nullptr) {
      named.items.push_back(change);
    } else if (place == places.end()) {
      reporter.add(change.key_offset, {}, {},
                   fmt::format("there is no {} {} to override{}", group.substr(0, group.size() - 1), quote(change.key),
                               reporter.may_search(names.size()) ? near_miss(change.key, names) : ""));
    } else if (group == "parameters" && !change.is(Json::Kind::object)) {
      override_value(named.items[place->second], as_default(change));
    } else if (change.is(Json::Kind::null)) {
      removed.insert(change.key);
    } else {
      override_value(named.items[place->second], change);
    }
  }
  std::erase_if(named.items, [&](const Json& member) { return removed.contains(member.key); });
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
  for (const std::string group : {"parameters", "nodes"})
    override_group(root, group, named_members(variant, group, reporter), reporter);
  if (const Json* scene = variant.find("scene")) override_member(root, *scene);
  return true;
}

}  // namespace raygraph
