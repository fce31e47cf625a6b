// Prints the fragment shader of the graph on standard input.
#include <iostream>
#include <raygraph/compile.hpp>

int main() {
  const std::string text(std::istreambuf_iterator<char>(std::cin), {});
  const raygraph::CompileResult result = raygraph::compile_graph("ball.json", text, {.targets = {"glsl"}});
  for (const raygraph::Problem& problem : result.problems) std::cerr << raygraph::to_text(problem) << '\n';
  if (!result.bundle) return 1;
  std::cout << result.bundle->files.at("ball.frag");
}
