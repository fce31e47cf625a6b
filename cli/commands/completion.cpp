#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands/commands.hpp"

namespace raygraph::cli {
namespace {

using Commands = std::vector<CommandOutline>;

bool takes_path(const OptionOutline& option) {
  return option.value_name == "FILE" || option.value_name == "DIR" || option.value_name == "PNG";
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

/// The default suits zsh.
std::string double_quoted(std::string_view text, std::string_view special = "\\\"$`") {
  return fmt::format("\"{}\"", with_backslashes(text, special));
}

std::string bash_values(const OptionOutline& option) {
  if (takes_path(option)) return option.value_name == "DIR" ? "paths=-d" : "paths=-f";
  return fmt::format("words='{}'", fmt::join(option.words, " "));
}

std::string bash_script(const Commands& commands) {
  std::string cases;
  std::string names;
  for (const CommandOutline& command : commands) {
    std::vector<std::string> options;
    std::string positional = command.name.empty() ? "words=$commands" : "";
    for (const OptionOutline& option : command.options) {
      options.insert(options.end(), option.names.begin(), option.names.end());
      if (option.names.empty()) {
        positional = bash_values(option);
      } else if (!option.value_name.empty()) {
        const std::string start = command.name + ":";
        cases +=
            fmt::format("    {}{}:*) {} ;;\n", start, fmt::join(option.names, ":* | " + start), bash_values(option));
      }
    }
    cases += fmt::format("    {0}:*:-*) words='{1}' ;;\n    {0}:*) {2} ;;\n", command.name, fmt::join(options, " "),
                         positional);
    names += command.name + " ";
  }
  return fmt::format(R"sh(_raygraph() {{
  local commands='{}' command='' words='' paths='' word=${{COMP_WORDS[COMP_CWORD]}} listed=''
  ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
  case $command:${{COMP_WORDS[COMP_CWORD - 1]}}:$word in
{}  esac
  if [[ $paths ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen "$paths" -- "$word")
  else
    [[ $word == *,* ]] && listed=${{word%,*}},
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "${{word##*,}}")
  fi
}}
complete -F _raygraph raygraph
)sh",
                     names, cases);
}

std::string zsh_values(const OptionOutline& option) {
  if (option.value_name.empty()) return "";
  if (takes_path(option)) return option.value_name == "DIR" ? ":folder:_files -/" : ":file:_files";
  if (option.words.empty()) return fmt::format(":{}: ", option.value_name);
  const std::string words = fmt::format("{}", fmt::join(option.words, " "));
  return option.value_name == "TARGET" ? ":target:_values -s , target " + words : ":word:(" + words + ")";
}

std::string zsh_arguments(const CommandOutline& command) {
  std::string line = "_arguments";
  const auto add = [&](const std::string& rule) { line += " \\\n      " + double_quoted(rule); };
  for (const OptionOutline& option : command.options) {
    if (option.names.empty()) add("*" + zsh_values(option));
    for (const std::string& name : option.names) {
      add(fmt::format("*{}[{}]{}", name, with_backslashes(option.help, "[]:"), zsh_values(option)));
    }
  }
  return line;
}

std::string zsh_script(const Commands& commands) {
  std::string names;
  std::string cases;
  for (const CommandOutline& command : commands) {
    if (command.name.empty()) continue;
    names += "\n    " + double_quoted(command.name + ":" + command.help);
    cases += fmt::format("  {}) {} ;;\n", command.name, zsh_arguments(command));
  }
  return fmt::format(R"sh(#compdef raygraph
if ((CURRENT == 2)); then
  local -a known=({})
  _describe command known || {}
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                     names, zsh_arguments(commands.front()), cases);
}

std::string fish_script(const Commands& commands) {
  constexpr std::string_view special = "\\\"$";
  std::string script = "complete -c raygraph -f\n";
  for (const CommandOutline& command : commands) {
    std::string start = "complete -c raygraph -n __fish_use_subcommand";
    if (!command.name.empty()) {
      script += fmt::format("{} -a {} -d {}\n", start, command.name, double_quoted(command.help, special));
      start = fmt::format("complete -c raygraph -n '__fish_seen_subcommand_from {}'", command.name);
    }
    for (const OptionOutline& option : command.options) {
      script += start;
      for (const std::string& name : option.names) {
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      if (!option.names.empty() && !option.value_name.empty()) script += takes_path(option) ? " -r" : " -x";
      if (takes_path(option)) script += " -F";
      if (!option.words.empty()) script += fmt::format(" -a '{}'", fmt::join(option.words, " "));
      script += fmt::format(" -d {}\n", double_quoted(option.help, special));
    }
  }
  return script;
}

}  // namespace

void add_completion_command(CommandLine& command_line) {
  using Writer = std::string (*)(const Commands&);
  const auto writer = std::make_shared<Writer>();
  Command command = command_line.add("completion", "Print a shell's completion script", [writer, &command_line] {
    fmt::print("{}", (*writer)(command_line.outline()));
    return Exit::done;
  });
  command
      .choice<Writer>("shell", *writer, {{"bash", bash_script}, {"fish", fish_script}, {"zsh", zsh_script}},
                      "The shell")
      .required();
}

}  // namespace raygraph::cli
