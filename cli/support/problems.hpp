#pragma once

#include "cli/support/failure.hpp"
#include "raygraph/problem.hpp"

namespace raygraph::cli {

/// Prints the problems to standard error, and gives the status that they call for.
Exit report(const Problems& problems);

}  // namespace raygraph::cli
