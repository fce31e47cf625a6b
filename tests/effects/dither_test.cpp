#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <numbers>

#include "tests/effects/hosted.hpp"

namespace raygraph::testing {
namespace {

constexpr int side = 64;
enum Kind { none, white, bayer, interleaved_gradient, blue_noise };

std::string dithered(const std::string& dither) {
  return scene_graph(fmt::format(R"("effects": [{{"type": "fog", "dither": {}}}])", dither),
                     R"("parameters": {"kind": {"default": 0, "kind": "integer"}})");
}

Renderer load_dither(const std::string& dither) {
  return load_probe(dithered(dither), "return rg_dither(CONTEXT, p);");
}

std::vector<Point> tile() {
  std::vector<Point> grains;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) grains.push_back({static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0});
  }
  return grains;
}

std::vector<float> shifts(Kind kind, const std::vector<Point>& grains = tile()) {
  static Renderer& driven = *new Renderer(load_dither(R"("kind")"));
  return driven.distances(grains, {.parameters = {{"kind", {static_cast<float>(kind)}}}});
}

/// The furthest that the sorted values lie from evenly spread ones.
double unevenness(std::vector<float> values) {
  std::ranges::sort(values);
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    worst = std::max(worst, std::abs(values[i] - (static_cast<double>(i) + 0.5) / static_cast<double>(values.size())));
  return worst;
}

/// The power at one frequency, where white noise has a mean of 1.
double power(const std::vector<float>& values, int across, int up) {
  std::complex<double> sum;
  for (int i = 0; i < side * side; ++i) {
    const int turns = across * (i % side) + up * (i / side);
    sum += (values[i] - 0.5) * std::polar(1.0, 2 * std::numbers::pi * turns / side);
  }
  return 12 * std::norm(sum) / (side * side);
}

struct Spectrum {
  double low = 0;   ///< The mean power of waves longer than 8 pixels.
  double peak = 0;  ///< The greatest share of all power at one frequency.
};

Spectrum spectrum_of(Kind kind) {
  const std::vector<float> values = shifts(kind);
  Spectrum spectrum;
  double low_count = 0;
  for (int up = 0; up <= side / 2; ++up) {
    for (int across = -side / 2; across < side / 2; ++across) {
      const double here = power(values, across, up);
      spectrum.peak = std::max(spectrum.peak, here / (side * side));
      if (std::hypot(across, up) >= side / 8.0) continue;
      spectrum.low += here;
      ++low_count;
    }
  }
  spectrum.low /= low_count;
  return spectrum;
}

TEST(Dither, NoneStaysInTheMiddle) { EXPECT_EQ(shifts(none), std::vector<float>(tile().size(), 0.5F)); }

TEST(Dither, EachIsEvenOverPixelsAndOverFrames) {
  std::vector<Point> frames(32);
  for (std::size_t i = 0; i < frames.size(); ++i) frames[i] = {1900.5F, 7.5F, static_cast<float>(100000 + i)};
  for (const Kind kind : {white, bayer, interleaved_gradient, blue_noise}) {
    EXPECT_LT(unevenness(shifts(kind)), 0.025) << kind;
    EXPECT_LT(unevenness(shifts(kind, frames)), 0.07) << kind;
  }
}

TEST(Dither, BayerIsTheClassicMatrix) {
  const std::vector<float> values = shifts(bayer);
  const std::array<int, 8> first_row = {0, 32, 8, 40, 2, 34, 10, 42};
  const std::array<int, 8> second_row = {48, 16, 56, 24, 50, 18, 58, 26};
  for (int x = 0; x < 8; ++x) {
    EXPECT_EQ(values[x] * 64, first_row.at(x) + 0.5);
    EXPECT_EQ(values[side + x] * 64, second_row.at(x) + 0.5);
  }
}

TEST(Dither, BlueNoiseHasNeitherClumpsNorAGrid) {
  const Spectrum blue = spectrum_of(blue_noise);
  EXPECT_LT(blue.low, 0.15);
  EXPECT_LT(blue.peak, 0.02);
  EXPECT_NEAR(spectrum_of(white).low, 1, 0.3);
  EXPECT_GT(spectrum_of(bayer).peak, 0.5);
}

TEST(Dither, AParameterPicksWhatTheNamePicks) {
  EXPECT_EQ(load_dither(R"("interleaved_gradient")").distances(tile()), shifts(interleaved_gradient));
  EXPECT_EQ(load_dither("4").distances(tile()), shifts(blue_noise));
  EXPECT_EQ(shifts(static_cast<Kind>(7)), shifts(blue_noise));
}

TEST(Dither, WrongChoicesAreExplained) {
  const auto problems = [](const std::string& dither) { return printed(check_graph("g.json", dithered(dither))); };
  EXPECT_NE(problems(R"("blue_nose")").find("blue_noise"), std::string::npos);
  EXPECT_NE(problems("5").find("at most 4"), std::string::npos);
  EXPECT_NE(problems(R"("p.x")").find("sample point"), std::string::npos);
  EXPECT_EQ(problems(R"("kind + 1")"), "");
}

}  // namespace
}  // namespace raygraph::testing
