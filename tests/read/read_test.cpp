// JSON as people and their editors write it, and where its problems are said to be.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/graphs/graphs.hpp"

namespace raygraph::testing {
namespace {

using ::testing::HasSubstr;

std::string problems_of(const std::string& text) { return printed(check_graph("g.json", text)); }

TEST(Json, CommentsAByteOrderMarkAndCrlfChangeNothing) {
  const std::string dressed =
      "\xEF\xBB\xBF// \"a\", {\r\n{\"raygraph\": 1.0, /* ] */\r\n\t\"scene\": {\"surface\" /*:*/ : {\"type\": "
      "\"sphere\", "
      "\"radius\": 7E-1}}} // end";
  const std::string plain = surface_graph(R"({"type": "sphere", "radius": 0.7})");
  EXPECT_EQ(compiled(dressed, {.targets = {"glsl"}}).files, compiled(plain, {.targets = {"glsl"}}).files);
}

TEST(Json, ANumberMayBeWholeOrInQuotes) {
  const auto files = [](const std::string& version, const std::string& number) {
    return compiled(fmt::format(R"({{"raygraph": {0}, "parameters": {{"a": {{"default": {1}, "max": {1}}}}},
                      "scene": {{"surface": {{"type": "ball", "position": [{1}, "a", 0]}}}},
                      "subgraphs": {{"ball": {{"inputs": {{"r": {{"default": 3, "max": {1}}}, "s": {{"default": {1}}}}},
                                             "output": {{"type": "sphere", "radius": "r + s"}}}}}}}})",
                                version, number),
                    {.targets = {"glsl"}})
        .files;
  };
  EXPECT_EQ(files("1", "4"), files("1.0", "4.0"));
  EXPECT_EQ(files(R"("1")", R"("4.0")"), files("1.0", "4.0"));
}

TEST(Json, NamesAndPathsMayHaveSpacesAndOtherScripts) {
  const auto read_file = [](const std::string& path) -> std::optional<std::string> {
    if (path != "мои части/球 1.json") return std::nullopt;
    return R"({"raygraph": 1, "subgraphs": {"μεγάλη μπάλα": {"output": {"type": "sphere", "radius": 2}}}})";
  };
  Renderer renderer = load(surface_graph(R"("大 球")", R"("imports": ["мои части/球 1.json"],
    "parameters": {"größe x": {"default": 3}}, "nodes": {"大 球": {"type": "μεγάλη μπάλα", "scale": "größe x"}})"),
                           Program::distance, {.read_file = read_file});
  EXPECT_NEAR(at_origin(renderer), -6, 1e-5);
}

TEST(Json, WrongLetterCaseAndANewerVersionAreToldTheMend) {
  EXPECT_THAT(problems_of(surface_graph(R"({"type": "SPHERE"})")), HasSubstr(R"(did you mean "sphere"?)"));
  EXPECT_THAT(problems_of(surface_graph(R"({"Type": "sphere"})")), HasSubstr(R"(did you mean "type"?)"));
  EXPECT_THAT(problems_of(surface_graph(R"({"type": "box", "SIZE": 1})")), HasSubstr(R"(did you mean "size"?)"));
  EXPECT_THAT(problems_of(R"({"raygraph": 1, "Scene": {}})"), HasSubstr(R"(did you mean "scene"?)"));
  EXPECT_THAT(problems_of(R"({"raygraph": 2})"), HasSubstr("upgrade raygraph"));
}

TEST(Json, PositionsCountCharactersPastCommentsAndCrlf) {
  EXPECT_EQ(
      problems_of(
          "\xEF\xBB\xBF{\"raygraph\": 1, // \"x\"\r\n\"description\": \"a\\\"\",\r\n/* 半径 */ \"scene\": 5\r\n}"),
      "g.json:3:19: error: node \"scene\": expected an object, not a number\n"
      "  /* 半径 */ \"scene\": 5\n"
      "                    ^\n");
}

TEST(Json, PositionsInAnExpressionCountItsEscapes) {
  const std::string graph = surface_graph(
      R"({"type": "sphere", "radius": "\u7403 +\t\ud83d\ude00 + ball + oops"})",
      R"("parameters": {"\u7403": {"default": 1}, "\ud83d\ude00": {"default": 1}}, "nodes": {"ball": {"type": "box"}})");
  std::string pointed_at;
  for (const Problem& problem : check_graph("g.json", graph))
    pointed_at += problem.source_line.substr(problem.source_column - 1, 4);
  EXPECT_EQ(pointed_at, "balloops");
}

TEST(Json, OnlyThePartOfALongLineAroundTheProblemIsShown) {
  const Problem problem =
      check_graph("g.json", scene_graph(R"("surface": 5)", R"("description": ")" + std::string(5000, 'x') + '"')).at(0);
  EXPECT_GT(problem.column, 5000);
  EXPECT_LT(problem.source_line.size(), 160);
  EXPECT_EQ(problem.source_line.at(problem.source_column - 1), '5');
}

TEST(Json, ASyntaxErrorNamesItsCause) {
  const std::vector<std::pair<std::string, const char*>> cases = {
      {"", ":1:1: error: the file is empty"},
      {R"({"a": [1)", "the file ends too early"},
      {R"({"a": 1} /* b)", "comment is never closed"},
      {R"({"a": 1}})", ":1:9: error: the graph has ended before this"},
      {R"({"a": 1,})", ":1:9: error: remove the comma"},
      {"{\"a\": 1\n \"b\": 2}", ":2:2: error: a comma is missing"},
      {R"({"a": 0,5})", "write a decimal point"},
      {R"({"a": .5})", ".5 is not a JSON number"},
      {R"({"a": NaN})", ":1:7: error: NaN is not a finite number"},
      {R"({"a": 1e999})", "too large for a float"},
      {R"({radius: 1})", "need double quotes"},
      {"{“a”: 1}", "straight double quotes"},
      {"{'a': 1}", "straight double quotes"},
      {"{\xC2\xA0}", "no-break space"},
      {"```json\n{}\n```", "Markdown fence"},
      {"{\"gr\xF6\xDF\": 1}", "save the file as UTF-8"},
      {std::string("\xFF\xFE{\0}\0", 6), "the file is UTF-16"},
      {"[]", "a graph is an object, not a list"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(problems_of(text), HasSubstr(message));
}

TEST(Json, ARepeatedKeyIsAnErrorAtItsSecondPlace) {
  EXPECT_THAT(problems_of(scene_graph("", "\"nodes\": {\"a\": {\"type\": \"sphere\", \"radius\": 1,\n\"radius\": 2}}")),
              HasSubstr(R"(g.json:2:1: error: node "a": the key "radius" is repeated)"));
  EXPECT_THAT(problems_of(scene_graph("", R"("nodes": {"a": {"type": "box"}, "a": {"type": "box"}})")),
              HasSubstr(R"(the key "a" is repeated)"));
}

TEST(Json, EveryCutShortGraphIsRefusedAtAPlaceInIt) {
  const std::string whole = project_file("samples/melt.json");
  for (std::size_t size = 0; size < whole.rfind('}'); ++size) {
    const Problems problems = check_graph("g.json", whole.substr(0, size));
    ASSERT_EQ(problems.size(), 1) << size;
    ASSERT_GT(problems[0].line, 0) << size;
  }
}

}  // namespace
}  // namespace raygraph::testing
