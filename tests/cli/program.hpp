// Runs the built program as a user does, in a scratch folder.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "cli/support/files.hpp"

namespace raygraph::testing {

class ProgramTest : public ::testing::Test {
 protected:
  ProgramTest() {
    std::string pattern = ::testing::TempDir() + "raygraph-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
    folder = pattern;
  }
  ~ProgramTest() override { std::filesystem::remove_all(folder); }

  void write(const std::string& file, const std::string& bytes) const {
    cli::write_files({{folder / file, bytes}}, {});
  }
  [[nodiscard]] std::string read(const std::string& file) const { return cli::read_file(folder / file).value_or(""); }
  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }

  /// Gives the exit status, and leaves the output in `out` and `err`.
  int run(const std::string& arguments, const std::string& environment = "") {
    const std::string line = fmt::format("cd '{}' && {} '{}' {} >stdout 2>stderr", folder.string(), environment,
                                         RAYGRAPH_PROGRAM, arguments);
    const int status = std::system(line.c_str());
    out = read("stdout");
    err = read("stderr");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  std::filesystem::path folder;
  std::string out;
  std::string err;
};

}  // namespace raygraph::testing
