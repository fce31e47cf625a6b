// What a signal or another process finds while files are being written.
#include "cli/support/staged_files.hpp"

#include <csignal>
#include <set>

#include "tests/cli/program.hpp"

namespace raygraph::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::KilledBySignal;
using ::testing::StartsWith;

class Staging : public ProgramTest {
 protected:
  Staging() { write("ball.json", R"({"raygraph": 1, "scene": {"surface": {"type": "sphere"}}})"); }

  [[nodiscard]] std::set<std::string> hidden_files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "out")) {
      if (const std::string name = entry.path().filename(); name.starts_with('.')) names.insert(name);
    }
    return names;
  }

  void write_through_signal(int number, const std::string& bytes) const {
    std::signal(number, SIG_DFL);
    cli::StagedFiles staged;
    staged.add(folder / "out/a", bytes);
    std::raise(number);
    staged.commit();
  }
};

TEST_F(Staging, AnInterruptWaitsUntilTheFilesAreInPlace) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    EXPECT_EXIT(write_through_signal(number, std::to_string(number)), KilledBySignal(number), "");
    EXPECT_EQ(read("out/a"), std::to_string(number));
    EXPECT_THAT(hidden_files(), ElementsAre());
  }
}

TEST_F(Staging, TheNextRunRemovesWhatAKillLeftAndNothingElse) {
  EXPECT_EXIT(write_through_signal(SIGKILL, "lost"), KilledBySignal(SIGKILL), "");
  ASSERT_THAT(hidden_files(), ElementsAre(StartsWith(".raygraph-")));
  const std::set<std::string> users = {".raygraph-notes.tmp", ".raygraph-0123456789abcdef.tmp.saved"};
  ASSERT_EQ(run("compile ball.json -t glsl -o out", "touch out/" + *users.begin() + " out/" + *users.rbegin() + " &&"),
            0)
      << err;
  EXPECT_EQ(hidden_files(), users);
}

TEST_F(Staging, AnotherRunLeavesALiveOnesFilesAlone) {
  cli::StagedFiles staged;
  staged.add(folder / "out/a", "waiting");
  ASSERT_EQ(run("compile ball.json -t glsl -o out"), 0) << err;
  staged.commit();
  EXPECT_EQ(read("out/a"), "waiting");
}

}  // namespace
}  // namespace raygraph::testing
