#include "tests/fuzz/replay/subjects.hpp"

#include <stdexcept>

#include "compiler/check/graph.hpp"
#include "compiler/read/json.hpp"

namespace raygraph::testing {
namespace {

using namespace std::string_view_literals;

// A PNG of one grey pixel.
constexpr std::string_view image =
    "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\0\0\0\0:~\x9bU\0\0\0\nIDATx\x9c\x63h\0\0\0\x82\0\x81w\xcdr\xb6"
    "\0\0\0\0IEND\xae\x42`\x82"sv;

bool check(std::string_view text, const std::string& variant) {
  // No real file is opened: every import is the text itself.
  const auto read_file = [text](const std::string& path) {
    return std::string(path.ends_with(".json") ? text : image);
  };
  Reporter reporter;
  const bool is_read = read_graph(text, {.variant = variant, .read_file = read_file}, reporter,
                                  {.file = "g.json", .is_only_checked = true}) != nullptr;
  if (is_read != reporter.locate("g.json", text).empty()) throw std::logic_error("a refusal and its problems disagree");
  return is_read;
}

}  // namespace

bool try_graph(std::string_view text) {
  const bool is_read = check(text, {});
  Reporter ignored;
  const std::optional<Json> root = parse_json(text, ignored);
  const Json* variants = root ? root->find("variants") : nullptr;
  return (variants == nullptr || variants->items.empty() || check(text, variants->items.front().key)) && is_read;
}

bool try_expression(std::string_view text) {
  Values values;
  const std::array<Interval, 1> unit = {{{0, 1}}};
  const Bindings names = {{"p", values.point()},
                          {"time", values.symbol("time", 1, uses::time)},
                          {"a", values.symbol("a", 1, uses::parameter, unit)},
                          {"b", values.symbol("b", 2, uses::parameter)},
                          {"c", values.symbol("c", 4, uses::parameter)}};
  const auto find = [&](const Token& token) {
    const auto name = names.find(token.text);
    return name == names.end() ? std::nullopt : std::optional(name->second);
  };
  bool is_reported = false;
  const auto report = [&](std::size_t offset, const std::string&) {
    if (offset > text.size()) throw std::logic_error("a problem lies beyond the text");
    is_reported = true;
  };
  const auto suggestions = [] { return std::vector<std::string>{"p", "time"}; };
  const Value value = lower(values, parse_expression(text),
                            {.find = find, .names = suggestions, .report = report, .guards_division = true});
  if (!value && !is_reported) throw std::logic_error("an expression is refused without a problem");
  return !is_reported;
}

}  // namespace raygraph::testing
