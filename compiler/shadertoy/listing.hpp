// A Shadertoy file, its Common file and their includes as one text that remembers where each line came from.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "raygraph/shadertoy.hpp"

namespace raygraph {

class Listing {
 public:
  Listing(const ShadertoyOptions& toy, const GraphOptions& reader) : toy_(toy), reader_(reader) {}

  /// Appends a file without its comments, with the files that it includes in their places.
  void add_file(const std::string& file, std::string_view text);
  /// `NAME=VALUE` or `NAME`.
  void add_define(const std::string& define);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// Moves problems from lines of `text` to the user's files and lines.
  void locate(Problems& problems) const;

 private:
  struct Place {
    std::string file;
    int line = 0;
    std::string quote;
    std::string failure;  ///< Why this line became an `#error`.
  };

  void add_line(std::string_view line, Place place);
  void add_include(std::string_view argument, Place place);
  /// An error only if the preprocessor reaches it.
  void add_failure(std::string message, Place place);

  const ShadertoyOptions& toy_;
  const GraphOptions& reader_;
  std::string text_;
  std::vector<Place> places_;
  std::vector<std::string> open_files_;
  std::map<std::string, std::size_t> guards_;  ///< A number for each file that says `#pragma once`.
};

}  // namespace raygraph
