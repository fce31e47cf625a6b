// Expressions as constants, as ranges and on the device, and the interval arithmetic under them.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compiler/check/builtins.hpp"
#include "compiler/check/graph.hpp"
#include "compiler/values/enclose.hpp"
#include "compiler/values/tape.hpp"
#include "tests/values/expressions.hpp"

namespace raygraph::testing {
namespace {

std::vector<Worked> any_worked() { return worked_expressions({1, 2, 3}, {3, 2, 1}); }
std::string json_of(Vec v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }
std::vector<float> floats_of(Vec v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
double slack(double value, double share) { return share * (1 + std::abs(value)); }

/// Every expression, read as a value node beside the given meanings of `u` and `v`.
class Lowered {
 public:
  Lowered(const std::string& parameters, std::string nodes) {
    for (const Worked& worked : any_worked()) {
      nodes += fmt::format(R"({0}"={1}": {{"type": "value", "value": "{1}"}})", nodes.empty() ? "" : ", ",
                           worked.expression);
    }
    const std::string text =
        scene_graph("", fmt::format(R"("parameters": {{{}}}, "nodes": {{{}}})", parameters, nodes));
    Reporter reporter;
    graph = read_graph(text, {}, reporter);
    if (!graph) throw std::runtime_error(printed(reporter.locate("g.json", text)));
  }

  static Lowered with_values(const std::string& u, const std::string& v) {
    return {"", fmt::format(R"("u": {{"type": "value", "value": {}}}, "v": {{"type": "value", "value": {}}})", u, v)};
  }

  Value operator[](const Worked& worked) const {
    return std::ranges::find(graph->nodes, "=" + worked.expression, &Node::name)->result;
  }

  std::unique_ptr<Graph> graph;
};

TEST(Expressions, TheTableHasEveryFunction) {
  std::string all;
  for (const Worked& worked : any_worked()) all += " " + worked.expression;
  for (const std::string& name : builtin_names()) EXPECT_THAT(all, ::testing::ContainsRegex("[ (]" + name + "\\("));
}

TEST(Expressions, FoldToWhatCppGives) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    const Vec u = random_vector(random);
    const Vec v = random_vector(random);
    const Lowered lowered = Lowered::with_values(json_of(u), json_of(v));
    for (const Worked& worked : worked_expressions(u, v)) {
      ASSERT_TRUE(lowered[worked].is_constant()) << worked.expression;
      ASSERT_NEAR(lowered[worked].number(), worked.value, slack(worked.value, 1e-9)) << worked.expression;
    }
  }
}

TEST(Expressions, RunOnEveryTargetAsInCpp) {
  std::string chosen;
  int count = 0;
  for (const Worked& worked : any_worked()) chosen += fmt::format("time == {} ? ({}) : ", count++, worked.expression);
  const std::string graph =
      value_graph(chosen + "0", R"("parameters": {"u": {"default": [1, 1, 1]}, "v": {"default": [1, 1, 1]}})");
  for (const std::string& target : runnable_targets()) {
    Renderer renderer = load(graph, Program::distance, {}, target);
    std::mt19937 random(2);
    for (int round = 0; round < 12; ++round) {
      const Vec u = random_vector(random);
      const Vec v = random_vector(random);
      Inputs inputs = {0, {{"u", floats_of(u)}, {"v", floats_of(v)}}};
      for (const Worked& worked : worked_expressions(u, v)) {
        EXPECT_NEAR(at_origin(renderer, inputs), worked.value, slack(worked.value, 1e-3))
            << target << ": " << worked.expression;
        ++inputs.time;
      }
    }
  }
}

// Limits let the compiler drop branches and clamps, so the value itself is checked as well as its range.
TEST(Expressions, KeepTheirValueAndRangeUnderAParametersLimits) {
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    const double width = round % 2 == 0 ? 0.05 : 1;
    const auto limited = [&](const char* name, Vec at) {
      const Vec below = (random_vector(random) + Vec{3.1, 3.1, 3.1}) * width;
      const Vec above = (random_vector(random) + Vec{3.1, 3.1, 3.1}) * width;
      return fmt::format(R"("{}": {{"default": {}, "min": {}, "max": {}}})", name, json_of(at), json_of(at - below),
                         json_of(at + above));
    };
    const Vec u = random_vector(random);
    const Vec v = random_vector(random);
    const std::string first = limited("u", u);
    const Lowered lowered(first + ", " + limited("v", v), "");
    Graph& graph = *lowered.graph;
    const ValueMap<Value> point = {{graph.parameter_values[0], graph.values.vec3(u.x, u.y, u.z)},
                                   {graph.parameter_values[1], graph.values.vec3(v.x, v.y, v.z)}};
    for (const Worked& worked : worked_expressions(u, v)) {
      const double error = slack(worked.value, 1e-9);
      ASSERT_LE(lowered[worked].range().low, worked.value + error) << worked.expression;
      ASSERT_GE(lowered[worked].range().high, worked.value - error) << worked.expression;
      ASSERT_NEAR(substitute(lowered[worked], point).number(), worked.value, error) << worked.expression;
    }
  }
}

TEST(Expressions, StayWithinTheirEnclosureAndSlope) {
  std::mt19937 random(4);
  for (int round = 0; round < 100; ++round) {
    const Vec u = random_vector(random);
    const Vec v = random_vector(random);
    const Vec step = random_vector(random) * 0.05;
    const auto around = [](double x) { return Interval{x - 0.15, x + 0.15}; };
    const Lowered lowered = Lowered::with_values(R"("p")", json_of(v));
    const std::vector<Worked> here = worked_expressions(u * 0.9, v);
    const std::vector<Worked> there = worked_expressions(u * 0.9 + step, v);
    for (std::size_t i = 0; i < here.size(); ++i) {
      const Enclosure enclosure = enclose(lowered[here[i]], lowered.graph->values.point(),
                                          {around(u.x * 0.9), around(u.y * 0.9), around(u.z * 0.9)});
      const double error = slack(there[i].value, 1e-9);
      ASSERT_LE(enclosure.low.number(), there[i].value + error) << here[i].expression;
      ASSERT_GE(enclosure.high.number(), there[i].value - error) << here[i].expression;
      if (enclosure.jumps) continue;
      ASSERT_LE(std::abs(there[i].value - here[i].value), enclosure.slope.number() * step.length() + error)
          << here[i].expression;
    }
  }
}

TEST(Tapes, HoldEveryResultOfEveryOperation) {
  std::mt19937 random(6);
  Values values;
  const Value input = values.symbol("input", 3, uses::point);
  std::vector<Lanes> scratch;
  for (auto op = Op::add; is_componentwise(op); op = static_cast<Op>(static_cast<int>(op) + 1)) {
    const Tape tape(values.make(op, {input[0], input[1], input[2]}), {&input, 1}, true);
    for (int round = 0; round < 40; ++round) {
      std::array<Lanes, 6> ends{};
      Lanes results{};
      for (int lane = 0; lane < lane_count; ++lane) {
        std::array<float, 3> at{};
        for (std::size_t i = 0; i < 3; ++i) {
          const Vec drawn = random_vector(random);
          const bool is_positive = i == 0 && (op == Op::sqrt || op == Op::log || op == Op::pow);
          at[i] = static_cast<float>(is_positive ? std::abs(drawn.x) + 1 : drawn.x);
          ends[2 * i][lane] = at[i] - static_cast<float>(std::abs(drawn.y) / 3);
          ends[2 * i + 1][lane] = at[i] + static_cast<float>(std::abs(drawn.z) / 3);
        }
        results[lane] = compute(op, at[0], at[1], at[2]);
      }
      std::array<const Lanes*, 6> inputs{};
      std::ranges::transform(ends, inputs.begin(), [](const Lanes& lanes) { return &lanes; });
      const auto [low, high] = tape.run(inputs, scratch);
      for (int lane = 0; lane < lane_count; ++lane) {
        if (!std::isfinite(results[lane])) continue;
        const double error = slack(results[lane], 1e-5);
        ASSERT_TRUE((*low)[lane] <= results[lane] + error && results[lane] - error <= (*high)[lane]) << fmt::format(
            "operation {} gives {}, but {}..{}", static_cast<int>(op), results[lane], (*low)[lane], (*high)[lane]);
      }
    }
  }
}

TEST(Slopes, OfUnrelatedNoisesAddAsSquaresAndStillHold) {
  const auto slopes = [](const std::string& expression) {
    Values values;
    const Scope scope = {.find = [](const Token&) { return std::optional<Value>(); }};
    const Value p = values.point();
    const Value value = lower(values, parse_expression(expression), scope);
    const Tape tape(value, {&p, 1});
    std::mt19937 random(7);
    std::vector<Lanes> scratch;
    double steepest = 0;
    for (int round = 0; round < 500; ++round) {
      std::array<Lanes, 3> at{};
      for (Lanes& axis : at) std::ranges::generate(axis, [&] { return static_cast<float>(random() % 100000) / 5000; });
      const auto run = [&] { return *tape.run(std::array<const Lanes*, 3>{at.data(), &at[1], &at[2]}, scratch).low; };
      const Lanes here = run();
      constexpr float step = 1.0F / 512;
      for (float& x : at.at(round % 3)) x += step;
      const Lanes there = run();
      for (int i = 0; i < lane_count; ++i) steepest = std::max<double>(steepest, std::abs(there[i] - here[i]) / step);
    }
    const double declared = enclose(value, p, {}).slope.number();
    EXPECT_LT(steepest, declared) << expression;
    return declared;
  };
  const std::string octaves = "{0}(p) + {0}(2 * p + 0.3) / 2 + {0}(4 * p + 0.7) / 4 + {0}(8 * p + 0.1) / 8";
  for (const auto& [noise, slope] : {std::pair{"gradient_noise", 2.8}, {"value_noise", 1.9}}) {
    const auto with = [name = noise](const std::string& text) { return fmt::format(fmt::runtime(text), name); };
    EXPECT_NEAR(slopes(with(octaves)), 2 * slope, 1e-9);
    EXPECT_NEAR(slopes(with("{0}(p) + 0.5 * {0}(p)")), 1.5 * slope, 1e-9);
    EXPECT_GE(slopes(with("{0}(p) + {0}(p + {0}(p))")), slope * (2 + slope));
  }
  EXPECT_NEAR(slopes("cellular_noise(p) + cellular_noise(p + 0.5)"), 2, 1e-9);
}

TEST(Intervals, HoldEveryResultOfEveryOperation) {
  std::mt19937 random(5);
  // Whole numbers and zero are where operations jump.
  const auto number = [&] {
    return random() % 3 == 0 ? std::round(random_vector(random).x) : 3 * random_vector(random).x;
  };
  const auto around = [&](double x) {
    const auto margin = [&] {
      return std::array{0.0, 0.1 * std::abs(number()), std::abs(number()), infinity}.at(random() % 4);
    };
    return Interval{x - margin(), x + margin()};
  };
  for (auto op = Op::add; is_componentwise(op); op = static_cast<Op>(static_cast<int>(op) + 1)) {
    for (int round = 0; round < 5000; ++round) {
      // The language's definitions keep negative numbers from these three.
      const double a = op == Op::sqrt || op == Op::log || op == Op::pow ? std::abs(number()) + 0.01 : number();
      const std::array<double, 3> at = {a, number(), number()};
      const double result = compute(op, at[0], at[1], at[2]);
      if (!std::isfinite(result)) continue;
      const std::array<Interval, 3> in = {around(at[0]), around(at[1]), around(at[2])};
      const Interval range = Intervals::compute(op, in[0], in[1], in[2]);
      const double error = slack(result, 1e-12);
      ASSERT_TRUE(range.low <= result + error && result - error <= range.high)
          << fmt::format("operation {} gives {} at {}, {}, {}, but {}..{} on {}..{}, {}..{}, {}..{}",
                         static_cast<int>(op), result, at[0], at[1], at[2], range.low, range.high, in[0].low,
                         in[0].high, in[1].low, in[1].high, in[2].low, in[2].high);
    }
  }
}

}  // namespace
}  // namespace raygraph::testing
