#include "cli/verify/verify.hpp"

#include <algorithm>

namespace raygraph {

bool is_within(const Difference& difference, const Difference& limits) {
  return difference.mean <= limits.mean && difference.share_over_24 <= limits.share_over_24 &&
         difference.blocks_over_12 <= limits.blocks_over_12;
}

bool is_as_true(const Picture& picture, const Picture& baseline, const Picture& truth) {
  const Difference allowed = compare(truth, baseline);
  return is_within(compare(truth, picture),
                   {allowed.mean + other_plan_limits.mean, allowed.share_over_24 + other_plan_limits.share_over_24,
                    allowed.blocks_over_12 + other_plan_limits.blocks_over_12});
}

const Row* Report::reference() const {
  const auto found = std::ranges::find(rows, Outcome::reference, &Row::outcome);
  return found == rows.end() ? nullptr : &*found;
}

std::size_t Report::count(Outcome outcome) const {
  return static_cast<std::size_t>(std::ranges::count(rows, outcome, &Row::outcome));
}

Verdict Report::verdict() const {
  if (count(Outcome::mismatch) + count(Outcome::broken) > 0) return Verdict::failed;
  return count(Outcome::match) > 0 ? Verdict::passed : Verdict::inconclusive;
}

Report Verifier::run(const std::vector<Variant>& variants, Size size, double time, Inputs inputs) {
  inputs.time = static_cast<float>(time);
  Report report;
  for (const Variant& variant : variants) {
    Row row = draw(variant, size, inputs);
    const bool drawn = !row.picture.rgba.empty();
    if (const Row* reference = report.reference(); drawn && reference != nullptr) {
      const Difference difference = compare(reference->picture, row.picture);
      const Difference& limits = variant.other_plan ? other_plan_limits : same_plan_limits;
      row.difference = difference;
      row.outcome = is_within(difference, limits) ? Outcome::match : Outcome::mismatch;
      if (row.outcome == Outcome::mismatch && variant.compile_true_picture) appeal(variant, *reference, inputs, row);
    } else if (drawn) {
      row.outcome = Outcome::reference;
    }
    report.rows.push_back(std::move(row));
  }
  return report;
}

// Each plan may be out by the graph's precision, on other pixels. In a picture full of edges that adds up.
void Verifier::appeal(const Variant& variant, const Row& reference, const Inputs& inputs, Row& row) {
  const Variant finer = {.api = variant.api, .other_plan = true, .bundle = variant.compile_true_picture().bundle};
  const Picture truth = draw(finer, row.picture.size, inputs).picture;
  if (truth.rgba.empty()) return;
  if (variant.is_plain ? is_as_true(reference.picture, row.picture, truth)
                       : is_as_true(row.picture, reference.picture, truth)) {
    row.outcome = Outcome::match;
  }
}

Row Verifier::draw(const Variant& variant, Size size, const Inputs& inputs) {
  Row row{.variant = variant.name, .api = variant.api, .reason = variant.obstacle};
  if (variant.is_defect) row.outcome = Outcome::broken;
  if (!variant.bundle || !variant.api) return row;
  try {
    const Device& chosen = device_for(*variant.api, variant.other_plan);
    row.api = chosen.info().api;
    row.device = chosen.info().name;
    row.picture = chosen.load(*variant.bundle, variant.stage).draw(size, inputs);
  } catch (const DeviceError& error) {
    row.reason = error.what();
  } catch (const BundleError& error) {
    row.outcome = Outcome::broken;
    row.reason = error.what();
  }
  return row;
}

const Device& Verifier::device_for(Api api, bool vulkan_will_do) {
  try {
    return device(api);
  } catch (const DeviceError&) {
    if (!vulkan_will_do) throw;
    return device(Api::vulkan);
  }
}

const Device& Verifier::device(Api api) {
  if (!devices_.contains(api)) devices_.emplace(api, Device::open(api));
  return devices_.at(api);
}

}  // namespace raygraph
