#include "cli/support/command_line.hpp"

#include <CLI/CLI.hpp>

namespace raygraph::cli {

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
}

CommandLine::~CommandLine() = default;

Command CommandLine::add(const std::string& name, const std::string& description, std::function<Exit()> action) {
  actions_[name] = std::move(action);
  return Command(app_->add_subcommand(name, description));
}

Exit CommandLine::run(int count, const char* const* arguments) {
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
