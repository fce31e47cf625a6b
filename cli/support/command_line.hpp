// A narrow face on CLI11, whose header takes longer to compile than all the commands together.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cli/support/failure.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace raygraph::cli {

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required();
  Option one_of(const std::vector<std::string>& words);
  Option within(double least, double most);
  Option comma_separated();
  /// What the help calls the value, such as `DIR`.
  Option value_name(const std::string& name);

 private:
  CLI::Option* option_;
};

/// Names are CLI11's: `-o,--output`, or a bare word for a positional argument. A variable keeps its value if its
/// option is not given, and must outlive parsing: keep it in a `shared_ptr` that the command's action holds.
class Command {
 public:
  explicit Command(CLI::App* app) : app_(app) {}

  void flag(const std::string& names, bool& value, const std::string& help);
  Option option(const std::string& names, std::string& value, const std::string& help);
  Option option(const std::string& names, int& value, const std::string& help);
  Option option(const std::string& names, double& value, const std::string& help);
  /// Any number of positional arguments, or an option that may be repeated.
  Option option(const std::string& names, std::vector<std::string>& values, const std::string& help);
  /// Calls `parse` on each occurrence. It may throw a `Failure`.
  Option parsed(const std::string& names, const std::function<void(const std::string&)>& parse,
                const std::string& help);

  /// An option whose words stand for values.
  template <typename T>
  Option choice(const std::string& names, T& value, const std::map<std::string, T>& meanings, const std::string& help) {
    std::vector<std::string> words;
    words.reserve(meanings.size());
    for (const auto& meaning : meanings) words.push_back(meaning.first);
    const auto choose = [&value, meanings](const std::string& word) { value = meanings.at(word); };
    return parsed(names, choose, help).value_name("WORD").one_of(words);
  }

 private:
  CLI::App* app_;
};

/// An option or a positional argument, for shell completion.
struct OptionOutline {
  std::vector<std::string> names;  ///< With their dashes. None for a positional argument.
  std::string help;
  std::string value_name;          ///< Empty for a flag.
  std::vector<std::string> words;  ///< All that the value can be, if there is such a list.
};

struct CommandOutline {
  std::string name;
  std::string help;
  std::vector<OptionOutline> options;
};

class CommandLine {
 public:
  CommandLine(const std::string& description, const std::string& version);
  ~CommandLine();

  /// Adds a command, whose `action` runs once all its options are parsed.
  Command add(const std::string& name, const std::string& description, std::function<Exit()> action);

  /// The program's own options under an empty name, then each command.
  [[nodiscard]] std::vector<CommandOutline> outline() const;

  /// Parses the arguments and runs the command that they name.
  Exit run(int count, const char* const* arguments);

 private:
  std::unique_ptr<CLI::App> app_;
  std::map<std::string, std::function<Exit()>> actions_;
};

}  // namespace raygraph::cli
