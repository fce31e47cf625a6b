#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <future>
#include <iostream>
#include <latch>

#include "raygraph/compile.hpp"
#include "raygraph/transpile.hpp"

namespace raygraph {
namespace {

using Outcome = std::map<std::string, std::string>;

std::string sample(const std::string& name) {
  std::ifstream stream(RAYGRAPH_SOURCE_DIR "/samples/" + name + ".json");
  return {std::istreambuf_iterator<char>(stream), {}};
}

Outcome outcome_of(const CompileResult& result) {
  if (result.bundle) return result.bundle->files;
  return {{"problem", to_text(result.problems.at(0))}};
}

CompileResult transpiled(const std::string& statement) {
  const std::string text = "#version 330\nout vec4 o;\nvoid main() { " + statement + " }\n";
  auto result = transpile({{"hand.frag", text}}, {.targets = {"hlsl", "msl"}});
  return {.bundle = std::move(result.bundle), .problems = std::move(result.problems)};
}

constexpr std::size_t good_jobs = 4;

/// The good inputs, then bad ones that fail in the reader, the checker and glslang.
std::vector<std::function<CompileResult()>> jobs() {
  const CompileOptions options{.targets = {"glsl", "essl", "hlsl", "msl", "spirv"}};
  const std::string bad_code = R"({"raygraph": 1, "scene": {"surface": {"type": "glsl_shape", "code": "return no;"}}})";
  return {
      [=] { return compile_graph("melt.json", sample("melt"), options); },
      [=] { return compile_graph("drop.json", sample("engines/godot/drop"), {.targets = engine_names()}); },
      [=] { return compile_shadertoy("toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = p.xyxy; }", options); },
      [=] { return transpiled("o = vec4(mod(gl_FragCoord.x, 3.0));"); },
      [=] { return transpiled("o = missing;"); },
      [=] { return compile_graph("cut.json", sample("melt").substr(0, 90), options); },
      [=] { return compile_graph("type.json", R"({"raygraph": 1, "scene": {"surface": {"type": "x"}}})", options); },
      [=] { return compile_graph("code.json", bad_code, options); },
      [=] { return compile_shadertoy("bad.glsl", "void mainImage(out vec4 c, vec2 p) { c = ; }", options); },
  };
}

/// Each thread does every job, from a different one on. They start together, before the library's first use.
/// Gives what is wrong, if anything.
std::string compare_threads_with_one() {
  constexpr std::size_t thread_count = 4;
  const auto all = jobs();
  std::latch start(thread_count);
  const auto do_all = [&](std::size_t first) {
    std::vector<Outcome> outcomes(all.size());
    for (std::size_t i = first; i < first + all.size(); ++i)
      outcomes[i % all.size()] = outcome_of(all[i % all.size()]());
    return outcomes;
  };
  std::array<std::future<std::vector<Outcome>>, thread_count> threads;
  for (std::size_t i = 0; i < thread_count; ++i) {
    threads[i] = std::async(std::launch::async, [&, i] {
      start.arrive_and_wait();
      return do_all(i / 2);
    });
  }
  for (const auto& thread : threads) thread.wait();
  const std::vector<Outcome> alone = do_all(0);
  std::string faults;
  for (auto& thread : threads) {
    const std::vector<Outcome> outcomes = thread.get();
    for (std::size_t job = 0; job < all.size(); ++job) {
      if (outcomes[job] != alone[job]) faults += fmt::format("job {} differs on a thread\n", job);
      if (alone[job].contains("problem") != (job >= good_jobs)) faults += fmt::format("job {} ends wrongly\n", job);
    }
  }
  return faults;
}

TEST(Library, IsThreadSafeAndNeitherPrintsNorExits) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A fresh process.
  constexpr int reached_the_end = 42;
  const auto run = [] {
    testing::internal::CaptureStdout();
    const std::string faults = compare_threads_with_one();
    std::cerr << testing::internal::GetCapturedStdout() << faults;
    std::exit(reached_the_end);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(reached_the_end), testing::Eq(""));
}

}  // namespace
}  // namespace raygraph
