#pragma once

#include "cli/commands/drawing.hpp"

namespace raygraph::cli {

/// Draws a graph as the viewer does after every save, and prints a line of JSON for each picture until interrupted.
Exit bench_saves(const std::string& file, const DrawArguments& arguments, Size size);

}  // namespace raygraph::cli
