#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace raygraph::cli {

/// Who will write each file. Names that differ only in the case of ASCII letters are one file, as on Windows and macOS,
/// where the outputs may well end up.
class Claims {
 public:
  /// Says what is wrong if the file has been claimed before.
  std::optional<std::string> add(const std::filesystem::path& path, const std::string& writer);

 private:
  struct Claim {
    std::filesystem::path path;
    std::string writer;
  };
  std::map<std::string, Claim> claims_;
};

}  // namespace raygraph::cli
