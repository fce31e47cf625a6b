#include "compiler/targets/declarations.hpp"

#include <unordered_map>

#include "compiler/spirv/text.hpp"

namespace raygraph {
namespace {

/// The name that the line before an opening brace declares.
std::string_view declared_name(std::string_view line) {
  constexpr std::string_view struct_keyword = "struct ";
  if (line.starts_with(struct_keyword)) return line.substr(struct_keyword.size());
  const std::size_t parenthesis = line.find('(');
  if (parenthesis == std::string_view::npos || line.starts_with("layout") || line.starts_with("cbuffer")) return {};
  line = line.substr(0, parenthesis);
  return line.substr(line.rfind(' ') + 1);
}

bool is_temporary(std::string_view word) {
  return word.size() > 1 && word[0] == '_' && word.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

/// Only words that first appear as a local's declaration are renamed: others of that form are global.
std::string rename_temporaries(std::string_view function, const std::string& prefix) {
  std::unordered_map<std::string_view, std::string> names;
  std::string result;
  result.reserve(function.size());
  while (!function.empty()) {
    const std::string_view word = take_word(function);
    if (!is_temporary(word)) {
      result += word;
      continue;
    }
    const bool follows_type = result.size() > 1 && result.back() == ' ' &&
                              is_identifier_character(result[result.size() - 2]) && !result.ends_with(" return ");
    if (follows_type) names.try_emplace(word, prefix + std::to_string(names.size() + 1));
    const auto found = names.find(word);
    result += found == names.end() ? word : found->second;
  }
  return result;
}

/// A prefix that makes a new name of any number.
std::string unused_prefix(std::string_view source) {
  std::string prefix = "tmp";
  while (source.find(' ' + prefix) != std::string_view::npos) prefix += 'x';
  return prefix;
}

}  // namespace

Declarations split_declarations(std::string_view source) {
  Declarations declarations;
  bool complete = true;
  std::string_view previous;
  for (const std::string_view line : split_lines(source)) {
    if (declarations.empty() || (complete && !line.empty())) declarations.emplace_back();
    Declaration& declaration = declarations.back();
    declaration.text.append(line).push_back('\n');
    if (line == "{") declaration.name = declared_name(previous);
    // SPIRV-Cross indents everything that is not at the top level.
    if (!line.empty()) complete = line[0] == '#' || line[0] == '}' || (line[0] != ' ' && line.back() == ';');
    previous = line;
  }
  const std::string prefix = unused_prefix(source);
  for (Declaration& declaration : declarations) {
    if (declaration.text.find("\n}\n") != std::string::npos)
      declaration.text = rename_temporaries(declaration.text, prefix);
  }
  return declarations;
}

std::string join_declarations(const Declarations& declarations, const Comments& comments) {
  std::string source;
  for (const Declaration& declaration : declarations) {
    if (const auto comment = comments.find(declaration.name); comment != comments.end()) {
      source += comment_line(comment->second);
    }
    source += declaration.text;
  }
  return std::string(trimmed(source)) + '\n';
}

}  // namespace raygraph
