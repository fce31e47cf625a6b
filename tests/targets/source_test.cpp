// The text of the source targets.
#include <gmock/gmock.h>

#include <bit>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <future>
#include <locale>

#include "compiler/spirv/text.hpp"
#include "tests/targets/fixture.hpp"

namespace raygraph::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

const std::vector<std::string> source_targets = {"glsl", "essl", "hlsl", "msl", "shadertoy"};
const std::string awkward_numbers = "p.x * 1e-9 + p.y * 1e20 + dot(p, vec3(273758.55, -0.1, 3.0))";

void expect_valid_opengl(const Bundle& bundle) {
  for (const auto& [target, shaders] : bundle.manifest.targets) {
    if (target != "glsl" && target != "essl") continue;
    for (const Shader& shader : shaders) {
      EXPECT_EQ(text_of(validate_glsl(shader.file, bundle.files.at(shader.file), shader.stage)), "");
    }
  }
}

TEST(Source, IsValidAtTheVersionItNames) {
  const Core core = small_core("unpackHalf2x16(floatBitsToUint(p.x)).x");
  for (const Program program : {Program::picture, Program::distance}) {
    const Bundle fragment = bundle_of(core, {"glsl", "essl"}, Stage::fragment, program);
    EXPECT_THAT(main_file(fragment, "glsl"), StartsWith("#version 330\n"));
    EXPECT_THAT(main_file(fragment, "essl"), StartsWith("#version 300 es\n"));
    expect_valid_opengl(fragment);
    const Bundle compute = bundle_of(core, {"glsl"}, Stage::compute, program);
    EXPECT_THAT(main_file(compute, "glsl"), StartsWith("#version 430\n"));
    expect_valid_opengl(compute);
  }
}

TEST(Source, ValidatorKnowsWhatWebGlLacks) {
  const Problems problems =
      validate_glsl("a.frag", "#version 300 es\nvoid main() {\n  int i = findLSB(4);\n}\n", Stage::fragment);
  ASSERT_FALSE(problems.empty());
  EXPECT_EQ(problems[0].line, 3);
  EXPECT_THAT(problems[0].message, HasSubstr("findLSB"));
}

TEST(Source, KeepsNamesAndCommentsAndDropsWhatIsUnused) {
  const Bundle bundle = bundle_of(small_core(), source_targets);
  for (const std::string& target : source_targets) {
    EXPECT_THAT(main_file(bundle, target),
                AllOf(HasSubstr("// Where a ray ended.\nstruct rg_Hit\n"),
                      ContainsRegex("// Marches one ray.\n(static inline[^\n]*\n)?rg_Hit rg_trace"),
                      Not(HasSubstr("rg_unused")), Not(ContainsRegex("[ (]_[0-9]"))));
  }
  EXPECT_THAT(main_file(bundle, "hlsl"), HasSubstr("[loop]\n    for (int i = 0; i < 64; i++)"));
  EXPECT_THAT(main_file(bundle, "essl"), AllOf(HasSubstr("uniform highp sampler2D"), Not(HasSubstr("mediump"))));
}

TEST(Source, KeepsConditionalOperators) {
  const Core core = small_core("length(p.x > 1.0 || (p.y < 2.0 && abs(p.z) < 3.0) ? p * 4.0 : -p)");
  const Bundle bundle = bundle_of(core, source_targets);
  for (const std::string& target : source_targets) {
    EXPECT_THAT(main_file(bundle, target), AllOf(ContainsRegex(R"(if \(\(t > 0\.0f?\) && \(abs\(d\) < 0\.001f?\)\))"),
                                                 ContainsRegex(R"(p\.x > 1\.0f?\) \|\| \(\(p\.y < 2\.0f?\) && \(abs)"),
                                                 HasSubstr(" ? (inputs.tint * inputs.gain) : inputs.plane.xyz;")));
  }
}

TEST(Source, LiteralsAreShort) {
  const Bundle bundle = bundle_of(small_core(awkward_numbers), source_targets);
  for (const std::string& target : source_targets) {
    EXPECT_THAT(main_file(bundle, target),
                AllOf(ContainsRegex(R"(\* 0\.8f?\))"), ContainsRegex(R"(1e-09f?\))"), ContainsRegex(R"(1e\+20f?\))"),
                      ContainsRegex(R"(273758\.56f?, -0\.1f?, 3\.0f?\))")));
  }
}

template <typename Number>
float read_back(const std::string& literal) {
  Number number = 0;
  std::from_chars(literal.data(), literal.data() + literal.size(), number);
  return static_cast<float>(number);
}

TEST(Source, LiteralsReadBackExactly) {
  std::vector<float> values = {0.0F, 1e-9F, 1e20F, 273758.55F, 16777216.0F, std::bit_cast<float>(0x15ae43fdU)};
  for (std::uint32_t bits = 0x00800000; bits < 0x7f800000; bits += 100003)
    values.push_back(-std::bit_cast<float>(bits));
  for (const float value : values) {
    const std::string literal = float_literal(value);
    ASSERT_NE(literal.find_first_of(".e"), std::string::npos) << literal;
    ASSERT_EQ(read_back<float>(literal), value) << literal;
    ASSERT_EQ(read_back<double>(literal), value) << literal;
  }
}

TEST(Cases, Case4OutputIgnoresTheHostsLocale) {
  const auto output = [] {
    Bundle bundle = bundle_of(small_core(awkward_numbers), target_names());
    bundle.files["manifest"] = to_json(manifest_from_json(to_json(bundle.manifest)));
    const char* graph = R"({"raygraph": 1, "parameters": {"size": {"default": "0.25", "max": 1234.5}},
      "scene": {"surface": {"type": "sphere", "radius": "size * 1.5 + 1e-9", "position": [273758.55, 0.5, 0]}}})";
    CompileResult result = compile_graph("graph.json", graph, {.targets = target_names()});
    EXPECT_EQ(text_of(result.problems), "");
    if (result.bundle) bundle.files.merge(result.bundle->files);
    return bundle.files;
  };
  const auto plain = output();
  setenv("LOCPATH", RAYGRAPH_LOCALE_DIR, 1);
  if (std::setlocale(LC_ALL, "de_DE") == nullptr) GTEST_SKIP() << "the package `locales` is not installed";
  std::locale::global(std::locale("de_DE"));
  EXPECT_EQ(std::to_string(0.5), "0,500000");
  const auto german = output();
  std::locale::global(std::locale::classic());
  unsetenv("LOCPATH");
  EXPECT_EQ(german, plain);
}

TEST(Source, IsTheSameOnEveryThreadAndBesideAnyOtherTarget) {
  const Bundle together = bundle_of(small_core(), target_names());
  std::map<std::string, std::future<Bundle>> alone;
  for (const std::string& target : target_names()) {
    alone[target] = std::async(std::launch::async, [target] { return bundle_of(small_core(), {target}); });
  }
  for (auto& [target, bundle] : alone) EXPECT_EQ(main_file(bundle.get(), target), main_file(together, target));
}

TEST(Source, NeverTurnsTextIntoCode) {
  const std::string text = "a\nbreakout */ \r\"b?\?/\\";
  Core core = small_core();
  core.comments["rg_trace"] = text;
  const Bundle bundle = bundle_of(core, source_targets, Stage::fragment, Program::picture, text);
  expect_valid_opengl(bundle);
  EXPECT_EQ(text_of(hlsl_to_spirv(bundle).problems), "");
  for (const std::string& target : source_targets) {
    EXPECT_THAT(main_file(bundle, target),
                AllOf(HasSubstr("// a_breakout * / _\"b?? /_\n"), Not(HasSubstr("\nbreakout")), Not(HasSubstr("\\")),
                      Not(HasSubstr("*/"))));
  }
}

}  // namespace
}  // namespace raygraph::testing
