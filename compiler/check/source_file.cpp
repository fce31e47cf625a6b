#include "compiler/check/source_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace raygraph {
namespace {

// Gives false if the rest of the file may mean something else.
bool check_version(const Json& root, Reporter& reporter) {
  const Json* version = root.find("raygraph");
  if (version == nullptr) {
    reporter.add(root.offset, {}, {},
                 fmt::format("the format version is missing; add \"raygraph\": {}", format_version));
  } else if (version->is(Json::Kind::number) && version->number > format_version) {
    reporter.add(version->offset, {}, {},
                 fmt::format("this graph has format version {}, and this raygraph reads version {}; upgrade raygraph",
                             version->number, format_version));
    return false;
  } else if (version->is(Json::Kind::number) ? version->number != format_version
                                             : version->text != std::to_string(format_version)) {
    reporter.add(version->offset, {}, {}, fmt::format("the format version must be {}", format_version));
  }
  return true;
}

}  // namespace

std::string SourceFile::resolve(const std::string& relative) const {
  return (std::filesystem::path(path).parent_path() / relative).lexically_normal().generic_string();
}

StringOffsets SourceFile::offsets_in(const Json& string) const {
  return {string, std::string_view(text).substr(string.offset - start)};
}

std::optional<Json> read_root(std::string_view text, std::size_t start, Reporter& reporter) {
  std::optional<Json> root = parse_json(text, reporter, start);
  if (!root) return std::nullopt;
  if (!root->is(Json::Kind::object)) {
    reporter.add(root->offset, {}, {}, fmt::format("a graph is an object, not {}", root->describe()));
    return std::nullopt;
  }
  if (!check_version(*root, reporter)) return std::nullopt;
  report_unknown_keys(*root,
                      {"raygraph", "parameters", "nodes", "scene", "subgraphs", "imports", "variants", "$schema",
                       "description", "editor"},
                      {}, reporter);
  return root;
}

void report_unknown_keys(const Json& object, const std::vector<std::string>& known, const std::string& owner,
                         Reporter& reporter) {
  for (const Json& member : object.items) {
    if (std::ranges::count(known, member.key) > 0) continue;
    reporter.add(
        member.key_offset, owner, {},
        fmt::format("unknown key {}{}", quote(member.key), near_miss_or_list(member.key, known, "the keys here are")));
  }
}

std::span<const Json> named_members(const Json& owner, std::string_view key, Reporter& reporter) {
  const Json* object = owner.find(key);
  if (object == nullptr) return {};
  if (!object->is(Json::Kind::object)) {
    reporter.add(object->offset, {}, {},
                 fmt::format("\"{}\" must be an object of names, not {}", key, object->describe()));
    return {};
  }
  if (const Json* nameless = object->find("")) reporter.add(nameless->key_offset, {}, {}, "a name cannot be empty");
  return object->items;
}

}  // namespace raygraph
