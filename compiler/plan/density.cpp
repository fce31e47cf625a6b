#include "compiler/plan/density.hpp"

#include "compiler/analyse/scene.hpp"
#include "compiler/plan/detail.hpp"
#include "compiler/values/clearance.hpp"
#include "compiler/values/clock.hpp"
#include "compiler/values/enclose.hpp"
#include "compiler/values/limits.hpp"

namespace raygraph {
namespace {

constexpr std::size_t most_levels = 6;
/// A step over more cells of noise than this sees nothing of them but chance.
constexpr double most_cells_in_step = 2;

/// Results of a noise that are each as likely as the others.
std::vector<double> quantiles_of(const Function& noise) {
  constexpr int count = 8;
  constexpr int samples_each = 12;
  const Value place = noise.parameters.front();
  std::vector<double> samples(std::size_t{count} * samples_each);
  for (double i = 1; double& sample : samples) {
    const Components<Interval> somewhere = {Intervals::constant(0.8191725 * i), Intervals::constant(1.6710436 * i),
                                            Intervals::constant(2.5497005 * i)};
    sample = range_with(noise.results.front(), {{place, somewhere}})[0].low;
    ++i;
  }
  std::ranges::sort(samples);
  // Samples and their mirror images, since a mean that is a little off would tilt every shadow.
  const bool is_even = noise.slope > 1;
  std::vector<double> quantiles(count);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double mirrored = noise.range.low + noise.range.high - samples[samples.size() - 1 - i];
    quantiles[i / samples_each] += (is_even ? (samples[i] + mirrored) / 2 : samples[i]) / samples_each;
  }
  return quantiles;
}

class DensityPlanner {
 public:
  DensityPlanner(const Node& node, Shapes& shapes, Fields& fields)
      : node_(node), values_(*node.value("size")->owner), shapes_(shapes), placement_(placement_of(node)) {
    for (int i = 0; i < 3; ++i) box_[i] = {-node.value("size").range(i).high / 2, node.value("size").range(i).high / 2};
    given_ = panned(node.value("density"));
    density_ = given_;
    if (node.link("shape") != nullptr) fill_shape(fields);
    layers_ = layers_in(std::array{given_, erosion_ ? erosion_ : given_});
    std::ranges::stable_sort(layers_, {}, [&](Value layer) { return shapes.at_defaults(frequency(layer))[0].high; });
  }

  Volume plan(std::string name, bool optimize) {
    const Value blur = values_.symbol("blur", 1, uses::point);
    Function function = {
        .name = name + "_density",
        .comment = "The density; or, below 0, how far it is to any. Detail finer than blur may be left out.",
        .parameters = {values_.point(), blur},
        .results = {density_}};
    bool skips = false;
    const std::size_t stride = layers_.size() / most_levels + 1;
    for (std::size_t kept = 0; kept < layers_.size() + stride; kept += stride) {
      const std::span<const Value> finer = std::span(layers_).subspan(std::min(kept, layers_.size()));
      const Limits limits = limits_without(density_, finer);
      values_.name(limits.high, "most");
      const Value clear = optimize ? clearance_without(finer) : Value{};
      const Value result = clear ? select(less(0, limits.high), limits.high, -max(clear, 0)) : limits.high;
      skips = skips || clear;
      if (finer.empty()) {
        function.results = {result};
        break;
      }
      // The limits meet where the density is nothing, or whole, whatever the finer layers are.
      const Value doubt = limits.high - limits.low;
      if (optimize && doubt.range().low <= 0) function.exits.push_back({less(doubt, 1e-9), result});
      const Value blurred = kept > 0 ? with_means(finer) : density_;
      if (blurred != density_)
        function.exits.push_back({less(most_cells_in_step, blur * frequency(finer.front())), max(blurred, 0)});
    }
    return {&node_, std::move(name), placement_, &values_.add_function(std::move(function)), layers_.size(), skips};
  }

 private:
  Value panned(Value value) {
    const Value p = values_.point();
    return substitute(value, {{p, p - node_.value("pan") * Clock(values_).time},
                              {values_.object_point(), placement_.to_parent * p + placement_.position}});
  }

  void fill_shape(Fields& fields) {
    shape_ = shapes_.analyse(*node_.link("shape"), placement_);
    if (!shape_) {
      density_ = given_ = values_.constant(0);
      return;
    }
    erosion_ = panned(node_.value("erosion"));
    const Value edge = max(node_.value("edge"), 1e-6);
    const Enclosure eaten = enclose(erosion_, values_.point(), box_);
    const Value reach = affordable_limit(edge + max(-eaten.low, eaten.high));
    distance_ = fields.sample(*shape_, {values_.point(), reach})[0];
    density_ = given_ * build(Op::ease, (-distance_ - erosion_) * (1.0 / edge));
  }

  /// Cells for each unit of the box's space.
  Value frequency(Value layer) {
    return affordable_limit(enclose(layer->operands.front(), values_.point(), box_).slope);
  }

  /// Null if there is no telling.
  Value clearance_without(std::span<const Value> finer) {
    const Value given = clearance(limits_without(given_, finer).high, box_);
    if (!shape_) return given;
    const Slope& slope = shape_->shape->slope;
    const Value least = limits_without(erosion_, finer).low;
    const Enclosure eaten = enclose(least, values_.point(), box_);
    if (slope.is_rough || !slope.object.is(0) || eaten.jumps || (!slope.is_global && least.range().low < 0))
      return given;
    const Value outside = (slope.is_global ? distance_ + least : distance_) / (slope.local + eaten.slope);
    return given ? max(given, outside) : outside;
  }

  /// The density with each of these noises, and all that is made of it alone, at its mean.
  Value with_means(std::span<const Value> layers) {
    Value density = density_;
    // The finest first, since a coarser one may be part of its argument.
    for (std::size_t i = layers.size(); i-- > 0;) {
      const Value layer = layers[i];
      if (!layer->function->source.empty()) continue;
      const auto [entry, is_new] = quantiles_.try_emplace(layer->function);
      if (is_new) entry->second = quantiles_of(*layer->function);
      const Value whole = largest_part_of_only(layer);
      Value sum = values_.constant(0);
      for (const double result : entry->second) sum = sum + substitute(whole, {{layer, values_.constant(result)}});
      density = substitute(density, {{whole, sum / static_cast<double>(entry->second.size())}});
    }
    return density;
  }

  Value largest_part_of_only(Value layer) {
    ValueSet parts = {layer};
    Value largest = layer;
    for (const Value part : schedule({&density_, 1})) {
      const auto is_made_of_it = [&](Value operand) { return parts.contains(operand); };
      const auto adds_nothing = [&](Value operand) {
        return is_made_of_it(operand) || !operand.varies_with(uses::place);
      };
      if (part->op >= Op::call || !std::ranges::any_of(part->operands, is_made_of_it) ||
          !std::ranges::all_of(part->operands, adds_nothing))
        continue;
      parts.insert(largest = part);
    }
    return largest;
  }

  const Node& node_;
  Values& values_;
  Shapes& shapes_;
  Placement placement_;
  Components<Interval> box_{};
  std::optional<Placed> shape_;
  Value given_;
  Value erosion_;
  Value distance_;
  Value density_;
  std::vector<Value> layers_;  ///< Coarsest first.
  std::map<const Function*, std::vector<double>> quantiles_;
};

}  // namespace

Volume plan_volume(const Node& node, std::string name, Shapes& shapes, Fields& fields, bool optimize) {
  return DensityPlanner(node, shapes, fields).plan(std::move(name), optimize);
}

}  // namespace raygraph
