#include "cli/support/claims.hpp"

#include <fmt/core.h>

#include <cctype>

namespace raygraph::cli {

namespace fs = std::filesystem;

std::optional<std::string> Claims::add(const fs::path& path, const std::string& writer) {
  std::error_code unknown;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), unknown);
  std::string key = (unknown ? path : resolved).string();
  for (char& letter : key) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const auto [first, is_new] = claims_.try_emplace(key, Claim{path, writer});
  if (is_new) return std::nullopt;
  const auto& [first_path, first_writer] = first->second;
  std::string message = fmt::format("{} and {} would both write {}", writer, first_writer, path.string());
  if (first_path != path) message += fmt::format(", which can be the same file as {}", first_path.string());
  return message;
}

}  // namespace raygraph::cli
