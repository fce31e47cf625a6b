#include <cstdio>
#include <exception>
#include <new>

#include "cli/commands/commands.hpp"
#include "cli/support/memory.hpp"

namespace raygraph::cli {
namespace {

Exit run(int count, const char* const* arguments) {
  CommandLine command_line("Compiles JSON node graphs to raymarching shaders.", "raygraph " RAYGRAPH_VERSION);
  for (const auto add_command : {add_new_command, add_view_command, add_compile_command, add_transpile_command,
                                 add_check_command, add_render_command, add_eval_command, add_verify_command,
                                 add_bench_command, add_nodes_command, add_schema_command, add_completion_command}) {
    add_command(command_line);
  }
  const Exit status = command_line.run(count, arguments);
  if (std::fflush(stdout) != 0) throw Failure(Exit::environment, "cannot write to standard output");
  return status;
}

}  // namespace
}  // namespace raygraph::cli

int main(int argc, char** argv) {
  using raygraph::cli::Exit;
  raygraph::cli::fit_memory_cap();
  try {
    return static_cast<int>(raygraph::cli::run(argc, argv));
  } catch (const std::bad_alloc&) {
    std::fputs("raygraph: error: there is not enough memory for this input\n", stderr);
    return static_cast<int>(Exit::environment);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "raygraph: error: %s\n", error.what());
    const auto* failure = dynamic_cast<const raygraph::cli::Failure*>(&error);
    return static_cast<int>(failure != nullptr ? failure->status : Exit::environment);
  }
}
