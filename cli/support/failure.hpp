// How a command ends.
#pragma once

#include <stdexcept>
#include <string>

namespace raygraph::cli {

enum class Exit {
  done = 0,
  wrong_input = 1,  ///< Also a comparison that failed.
  usage = 2,
  environment = 3,  ///< No device, or a file cannot be written.
};

/// Ends the program with a status, after printing `raygraph: error: message`.
struct Failure : std::runtime_error {
  Failure(Exit exit_status, const std::string& message) : std::runtime_error(message), status(exit_status) {}

  Exit status;
};

}  // namespace raygraph::cli
