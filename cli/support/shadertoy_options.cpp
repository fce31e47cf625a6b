#include "cli/support/shadertoy_options.hpp"

#include <map>

namespace raygraph::cli {
namespace {

/// False if the word is no setting.
bool apply_setting(Sampler& sampler, const std::string& word) {
  using Filter = Sampler::Filter;
  const std::map<std::string, Filter> filters = {
      {"nearest", Filter::nearest}, {"linear", Filter::linear}, {"mipmap", Filter::mipmap}};
  if (filters.contains(word)) {
    sampler.filter = filters.at(word);
  } else if (word == "repeat" || word == "clamp") {
    sampler.repeats = word == "repeat";
  } else if (word == "flip" || word == "noflip") {
    sampler.is_flipped = word == "flip";
  } else {
    return false;
  }
  return true;
}

void parse_channel(const std::string& text, ShadertoyOptions& options) {
  if (text.size() < 3 || text[0] < '0' || text[0] > '3' || text[1] != '=') {
    throw Failure(Exit::usage, "--channel takes N=FILE with N from 0 to 3, not \"" + text + '"');
  }
  Channel channel{text.substr(2)};
  // From the end, since a file's name may hold commas.
  for (std::size_t comma = 0; (comma = channel.file.rfind(',')) != std::string::npos; channel.file.resize(comma)) {
    const std::string word = channel.file.substr(comma + 1);
    if (apply_setting(channel.sampler, word)) continue;
    if (word.find_first_of("./") != std::string::npos) break;
    throw Failure(Exit::usage, "--channel has no setting \"" + word +
                                   "\"; it has nearest, linear, mipmap, repeat, clamp, flip and noflip");
  }
  options.channels.at(static_cast<std::size_t>(text[0] - '0')) = std::move(channel);
}

}  // namespace

void add_shadertoy_options(Command& command, ShadertoyOptions& options) {
  command.option("--common", options.common, "Shadertoy's Common tab: code that comes before the file's")
      .value_name("FILE");
  const auto parse = [&options](const std::string& text) { parse_channel(text, options); };
  command
      .parsed("--channel", parse,
              "The image in iChannelN, then any of ,nearest ,linear ,clamp ,noflip; by default mipmap, repeat and flip")
      .value_name("N=FILE");
}

void add_shadertoy_preprocessor_options(Command& command, ShadertoyOptions& options) {
  const auto add_to = [](std::vector<std::string>& list) {
    return [&list](const std::string& text) { list.push_back(text); };
  };
  command.parsed("-I,--include", add_to(options.include_folders), "A folder for a Shadertoy file's #include")
      .value_name("DIR");
  command.parsed("-D,--define", add_to(options.defines), "A macro for a Shadertoy file").value_name("NAME[=VALUE]");
}

}  // namespace raygraph::cli
