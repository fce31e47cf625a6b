#include "cli/support/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>

#include "cli/support/examples.hpp"
#include "compiler/read/reporter.hpp"

namespace raygraph::cli {
namespace {

std::vector<std::string> example_lines(const std::string& command) {
  std::vector<std::string> lines;
  for (const std::string_view example : examples) {
    if (example.substr(0, example.find(' ')) == command) lines.push_back("\n  raygraph " + std::string(example));
  }
  return lines;
}

OptionOutline outline_option(const CLI::Option& option) {
  OptionOutline outline{.help = option.get_description()};
  for (const std::string& name : option.get_snames()) outline.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) outline.names.push_back("--" + name);
  if (option.get_items_expected_max() == 0) return outline;

  const std::string type = option.get_type_name();  // Such as `WORD:{off,on}`.
  outline.value_name = type.empty() ? "TEXT" : type.substr(0, type.find(':'));
  if (const std::size_t list = type.find('{'); list != std::string::npos) {
    outline.words = CLI::detail::split(type.substr(list + 1, type.find('}') - list - 1), ',');
  }
  return outline;
}

CommandOutline outline_command(const std::string& name, const CLI::App& app) {
  CommandOutline outline{.name = name, .help = app.get_description()};
  for (const CLI::Option* option : app.get_options()) outline.options.push_back(outline_option(*option));
  return outline;
}

/// CLI11 would answer `--help` before it looks at this word, and knows no near misses.
void require_known_command(const CLI::App& app, std::span<const char* const> words) {
  const auto word = std::ranges::find_if(words, [](std::string_view one) { return !one.starts_with('-'); });
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands(nullptr)) names.push_back(command->get_name());
  if (word == words.end() || std::ranges::count(names, std::string_view(*word)) > 0) return;
  throw Failure(Exit::usage, "unknown command " + quote(*word) + near_miss_or_list(*word, names, "the commands are"));
}

}  // namespace

Option Option::required() { return Option(option_->required()); }
Option Option::one_of(const std::vector<std::string>& words) { return Option(option_->check(CLI::IsMember(words))); }
Option Option::within(double least, double most) { return Option(option_->check(CLI::Range(least, most))); }
Option Option::comma_separated() { return Option(option_->delimiter(',')); }
Option Option::value_name(const std::string& name) { return Option(option_->type_name(name)); }

void Command::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help);
}

Option Command::option(const std::string& names, std::string& value, const std::string& help) {
  return Option(app_->add_option(names, value, help)->capture_default_str());
}

Option Command::option(const std::string& names, int& value, const std::string& help) {
  return Option(app_->add_option(names, value, help)->capture_default_str());
}

Option Command::option(const std::string& names, double& value, const std::string& help) {
  return Option(app_->add_option(names, value, help)->capture_default_str());
}

Option Command::option(const std::string& names, std::vector<std::string>& values, const std::string& help) {
  CLI::Option* option = app_->add_option(names, values, help);
  // Otherwise `-t glsl a.json` would take the file for a second target.
  return Option(option->allow_extra_args(!option->nonpositional()));
}

Option Command::parsed(const std::string& names, const std::function<void(const std::string&)>& parse,
                       const std::string& help) {
  const auto parse_all = [parse](const CLI::results_t& words) {
    for (const std::string& word : words) parse(word);
    return true;
  };
  return Option(app_->add_option(names, parse_all, help)->take_all());
}

CommandLine::CommandLine(const std::string& description, const std::string& version)
    : app_(std::make_unique<CLI::App>(description, "raygraph")) {
  app_->set_version_flag("--version", version);
  app_->require_subcommand(0, 1);
  app_->footer("Examples:");
}

CommandLine::~CommandLine() = default;

Command CommandLine::add(const std::string& name, const std::string& description, std::function<Exit()> action) {
  actions_[name] = std::move(action);
  CLI::App* command = app_->add_subcommand(name, description);
  const std::vector<std::string> lines = example_lines(name);
  command->footer(lines.empty() ? "" : "Examples:" + CLI::detail::join(lines, ""));
  if (!lines.empty()) app_->footer(app_->get_footer() + lines.front());
  return Command(command);
}

std::vector<CommandOutline> CommandLine::outline() const {
  std::vector<CommandOutline> commands = {outline_command("", *app_)};
  for (const CLI::App* command : app_->get_subcommands(nullptr)) {
    commands.push_back(outline_command(command->get_name(), *command));
  }
  return commands;
}

Exit CommandLine::run(int count, const char* const* arguments) {
  require_known_command(*app_, {arguments + 1, arguments + count});
  try {
    app_->parse(count, arguments);
  } catch (const CLI::Success& request) {
    app_->exit(request);
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    throw Failure(Exit::usage, std::string(error.what()) + "\nRun with --help for the usage.");
  }
  const std::vector<CLI::App*> chosen = app_->get_subcommands();
  if (chosen.empty()) throw Failure(Exit::usage, "name a command\n\n" + app_->help());
  return actions_.at(chosen.front()->get_name())();
}

}  // namespace raygraph::cli
