// Draws variants and compares their pictures.
//
//     Verifier verifier;
//     Report report = verifier.run(variants_of({.file = "a.json", .text = text}).list, {320, 180});
#pragma once

#include <future>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/verify/variants.hpp"

namespace raygraph {

/// The most by which two pictures of one plan may differ: drivers round differently, so a few edge pixels flip.
inline constexpr Difference same_plan_limits{.mean = 0.05, .share_over_24 = 0.0003, .blocks_over_12 = 0};

/// The same for two plans, whose rays take different steps.
inline constexpr Difference other_plan_limits{.mean = 0.15, .share_over_24 = 0.001, .blocks_over_12 = 0};

bool is_within(const Difference& difference, const Difference& limits);

/// Whether a picture is no further from the true one than a baseline is, give or take `other_plan_limits`.
bool is_as_true(const Picture& picture, const Picture& baseline, const Picture& truth);

enum class Outcome {
  reference,  ///< The first that was drawn. All others are compared with it.
  match,
  mismatch,
  broken,   ///< A compiler or the driver rejects its code.
  not_run,  ///< This machine cannot draw it, which says nothing about the code.
};

struct Row {
  std::string variant;
  std::optional<Api> api;
  std::string device;
  Outcome outcome = Outcome::not_run;
  std::string reason;  ///< Why it is broken or was not run.
  std::optional<Difference> difference;
  Picture picture;  ///< Empty unless it was drawn.
};

enum class Verdict {
  passed,
  failed,
  inconclusive,  ///< Fewer than two variants were drawn.
};

struct Report {
  std::vector<Row> rows;

  /// Null if nothing was drawn.
  [[nodiscard]] const Row* reference() const;
  [[nodiscard]] std::size_t count(Outcome outcome) const;
  [[nodiscard]] Verdict verdict() const;
};

/// Keeps its devices open from one run to the next. Most of a run is the drivers' compiling, so it loads several
/// variants at once.
class Verifier {
 public:
  /// Starts to open the devices, which the caller need not wait for while it compiles.
  Verifier();

  /// The time is rounded to a float, which is all that the `shadertoy` variant can be told. That variant has its
  /// parameters built in: give values as `GraphOptions::defaults` to `variants_of`.
  Report run(const std::vector<Variant>& variants, Size size, double time = 0, Inputs inputs = {});

 private:
  struct Devices {
    std::map<Api, Device> open;
    std::map<Api, std::string> obstacles;  ///< Why the others are not.
  };

  static Devices open_devices();
  [[nodiscard]] const Device& device_for(Api api, bool vulkan_will_do) const;
  [[nodiscard]] Row draw(const Variant& variant, Size size, const Inputs& inputs) const;
  [[nodiscard]] std::vector<Row> draw_all(const std::vector<Variant>& variants, Size size, const Inputs& inputs) const;
  [[nodiscard]] Picture draw_true_picture(const Variant& variant, Size size, const Inputs& inputs) const;

  std::shared_future<Devices> devices_;
};

}  // namespace raygraph
