#include "cli/commands/bench_saves.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands/figures.hpp"
#include "cli/support/interrupt.hpp"
#include "cli/support/problems.hpp"
#include "cli/viewer/reloader.hpp"
#include "raygraph/accumulator.hpp"

namespace raygraph::cli {

Exit bench_saves(const std::string& file, const DrawArguments& arguments, Size size) {
  constexpr std::chrono::milliseconds patience{50};
  ReloadRequest request{arguments.compile};
  request.options.program = Program::frame;
  const Device device = Reloader::open_device(arguments.api);
  Reloader reloader(device, file, request);
  Accumulator accumulator;
  catch_interrupts();
  while (!is_interrupted()) {
    const Reloader::News news = reloader.poll(patience);
    if (!news) continue;
    Json line = {{"device", device.info().name}, {"problems", reloader.problems().size()}};
    if (news.is_new_scene) {
      LoadedScene& scene = *reloader.scene();
      const auto start = std::chrono::steady_clock::now();
      accumulator.reset();
      accumulator.add(scene.renderer, size, {arguments.time});
      [[maybe_unused]] const Picture picture = accumulator.picture();
      line["draw_ms"] = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
      line["compile_ms"] = scene.compile_ms;
      line["kept_shader"] = scene.kept_shader;
      line["draft"] = scene.is_draft;
    }
    report(reloader.problems());
    fmt::print("{}\n", line.dump());
    std::fflush(stdout);
  }
  return Exit::done;
}

}  // namespace raygraph::cli
