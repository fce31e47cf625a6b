#include "compiler/read/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "compiler/values/stack.hpp"
#include "raygraph/limits.hpp"

namespace raygraph {
namespace {

/// A short number takes sixty times its length in memory, so the file's size alone is no limit.
constexpr std::size_t most_values = 4000000;

// For text that starts no JSON token.
std::string explain_word(std::string_view rest) {
  if (rest.starts_with("\xC2\xA0")) return "this is a no-break space; write a plain one";
  const std::string word = excerpt(rest.substr(0, rest.find_first_of(" \t\r\n,:]}\"")));
  if (rest[0] == '.' || rest[0] == '+')
    return fmt::format("{} is not a JSON number; start with a digit or a minus sign", word);
  return fmt::format("{} is not a finite number, true or false; keys, names and expressions need double quotes", word);
}

/// Builds the tree. The parser's events carry no positions, so this follows along in the text, token by token.
class Builder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Builder(std::string_view text, Reporter& reporter, std::size_t start)
      : text_(text), reporter_(reporter), start_(start), at_(text.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add({.kind = Json::Kind::boolean, .number = value ? 1.0 : 0.0}); }
  bool number_integer(number_integer_t value) override { return number_float(static_cast<double>(value), {}); }
  bool number_unsigned(number_unsigned_t value) override { return number_float(static_cast<double>(value), {}); }
  bool number_float(double value, const string_t& /*text*/) override {
    return add({.kind = Json::Kind::number, .number = value});
  }
  bool string(string_t& value) override { return add({.kind = Json::Kind::string, .text = std::move(value)}); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Json::Kind::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& value) override {
    key_offset_ = start_ + pass_token();
    key_ = std::move(value);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::size_t last_end = at_;
    const std::size_t start = pass_token();
    const std::string_view gap = text_.substr(last_end, start - last_end);
    reporter_.add(start_ + std::min(start, position - 1), {}, {}, explain(gap, text_.substr(start), error.what()));
    return false;
  }

  Json root;

 private:
  [[nodiscard]] std::string explain(std::string_view gap, std::string_view rest, std::string_view error) const {
    if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF") || text_.substr(0, 2).find('\0') < 2) {
      return "the file is UTF-16; save it as UTF-8";
    }
    if (error.find("missing closing '*/'") != std::string_view::npos) return "a /* comment is never closed";
    if (rest.empty() && open_.empty() && gap.find_first_of(",:") == std::string_view::npos) {
      return "the file is empty; a graph needs \"raygraph\" and \"scene\"";
    }
    if (rest.empty() && !open_.empty()) return "the file ends too early; a closing bracket is missing";
    if (rest.starts_with("```")) return "remove this Markdown fence; the file must hold only the graph";
    if (open_.empty() && !root.is(Json::Kind::null))
      return "the graph has ended before this; look for a stray closing bracket";
    if (rest.empty()) return "a graph starts with {";
    if (rest.starts_with("“") || rest.starts_with("”") || rest.starts_with('\''))
      return "write straight double quotes (\")";
    const bool has_comma = gap.find(',') != std::string_view::npos;
    if (has_comma && (rest[0] == '}' || rest[0] == ']')) return "remove the comma before this bracket";
    if (gap == "," && rest[0] >= '0' && rest[0] <= '9') return "write a decimal point here, not a comma";
    if (error.find("UTF-8") != std::string_view::npos) return "this text is not UTF-8; save the file as UTF-8";
    if (error.find("number overflow") != std::string_view::npos) return "this number is too large for a float";
    if (error.find("invalid literal") != std::string_view::npos) return explain_word(rest);
    const bool starts_value = std::string_view("\"{[-0123456789").find(rest[0]) != std::string_view::npos;
    const bool wanted_end = error.ends_with("expected '}'") || error.ends_with("expected ']'");
    if (starts_value && wanted_end && !gap.empty() && gap.find(':') == std::string_view::npos)
      return "a comma is missing before this";
    // The library's own prefix repeats the position, and its tail may hold any bytes.
    const std::size_t dash = error.find(" - ");
    error.remove_prefix(dash != std::string_view::npos ? dash + 3 : error.find("] ") + 2);
    return fmt::format("this is not JSON: {}", error.substr(0, error.find("; last read")));
  }

  [[nodiscard]] std::size_t after(std::string_view ending, std::size_t from) const {
    return std::min(text_.find(ending, from), text_.size() - std::min(ending.size(), text_.size())) + ending.size();
  }

  /// Moves past the next token other than a comma or colon, and gives its start.
  std::size_t pass_token() {
    for (;;) {
      at_ = std::min(text_.find_first_not_of(" \t\r\n,:", at_), text_.size());
      const std::string_view two = text_.substr(at_, 2);
      if (two != "//" && two != "/*") break;
      at_ = two == "/*" ? after("*/", at_ + 2) : text_.find_first_of("\r\n", at_);
    }
    const std::size_t start = at_;
    if (start == text_.size()) return start;
    if (text_[at_++] == '"') {
      while (at_ < text_.size() && text_[at_] != '"') at_ += text_[at_] == '\\' ? 2 : 1;
      ++at_;
    } else if (std::string_view("{}[]").find(text_[start]) == std::string_view::npos) {
      at_ = text_.find_first_not_of("0123456789+-.eEtruefalsn", start);
    }
    at_ = std::min(at_, text_.size());
    return start;
  }

  void place(Json& json) {
    json.offset = start_ + pass_token();
    json.key = std::exchange(key_, {});
    json.key_offset = key_offset_;
  }

  void attach(Json json) { (open_.empty() ? root : open_.back().items.emplace_back()) = std::move(json); }

  bool add(Json json) {
    place(json);
    attach(std::move(json));
    return count_value();
  }

  bool count_value() {
    if (++values_ <= most_values) return true;
    reporter_.add(start_ + at_, {}, {},
                  fmt::format("the file holds over {} numbers, strings, lists and objects; use subgraphs or repeat",
                              most_values));
    return false;
  }

  bool open(Json::Kind kind) {
    place(open_.emplace_back(Json{.kind = kind}));
    // Each inline node is an object inside a list.
    if (open_.size() <= 2 * max_node_depth + 16) return count_value();
    reporter_.add(open_.back().offset, {}, {}, fmt::format("nodes nest more than {} deep", max_node_depth));
    return false;
  }

  bool close() {
    pass_token();
    Json json = std::move(open_.back());
    open_.pop_back();
    if (json.is(Json::Kind::object)) report_repeated_keys(json);
    attach(std::move(json));
    return true;
  }

  void report_repeated_keys(const Json& object) {
    std::unordered_set<std::string_view> keys;
    for (const Json& member : object.items) {
      if (keys.insert(member.key).second) continue;
      const bool is_named_node = !open_.empty() && open_.back().key == "nodes";
      reporter_.add(member.key_offset, is_named_node ? object.key : "", {},
                    fmt::format("the key {} is repeated", quote(member.key)));
    }
  }

  std::string_view text_;
  Reporter& reporter_;
  std::size_t start_;
  std::size_t at_;
  std::vector<Json> open_;
  std::string key_;
  std::size_t key_offset_ = 0;
  std::size_t values_ = 0;
};

}  // namespace

JsonItems::JsonItems(const JsonItems& other) : JsonItems() {
  if (other.empty()) return;
  const auto copy = [&] { assign(other.begin(), other.end()); };
  const StackLevel level;
  level.is_last() ? on_fresh_stack(copy) : copy();
}

JsonItems& JsonItems::operator=(const JsonItems& other) { return *this = JsonItems(other); }

JsonItems::~JsonItems() {
  std::vector<std::vector<Json>> lists;
  for (std::vector<Json> list = std::move(*this);; lists.pop_back()) {
    for (Json& item : list) {
      if (!item.items.empty()) lists.push_back(std::move(item.items));
    }
    if (lists.empty()) break;
    list = std::move(lists.back());
  }
}

const Json* Json::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Json::key);
  return is(Kind::object) && found != items.end() ? &*found : nullptr;
}

std::string Json::text_of(std::string_view name) const {
  const Json* member = find(name);
  return member != nullptr ? member->text : std::string();
}

std::string_view Json::describe() const {
  constexpr std::array names = {"null", "true or false", "a number", "a string", "a list", "an object"};
  return names.at(static_cast<std::size_t>(kind));
}

std::optional<Json> parse_json(std::string_view text, Reporter& reporter, std::size_t start) {
  if (text.size() > max_file_bytes) {
    reporter.add(start, {}, {}, fmt::format("the file {}", file_too_large));
    return std::nullopt;
  }
  Builder builder(text, reporter, start);
  const bool parsed = nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, true, true);
  return parsed ? std::optional(std::move(builder.root)) : std::nullopt;
}

StringOffsets::StringOffsets(const Json& string, std::string_view written) : runs_{{0, string.offset + 1}} {
  for (std::size_t index = 0, at = 1; index < string.text.size() && at < written.size();) {
    const std::string_view escape = written.substr(at, 6);
    unsigned code = 0;
    if (escape.starts_with("\\u")) std::from_chars(escape.data() + 2, escape.data() + escape.size(), code, 16);
    const bool is_half_of_pair = code >= 0xD800 && code < 0xE000;
    index += code < 0x80 ? 1 : code < 0x800 || is_half_of_pair ? 2 : 3;
    at += escape.starts_with("\\u") ? 6 : escape.starts_with('\\') ? 2 : 1;
    if (escape.starts_with('\\')) runs_.emplace_back(index, string.offset + at);
  }
}

std::size_t StringOffsets::at(std::size_t index) const {
  const auto run = std::ranges::partition_point(runs_, [&](const auto& each) { return each.first <= index; }) - 1;
  return run->second + (index - run->first);
}

std::string to_json_text(const Json& json) {
  const StackLevel level;
  if (level.is_last()) return on_fresh_stack([&] { return to_json_text(json); });
  std::vector<std::string> parts;
  parts.reserve(json.items.size());
  for (const Json& item : json.items) {
    parts.push_back((json.is(Json::Kind::object) ? nlohmann::json(item.key).dump() + ": " : "") + to_json_text(item));
  }
  switch (json.kind) {
    case Json::Kind::null: return "null";
    case Json::Kind::boolean: return json.number != 0 ? "true" : "false";
    case Json::Kind::number: return fmt::format("{}", json.number);
    case Json::Kind::string: return nlohmann::json(json.text).dump();
    case Json::Kind::array: return fmt::format("[{}]", fmt::join(parts, ", "));
    default: return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }
}

}  // namespace raygraph
