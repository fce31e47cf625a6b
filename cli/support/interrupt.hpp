#pragma once

namespace raygraph::cli {

/// From now on, Ctrl-C or a request to terminate only sets `is_interrupted`, so that a command can finish the files
/// that it is writing. The same signal again ends the program at once.
void catch_interrupts();

bool is_interrupted();

}  // namespace raygraph::cli
