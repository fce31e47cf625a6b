#include "cli/verify/verify.hpp"

#include <algorithm>

#include "cli/support/parallel.hpp"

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

Verifier::Verifier() : devices_(std::async(std::launch::async, open_devices)) {}

Report Verifier::run(const std::vector<Variant>& variants, Size size, double time, Inputs inputs) {
  inputs.time = static_cast<float>(time);
  Report report{draw_all(variants, size, inputs)};
  std::optional<Picture> truth;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    const Variant& variant = variants[i];
    Row& row = report.rows[i];
    if (row.picture.rgba.empty()) continue;
    if (report.reference() == nullptr) {
      row.outcome = Outcome::reference;
      continue;
    }
    const Picture& reference = report.reference()->picture;
    row.difference = compare(reference, row.picture);
    bool matches = is_within(*row.difference, variant.other_plan ? other_plan_limits : same_plan_limits);
    // Each plan may be out by the graph's precision, on other pixels. In a picture full of edges that adds up.
    if (!matches && variant.compile_true_picture) {
      if (!truth) truth = draw_true_picture(variant, size, inputs);
      matches = !truth->rgba.empty() && (variant.is_plain ? is_as_true(reference, row.picture, *truth)
                                                          : is_as_true(row.picture, reference, *truth));
    }
    row.outcome = matches ? Outcome::match : Outcome::mismatch;
  }
  return report;
}

std::vector<Row> Verifier::draw_all(const std::vector<Variant>& variants, Size size, const Inputs& inputs) const {
  // A device that ran out of memory would leave variants unchecked.
  constexpr std::size_t most_pixels_at_once = Size{4096, 4096}.area();
  std::vector<Row> rows(variants.size());
  std::vector<std::function<void()>> jobs;
  // The last take a driver longest.
  for (std::size_t i = variants.size(); i-- > 0;) {
    jobs.emplace_back([&, i] { rows[i] = draw(variants[i], size, inputs); });
  }
  run_in_parallel(jobs, most_pixels_at_once / std::max<std::size_t>(size.area(), 1));
  return rows;
}

Picture Verifier::draw_true_picture(const Variant& variant, Size size, const Inputs& inputs) const {
  const Variant finer = {.api = variant.api, .other_plan = true, .bundle = variant.compile_true_picture().bundle};
  return std::move(draw_all({finer}, size, inputs).front().picture);
}

Row Verifier::draw(const Variant& variant, Size size, const Inputs& inputs) const {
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

Verifier::Devices Verifier::open_devices() {
  Devices devices;
  for (const Api api : {Api::gl, Api::gles, Api::vulkan}) {
    try {
      devices.open.emplace(api, Device::open(api, {.any_thread = true}));
    } catch (const DeviceError& error) {
      devices.obstacles[api] = error.what();
    }
  }
  return devices;
}

const Device& Verifier::device_for(Api api, bool vulkan_will_do) const {
  const Devices& devices = devices_.get();
  if (vulkan_will_do && !devices.open.contains(api)) api = Api::vulkan;
  if (!devices.open.contains(api)) throw DeviceError(devices.obstacles.at(api));
  return devices.open.at(api);
}

}  // namespace raygraph
