#include "cli/verify/verify.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/verify/scenes.hpp"

namespace raygraph::testing {
namespace {

using ::testing::HasSubstr;

constexpr Size small{32, 18};

std::vector<Variant> shadertoy_variants(const std::string& text) {
  return variants_of({Subject::Kind::shadertoy, "test.glsl", text}).list;
}

const Row& row_of(const Report& report, const std::string& variant) {
  return report.rows.at(std::ranges::find(report.rows, variant, &Row::variant) - report.rows.begin());
}

std::map<std::string, Outcome> outcomes(const Report& report) {
  std::map<std::string, Outcome> by_name;
  for (const Row& row : report.rows) by_name[row.variant] = row.outcome;
  return by_name;
}

std::string& essl_text(std::vector<Variant>& variants) {
  std::optional<Bundle>& bundle = std::ranges::find(variants, "essl", &Variant::name)->bundle;
  if (!bundle) throw std::logic_error("the essl variant did not compile");
  return bundle->files.at("test.es.frag");
}

TEST(Verify, DrawsEveryVariantOfAGraph) {
  const Report report = Verifier().run(variants_of({.file = "ball.json", .text = ball_graph}).list, {96, 54}, 0.5);
  const std::map<std::string, Outcome> expected = {
      {"glsl", Outcome::reference},     {"essl", Outcome::match},          {"spirv", Outcome::match},
      {"glsl-compute", Outcome::match}, {"spirv-compute", Outcome::match}, {"hlsl", Outcome::match},
      {"msl", Outcome::not_run},        {"shadertoy", Outcome::match},     {"unoptimised", Outcome::match}};
  EXPECT_EQ(outcomes(report), expected);
  EXPECT_THAT(row_of(report, "msl").reason, HasSubstr("Metal"));
  EXPECT_EQ(report.verdict(), Verdict::passed);
}

TEST(Verify, CatchesAVariantThatDrawsAnotherPicture) {
  std::vector<Variant> variants = shadertoy_variants(ramps_shader);
  std::string& text = essl_text(variants);
  text.replace(text.find("* 8.0"), 5, "* 7.0");
  const Report report = Verifier().run(variants, small);
  EXPECT_EQ(row_of(report, "essl").outcome, Outcome::mismatch);
  EXPECT_EQ(report.count(Outcome::match), 4);
  EXPECT_EQ(report.verdict(), Verdict::failed);
}

TEST(Verify, FailsWhenTheDriverRejectsAVariant) {
  std::vector<Variant> variants = shadertoy_variants(ramps_shader);
  essl_text(variants) += "float f() { return undeclared; }\n";
  const Report report = Verifier().run(variants, small);
  EXPECT_EQ(row_of(report, "essl").outcome, Outcome::broken);
  EXPECT_THAT(row_of(report, "essl").reason, HasSubstr("undeclared"));
  EXPECT_EQ(report.verdict(), Verdict::failed);
}

TEST(Verify, GivesAnotherPlanMoreSlack) {
  // Three pixels of 576 are off by 20: a mean of 0.099.
  const auto grey = [](const std::string& level) {
    return shadertoy_variants("void mainImage(out vec4 c, in vec2 p) { c = vec4(" + level + ") / 255.0; }").front();
  };
  std::vector variants = {grey("100.0"), grey("p.y < 1.0 && p.x < 3.0 ? 120.0 : 100.0")};
  Verifier verifier;
  EXPECT_EQ(verifier.run(variants, small).verdict(), Verdict::failed);
  variants.back().other_plan = true;
  EXPECT_EQ(verifier.run(variants, small).verdict(), Verdict::passed);
}

TEST(Verify, JudgesOtherPlansByOneTruePicture) {
  const auto grey = [](int level) {
    return shadertoy_variants("void mainImage(out vec4 c, in vec2 p) { c = vec4(" + std::to_string(level) +
                              ") / 255.; }")
        .front();
  };
  std::vector variants = {grey(100), grey(110), grey(130)};
  int compiles = 0;
  for (Variant& variant : std::span(variants).subspan(1)) {
    variant.other_plan = true;
    variant.compile_true_picture = [&] {
      ++compiles;
      return CompileResult{grey(108).bundle};
    };
  }
  const Report report = Verifier().run(variants, small);
  EXPECT_EQ(report.rows[1].outcome, Outcome::match);
  EXPECT_EQ(report.rows[2].outcome, Outcome::mismatch);
  EXPECT_EQ(compiles, 1);
}

TEST(Verify, ReadsANamedFileOnceForAllVariants) {
  int reads = 0;
  GraphOptions options;
  options.read_file = [&reads](const std::string& /*path*/) {
    ++reads;
    return R"({"raygraph": 1})";
  };
  const char* const graph = R"({"raygraph": 1, "imports": ["more.json"], "scene": {}})";
  EXPECT_EQ(variants_of({.file = "g.json", .text = graph}, options).list.size(), 9);
  EXPECT_EQ(reads, 1);
}

TEST(Verify, EachFigureAloneCanFail) {
  EXPECT_TRUE(is_within({0.15, 0.001, 0}, other_plan_limits));
  EXPECT_FALSE(is_within({0.16, 0, 0}, other_plan_limits));
  EXPECT_FALSE(is_within({0, 0.0011, 0}, other_plan_limits));
  EXPECT_FALSE(is_within({0, 0, 1}, other_plan_limits));
}

TEST(Verify, OneVariantAloneProvesNothing) {
  EXPECT_EQ(Verifier().run({shadertoy_variants(ramps_shader).front()}, small).verdict(), Verdict::inconclusive);
}

TEST(Verify, LeavesOutTheComputeStageForAShaderWithDerivatives) {
  const Report report = Verifier().run(
      shadertoy_variants("void mainImage(out vec4 c, in vec2 p) { c = vec4(dFdx(p.x), dFdy(p.y), 0, 1); }"), small);
  EXPECT_EQ(row_of(report, "spirv-compute").outcome, Outcome::not_run);
  EXPECT_EQ(report.verdict(), Verdict::passed);
}

TEST(Verify, NeverTakesCutShortLoopsForAPicture) {
  const Report report = Verifier().run(shadertoy_variants(long_loop_shader), {4, 4});
  ASSERT_EQ(report.rows.size(), 7);
  for (const Row& row : report.rows) {
    if (!row.api) continue;
    // A GPU finishes the loops; Mesa's software drivers do not.
    if (row.outcome == Outcome::not_run) {
      EXPECT_THAT(row.reason, HasSubstr("loops cut short")) << row.variant;
    } else {
      EXPECT_THAT(row.picture.rgba, ::testing::AllOf(::testing::SizeIs(64), ::testing::Each(255))) << row.variant;
    }
  }
}

}  // namespace
}  // namespace raygraph::testing
