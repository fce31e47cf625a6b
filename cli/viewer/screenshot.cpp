#include "cli/viewer/screenshot.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace raygraph::cli {

std::string save_screenshot(const Picture& picture, const std::string& stem) {
  const std::string bytes = encode_png(picture);
  for (int number = 1;; ++number) {
    std::string name = stem + "-" + std::to_string(number) + ".png";
    // With "x", finding the name free and taking it are one step.
    std::FILE* file = std::fopen(name.c_str(), "wbx");
    if (file == nullptr && errno == EEXIST) continue;
    const bool is_written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    if (file != nullptr && std::fclose(file) == 0 && is_written) return name;
    const int cause = errno;
    if (file != nullptr) std::remove(name.c_str());
    throw std::system_error(cause, std::generic_category(), "cannot write " + name);
  }
}

}  // namespace raygraph::cli
