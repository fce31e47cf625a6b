#include "compiler/check/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "compiler/read/number.hpp"
#include "compiler/values/stack.hpp"

namespace raygraph {
namespace {

std::optional<double> read_limit(const Json& input, const std::string& key, const std::string& owner,
                                 Reporter& reporter) {
  const Json* limit = input.find(key);
  if (limit == nullptr) return std::nullopt;
  if (limit->is(Json::Kind::number)) return limit->number;
  if (const std::optional<double> quoted = parse_number(limit->text)) return quoted;
  reporter.add(limit->offset, owner, input.key, fmt::format("{} must be a number, not {}", key, limit->describe()));
  return std::nullopt;
}

std::optional<InputType> declare_input(const Json& json, const std::string& owner, Reporter& reporter) {
  const auto refuse = [&](std::size_t offset, std::string message) {
    reporter.add(offset, owner, json.key, std::move(message));
    return std::nullopt;
  };
  if (!json.is(Json::Kind::object)) return refuse(json.offset, R"(an input is an object, such as {"default": 1})");
  if (json.key == "type" || is_note(json))
    return refuse(json.key_offset, "every node has this key; choose another name");
  report_unknown_keys(json, {"type", "default", "min", "max", "description", "editor"}, owner, reporter);
  InputType input = {.name = json.key,
                     .type = "any",
                     .min = read_limit(json, "min", owner, reporter),
                     .max = read_limit(json, "max", owner, reporter)};
  if (input.min && input.max && *input.min > *input.max)
    return refuse(json.find("min")->offset, fmt::format("min is {}, which is above max, {}", *input.min, *input.max));
  if (const Json* type = json.find("type")) {
    input.type = type->text;
    if (std::ranges::count(subgraph_input_types(), input.type) == 0) {
      return refuse(type->offset, fmt::format("unknown type of input {}{}", excerpt(to_json_text(*type)),
                                              near_miss_or_list(input.type, subgraph_input_types(), "the types are")));
    }
  }
  if (const Json* default_value = json.find("default")) input.default_value = *default_value;
  input.is_required = !input.default_value && input.type != "material";
  return input;
}

}  // namespace

std::optional<Subgraph*> find_subgraph(const SourceFile& file, const std::string& name, const Subgraph* inside) {
  const auto found = file.subgraphs.find(name);
  if (found == file.subgraphs.end()) return std::nullopt;
  const bool is_builtin = inside != nullptr && found->second == inside && node_types().contains(name);
  return is_builtin ? std::nullopt : std::optional(found->second);
}

const std::vector<std::string>& subgraph_input_types() {
  static const std::vector<std::string> types = {"any",   "number", "vec2",     "vec3", "vec4",
                                                 "shape", "shapes", "material", "image"};
  return types;
}

Library::Library(SourceFile main, const GraphOptions& options, Reporter& reporter)
    : options_(options), reporter_(reporter) {
  read_file(files_.emplace_back(std::move(main)));
  for (Subgraph& subgraph : subgraphs_) measure(subgraph);
  const Json& root = main_file().root;
  Subgraph whole = {&main_file(), &root};
  if (const Json* scene = root.find("scene")) count_nodes(*scene, whole);
  if (const Json* nodes = root.find("nodes")) {
    for (const Json& node : nodes->items) count_nodes(node, whole);
  }
  size_ = whole.size;
}

void Library::read_file(SourceFile& file) {
  open_files_.push_back(std::filesystem::path(file.path).lexically_normal().generic_string());
  for (const Json& json : named_members(file.root, "subgraphs", reporter_)) {
    file.subgraphs.emplace(json.key, declare(json, file));
  }
  read_imports(file);
  open_files_.pop_back();
}

void Library::read_imports(SourceFile& file) {
  const Json* imports = file.root.find("imports");
  if (imports == nullptr) return;
  if (!imports->is(Json::Kind::array)) {
    file.has_lost_import = true;
    return reporter_.add(imports->offset, {}, {},
                         fmt::format("\"imports\" must be a list of paths, not {}", imports->describe()));
  }
  for (const Json& name : imports->items) {
    const SourceFile* other = import(name, file);
    file.has_lost_import = file.has_lost_import || other == nullptr;
    if (other == nullptr) continue;
    for (const auto& [key, subgraph] : other->subgraphs) {
      if (subgraph != nullptr && subgraph->file != other) continue;
      const Subgraph* first = file.subgraphs.emplace(key, subgraph).first->second;
      if (first == nullptr || first->file == other || first->file == &file) continue;
      reporter_.add(name.offset, {}, {},
                    fmt::format("{} and {} both have a subgraph {}; rename one", quote(first->file->path),
                                quote(other->path), quote(key)));
    }
  }
}

const SourceFile* Library::import(const Json& name, const SourceFile& from) {
  constexpr std::size_t deepest = 64;
  const auto refuse = [&](std::string message) {
    reporter_.add(name.offset, {}, {}, std::move(message));
    return nullptr;
  };
  if (!name.is(Json::Kind::string)) return refuse(fmt::format("expected a file's path, not {}", name.describe()));
  const std::string path = from.resolve(name.text);
  if (std::ranges::count(open_files_, path) > 0)
    return refuse("this import closes a cycle: " + list_cycle(open_files_, path));
  if (open_files_.size() > deepest) return refuse(fmt::format("imports nest more than {} deep", deepest));
  if (const auto known = imported_.find(path); known != imported_.end()) return known->second;
  std::optional<std::string> text = options_.read_file ? options_.read_file(path) : std::nullopt;
  if (!text) return refuse(fmt::format("cannot read the imported file {}", quote(path)));

  const std::size_t start = reporter_.add_file(path, *text);
  std::optional<Json> root = read_root(*text, start, reporter_);
  if (!root) return imported_[path] = nullptr;
  SourceFile& file = files_.emplace_back(SourceFile{path, std::move(*text), start, std::move(*root)});
  read_file(file);
  return imported_[path] = &file;
}

Subgraph* Library::declare(const Json& json, const SourceFile& file) {
  if (json.is(Json::Kind::object)) {
    report_unknown_keys(json, {"inputs", "nodes", "output", "description", "editor"}, json.key, reporter_);
  }
  if (json.find("output") == nullptr) {
    reporter_.add(json.offset, json.key, {}, "a subgraph is an object with an \"output\"");
    return nullptr;
  }
  Subgraph subgraph = {&file, &json, {.name = json.key, .category = "subgraphs"}};
  bool is_whole = true;
  for (const Json& member : named_members(json, "inputs", reporter_)) {
    std::optional<InputType> input = declare_input(member, json.key, reporter_);
    is_whole = is_whole && input;
    if (input) subgraph.type.inputs.push_back(std::move(*input));
  }
  return is_whole ? &subgraphs_.emplace_back(std::move(subgraph)) : nullptr;
}

// Counting before anything is expanded refuses a graph that doubles at each level in no time.
void Library::measure(Subgraph& subgraph) {
  const StackLevel level;
  if (level.is_last()) return on_fresh_stack([&] { return measure(subgraph); });
  if (subgraph.state != Subgraph::unmeasured) return;
  subgraph.state = Subgraph::measuring;
  open_subgraphs_.push_back(subgraph.type.name);
  for (const InputType& input : subgraph.type.inputs) {
    if (input.default_value) count_nodes(*input.default_value, subgraph);
  }
  if (const Json* nodes = subgraph.json->find("nodes")) {
    for (const Json& node : nodes->items) count_nodes(node, subgraph);
  }
  count_nodes(*subgraph.json->find("output"), subgraph);
  open_subgraphs_.pop_back();
  if (subgraph.state == Subgraph::measuring) subgraph.state = Subgraph::usable;
}

void Library::count_nodes(const Json& root, Subgraph& subgraph) {
  for (std::vector<const Json*> waiting = {&root}; !waiting.empty();) {
    const Json& json = *waiting.back();
    waiting.pop_back();
    if (const Json* type = json.find("type")) count_node(*type, subgraph);
    for (const Json& item : std::views::reverse(json.items)) {
      if (!item.items.empty() && !is_note(item)) waiting.push_back(&item);
    }
  }
}

void Library::count_node(const Json& type, Subgraph& subgraph) {
  Subgraph* used = find_subgraph(*subgraph.file, type.text, &subgraph).value_or(nullptr);
  if (used != nullptr && used->state == Subgraph::measuring) {
    reporter_.add(type.offset, subgraph.type.name, {},
                  "this closes a cycle of subgraphs: " + list_cycle(open_subgraphs_, used->type.name));
    subgraph.state = Subgraph::circular;
  } else if (used != nullptr) {
    // What lies deeper is refused when it is read.
    if (open_subgraphs_.size() <= max_node_depth) measure(*used);
    subgraph.size += used->size;
  }
  subgraph.size = std::min(subgraph.size, most_expanded_nodes) + 1;
}

}  // namespace raygraph
