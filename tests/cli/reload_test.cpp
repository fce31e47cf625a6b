// The watcher, the reloader and `compile --watch`.
#include <csignal>
#include <fstream>
#include <thread>

#include "cli/support/watcher.hpp"
#include "cli/viewer/draft.hpp"
#include "cli/viewer/reloader.hpp"
#include "tests/cli/program.hpp"

namespace raygraph::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::HasSubstr;

/// The limit only keeps a failure from hanging.
bool eventually(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + 120s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(5ms);
  }
  return true;
}

std::string ball(double radius, const std::string& color) {
  return fmt::format(R"({{"raygraph": 1, "scene": {{"surface": {{"type": "sphere", "radius": {},
      "position": [0.2, 0.4, 0.1], "material": {{"type": "lambert", "color": {}}}}}}}}})",
                     radius, color);
}

/// Enough shapes to be kept in the data texture.
std::string beads(double middle_radius) {
  nlohmann::json shapes;
  for (int i = 0; i < 40; ++i) {
    shapes.push_back({{"type", "sphere"},
                      {"radius", i == 20 ? middle_radius : 0.1 + 0.003 * i},
                      {"position", {i % 7 * 0.3, (i - i % 7) * 0.04, 0}}});
  }
  return fmt::format(
      R"({{"raygraph": 1, "scene": {{"surface": {{"type": "smooth_union", "blend": 0.1, "shapes": {}}}}}}})",
      shapes.dump());
}

class Watching : public ProgramTest {
 protected:
  [[nodiscard]] std::string path(const std::string& file) const { return (folder / file).string(); }
};

TEST_F(Watching, SeesRenamesDeletionsAndArrivalsButNotTheSameBytes) {
  write("a", "one");
  cli::Watcher watcher;
  EXPECT_EQ(watcher.read(path("a")), "one");
  EXPECT_EQ(watcher.read(path("later/b")), std::nullopt);
  EXPECT_FALSE(watcher.has_changed());
  write("a", "two");
  EXPECT_TRUE(watcher.has_changed());
  fs::remove(path("a"));
  EXPECT_TRUE(watcher.has_changed());
  write("a", "one");
  EXPECT_FALSE(watcher.has_changed());
  write("later/b", "");
  EXPECT_TRUE(watcher.has_changed());
}

TEST_F(Watching, SeesASecondSaveWithTheSameTimeAndSize) {
  write("a", std::string(100000, 'a'));
  const fs::file_time_type time = fs::last_write_time(path("a"));
  cli::Watcher watcher;
  watcher.read(path("a"));
  EXPECT_FALSE(watcher.has_changed());
  std::ofstream(path("a")) << std::string(100000, 'b');
  fs::last_write_time(path("a"), time);
  EXPECT_TRUE(watcher.has_changed());
}

TEST_F(Watching, SeesASmallFileChangeUnderAnOldStamp) {
  write("a", "one");
  const fs::file_time_type time = fs::last_write_time(path("a"));
  cli::Watcher watcher;
  watcher.read(path("a"));
  ASSERT_FALSE(watcher.changes_within(2600ms));
  std::ofstream(path("a")) << "two";
  fs::last_write_time(path("a"), time);
  EXPECT_TRUE(eventually([&] { return watcher.has_changed(); }));
}

TEST_F(Watching, CompileCarriesOnThroughABrokenGraph) {
  write("g.json", ball(0.625, "[1, 0, 0]"));
  const auto shows = [&](const char* file, const char* text) {
    return eventually([&] { return read(file).find(text) != std::string::npos; });
  };
  int status = -1;
  std::thread command(
      [&] { status = run("compile g.json -t glsl -o out --watch", R"(sh -c 'echo $$ >pid; exec "$@"' -)"); });
  EXPECT_TRUE(shows("stderr", "up to date"));
  write("g.json", R"({"raygraph": 1, "sce)");
  EXPECT_TRUE(shows("stderr", "nothing written"));
  EXPECT_THAT(read("stderr"), HasSubstr("g.json:1:"));
  EXPECT_THAT(read("out/g.frag"), HasSubstr("0.625"));
  write("g.json", ball(0.375, "[1, 0, 0]"));
  EXPECT_TRUE(shows("out/g.frag", "0.375"));
  kill(std::stoi(read("pid")), SIGTERM);
  command.join();
  EXPECT_EQ(status, 0);
  EXPECT_EQ(run("compile g.json -t glsl -o out --check"), 0) << out;
  EXPECT_EQ(run("compile g.json -t glsl --check --watch"), 2);
}

class Reloading : public Watching, public ::testing::WithParamInterface<Api> {
 protected:
  static constexpr Size size{48, 32};

  static bool loads(cli::Reloader& reloader, const std::string& text) {
    return eventually([&] {
      reloader.poll();
      return reloader.scene() != nullptr && reloader.scene()->text == text && reloader.problems().empty();
    });
  }

  static bool complains(cli::Reloader& reloader, const std::string& words) {
    return eventually([&] {
      reloader.poll();
      return !reloader.problems().empty() && to_text(reloader.problems().front()).find(words) != std::string::npos;
    });
  }

  static Bundle compiled(const std::string& text, Stage stage = Stage::fragment) {
    return compile_graph("g.json", text, {.targets = {"glsl", "spirv"}, .stage = stage}).bundle.value_or(Bundle{});
  }

  Device device = cli::Reloader::open_device(GetParam());
};

INSTANTIATE_TEST_SUITE_P(, Reloading, ::testing::Values(Api::vulkan, Api::gl));

TEST_P(Reloading, KeepsTheLastGoodPictureUntilTheGraphIsMended) {
  cli::Reloader reloader(device, path("g.json"), {});
  ASSERT_TRUE(complains(reloader, "cannot read"));
  EXPECT_EQ(reloader.scene(), nullptr);
  const std::string red = ball(0.6, "[1, 0, 0]");
  write("g.json", red);
  ASSERT_TRUE(loads(reloader, red));
  const Picture first = reloader.scene()->renderer.draw(size);

  write("g.json", red.substr(0, 30));
  ASSERT_TRUE(complains(reloader, "g.json:1:"));
  EXPECT_EQ(reloader.scene()->renderer.draw(size).rgba, first.rgba);

  const std::string importer = R"({"raygraph": 1, "imports": ["more.json"], )" + ball(0.6, "[0, 0, 1]").substr(16);
  write("g.json", importer);
  ASSERT_TRUE(complains(reloader, "more.json"));
  write("more.json", R"({"raygraph": 1})");
  ASSERT_TRUE(loads(reloader, importer));
  EXPECT_NE(reloader.scene()->renderer.draw(size).rgba, first.rgba);
}

TEST_P(Reloading, KeepsTheShaderWhenOnlyDataChanges) {
  write("g.json", beads(0.11));
  cli::Reloader reloader(device, path("g.json"), {});
  ASSERT_TRUE(loads(reloader, beads(0.11)));
  const Picture first = reloader.scene()->renderer.draw(size);
  write("g.json", beads(0.06));
  ASSERT_TRUE(loads(reloader, beads(0.06)));
  EXPECT_TRUE(reloader.scene()->kept_shader);
  const Picture second = reloader.scene()->renderer.draw(size);
  EXPECT_NE(second.rgba, first.rgba);
  EXPECT_EQ(second.rgba, device.load(compiled(beads(0.06))).draw(size).rgba);
}

TEST_P(Reloading, ADraftTakesTheNumbersOfAnEdit) {
  for (const Stage stage : {Stage::fragment, Stage::compute}) {
    const Bundle before = draft_of(compiled(ball(0.6, "[0.5, 0.5, 0.5]"), stage));
    const Bundle after = compiled(ball(0.9, "[0.1, 0.8, 0.3]"), stage);
    ASSERT_TRUE(differs_only_in_data(before, draft_of(after)));
    EXPECT_FALSE(differs_only_in_data(before, draft_of(compiled(beads(0.1), stage))));
    Renderer draft = cli::load_draft(device, before, stage);
    const Picture wanted = device.load(after, stage).draw(size);
    EXPECT_GT(compare(wanted, draft.draw(size)).mean, 1);
    draft.set_data(draft_of(after));
    EXPECT_LT(compare(wanted, draft.draw(size)).mean, 0.05);
  }
}

TEST_P(Reloading, ShowsADraftAndThenTheUsualShader) {
  double radius = 0.51;
  write("g.json", ball(radius, "[1, 0, 0]"));
  cli::Reloader reloader(device, path("g.json"), {.use_draft = true});
  // The spare loads in the pauses between edits, and the first pauses may be too short for it.
  ASSERT_TRUE(eventually([&] {
    if (reloader.poll(300ms).is_new_scene) return reloader.scene()->is_draft;
    if (!reloader.is_busy()) write("g.json", ball(radius += 0.001, "[1, 0, 0]"));
    return false;
  }));
  const Picture draft = reloader.scene()->renderer.draw(size);
  ASSERT_TRUE(eventually([&] { return reloader.poll() && !reloader.scene()->is_draft; }));
  EXPECT_LT(compare(reloader.scene()->renderer.draw(size), draft).mean, 0.05);
}

}  // namespace
}  // namespace raygraph::testing
