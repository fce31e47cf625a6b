#include "compiler/emit/cluster_code.hpp"

#include <fmt/format.h>

#include "compiler/emit/rows.hpp"

namespace raygraph {
namespace {

constexpr std::string_view list_function = R"(
rg_List ${name}_list(sampler2D data, const vec3 p, const float reach${root_parameters}) {
  ${statements}
  vec3 place = ${place};
  vec3 inside = min(place, ${counts} - place);
  if (min(inside.x, min(inside.y, inside.z)) <= 0.0) {
    ${outside_statements}
    float cap = ${outside_cap};
    if (cap > reach) return rg_List(${outside}, cap);
    return rg_List(${whole}, ${far});
  }
  vec3 whole = floor(place);
  vec4 cell = rg_fetch(data, int(${address} + dot(whole, ${strides})));
?deep [[dont_unroll]] while (cell.w > 0.0) {
?split !deep if (cell.w > 0.0) {
?split   place = (place - whole) * 4.0;
?split   whole = floor(place);
?split   cell = rg_fetch(data, int(cell.w + dot(whole, vec3(1.0, 4.0, 16.0))));
?split }
  float least = cell.x - ${interleaved_slack};
  if (least > reach) return rg_List(0, 0, least);
  return rg_List(int(cell.y), int(cell.z), ${far});
}
)";

constexpr std::string_view mask_functions = R"(
struct ${name}_Mask { ${bits_declaration}; };
${name}_Mask ${name}_whole_mask() { return ${name}_Mask(${whole_bits}); }
${name}_Mask ${name}_mask(${parameters}const rg_Ray ray) {
  vec3 origin = ray.origin;
  vec3 way = normalize(ray.direction);
  vec4 cone = rg_cone(ray);
  ${slack_statements}
  float margin = ray.margin + ${slack};
  ${bits_declaration} = ${always_bits};
  ${tests}
  return ${name}_Mask(bits);
}
)";

constexpr std::string_view ball_test =
    "if (rg_approach(${centre} - origin, ${radius} + margin, way, cone) >= 0.0) bits${word} |= ${bit};\n";

constexpr std::string_view evaluation = R"(
${signature} {
  ${variables}
?grid rg_List list = ${name}_list(data, p, reach${root_arguments});
?listed !grid rg_List list = rg_List(${whole}, ${far});
?listed ?indirect vec4 addresses = vec4(0.0);
?listed int at = list.first;
?masked !long_mask uvec4 words = mask.bits;
?masked [[dont_unroll]] for (int word = 0; word < ${words}; ++word) {
?masked ?long_mask uint bits = mask.bits[word];
?masked !long_mask uint bits = words.x;
?masked !long_mask words = words.yzww;
?masked   [[dont_unroll]] while (bits != 0u) {
?masked     int index = 32 * word + rg_lowest_bit(bits);
?masked     bits &= bits - 1u;
?listed     [[dont_unroll]] while (at < list.end) {
?listed ?indirect if ((at & 3) == 0) addresses = rg_fetch(data, at >> 2);
?listed ?indirect int address = int(addresses.x);
?listed       ${listed_row}
?listed ?indirect addresses = addresses.yzww;
?listed ?indirect ++at;
?listed     }
?masked ?listed if (index == ${masked_rows}) break;
?masked     ${masked_row}
?masked   }
?masked }
?grid total = clamp(total, -list.cap, list.cap);
  return ${result};
}
)";

std::string list_place(Block& block, Value place) {
  return fmt::format("int({}), int({})", block(place[0]), block(place[1]));
}

// What follows `p` and `reach` to tell a cluster's roots apart.
std::string root_arguments(const Cluster& cluster, std::string_view type) {
  std::string text;
  for (int i = 0; i < cluster.listed->roots.texels(); ++i)
    text += fmt::format(", {}{}{}", type, cluster.listed->roots.prefix, i);
  return text;
}

/// With lists to interleave, one more bit is always set, and stands for "after the last masked row".
std::size_t mask_bits(const Cluster& cluster) { return cluster.masked->balls.size() + (cluster.listed ? 1 : 0); }
std::size_t mask_words(const Cluster& cluster) { return (mask_bits(cluster) + 31) / 32; }

std::string bits_literal(const Cluster& cluster, bool is_whole) {
  const std::vector<Masked::Ball>& balls = cluster.masked->balls;
  std::vector<std::uint32_t> words(std::max<std::size_t>(mask_words(cluster), 4));
  for (std::size_t bit = 0; bit < mask_bits(cluster); ++bit) {
    if (is_whole || bit == balls.size() || !balls[bit].centre) words[bit / 32] |= 1U << (bit % 32);
  }
  return fmt::format("{}({}u)", words.size() == 4 ? "uvec4" : fmt::format("uint[{}]", words.size()),
                     fmt::join(words, "u, "));
}

// What a table's row function takes before the index, with or without types.
std::string row_context(const Module& module, const Table& table, bool with_types) {
  Function reader;
  for (const std::vector<Value>& row : table.rows) reader.results.insert(reader.results.end(), row.begin(), row.end());
  std::string text;
  for (const std::string& part : module.context(reader, with_types)) text += part + ", ";
  return text;
}

// Lets a block read the row at `address`, or the masked row `index`.
void bind_row(Block& block, const Cluster& cluster, const Table& table, const std::string& address) {
  Values& values = cluster.values();
  const int texels = table.texels();
  const bool is_code = address.empty();
  if (is_code && texels > 0)
    block.add(
        fmt::format("{0}_Row found = {0}_row({1}index);\n", cluster.name, row_context(block.module(), table, false)));
  for (int i = 0; i < texels; ++i) {
    block.bind(table.texel(values, i), fmt::format("{}row{}", is_code ? "found." : "", i),
               is_code ? "" : fmt::format("rg_fetch(data, {}{})", address, i > 0 ? fmt::format(" + {}", i) : ""));
  }
}

void bind_masked_row(Block& block, const Cluster& cluster, const Table& table) {
  if (table.address) block.add(fmt::format("int address = {} + {} * index;\n", *table.address, table.texels()));
  bind_row(block, cluster, table, table.address ? "address" : "");
}

// Fetching ahead of the branches, even past the row's end, waits for memory once instead of twice.
void fetch_ahead(Block& block, Values& values, const Table& table, std::size_t header_end) {
  const int count = std::min(table.texels(), std::max(Table::texels_for(header_end), Entries::read_ahead));
  for (int i = 0; i < count; ++i) block(table.texel(values, i));
}

class RowWriter {
 public:
  RowWriter(Module& module, const Cluster& cluster, bool with_material)
      : block(module),
        values_(cluster.values()),
        total_(Entries::variables(values_, "total", with_material)),
        next_(Entries::variables(values_, "next", with_material)) {
    const int stack = std::max(cluster.listed ? cluster.listed->entries.stack : 0,
                               cluster.masked ? cluster.masked->entries.stack : 0);
    for (int level = 0; level < stack; ++level)
      stack_.push_back(Entries::variables(values_, fmt::format("waiting{}", level), with_material));
  }

  std::string variables() {
    const Sample start = Fields::unpainted(values_.constant(far_away));
    std::vector<Sample> all = stack_;
    all.insert(all.begin(), {total_, next_});
    for (const Sample& sample : all) {
      for (std::size_t i = 0; i < sample.size(); ++i) {
        block.add(fmt::format("{} {} = {};\n", type_name(sample[i].width()), block(sample[i]), block(start[i])));
      }
    }
    return block.take();
  }

  /// `after_leaf` gets the leaf's kind, while its row is still the current one.
  void write(const Entries& entries, const std::function<void(std::size_t)>& after_leaf) {
    fetch_ahead(block, values_, entries.table, entries.header_end);
    add_choice(block, entries.leaf, entries.leaves.size() + (entries.has_ends ? 1 : 0), [&](std::size_t kind) {
      if (kind < entries.leaves.size()) {
        assign(next_, entries.leaves[kind].values);
      } else {
        assign(next_, total_);
        for (std::size_t level = 0; level < stack_.size(); ++level)
          assign(level == 0 ? total_ : stack_[level - 1], stack_[level]);
      }
      after_leaf(kind);
    });
    add_choice(block, entries.join, entries.joins.size() + (entries.has_starts ? 1 : 0), [&](std::size_t kind) {
      if (kind < entries.joins.size()) return assign(total_, entries.joins[kind].values);
      for (std::size_t level = stack_.size(); level-- > 0;)
        assign(stack_[level], level == 0 ? total_ : stack_[level - 1]);
      assign(total_, next_);
    });
  }

  std::string result() { return block.results(total_); }

  Block block;

 private:
  // Values that read `total` or `next` must not outlive the statement, since those change.
  void assign(const Sample& to, const Sample& from) {
    block.scope([&] {
      std::vector<std::string> parts = block(std::span(from).first(to.size()));
      if (to.size() > 1 && from[1]->op != Op::symbol) {
        block.add(fmt::format("{{\nrg_Surface joined = rg_Surface({});\n", fmt::join(parts, ", ")));
        for (std::size_t i = 0; i < to.size(); ++i)
          block.add(fmt::format("{} = joined.{};\n", block(to[i]), values_.surface_fields.at(i).name));
        block.add("}\n");
      } else {
        for (std::size_t i = 0; i < to.size(); ++i) block.add(fmt::format("{} = {};\n", block(to[i]), parts[i]));
      }
    });
  }

  Values& values_;
  Sample total_;
  Sample next_;
  std::vector<Sample> stack_;
};

void add_list_function(Module& module, const Cluster& cluster) {
  const Listed::Lookup& lookup = cluster.listed->lookup;
  const int levels = std::ranges::max(cluster.listed->grids, {}, &Grid::levels).levels;
  const double slack = cluster.slack.range().high;
  const Value p = cluster.values().point();
  const Value counts = lookup.counts;
  Block block(module);
  Fill with = {{"name", cluster.name},
               {"root_parameters", root_arguments(cluster, "const vec4 ")},
               {"place", block((p - lookup.corner) * lookup.per_cell)},
               {"counts", block(counts)},
               {"strides", block(build(Op::construct, 1, counts[0], counts[0] * counts[1]))},
               {"address", block(lookup.address)},
               {"split", flag(levels > 1)},
               {"deep", flag(levels > 2)},
               {"outside", list_place(block, lookup.outside)},
               {"whole", list_place(block, lookup.whole)},
               {"statements", block.take()},
               {"outside_cap", block(lookup.bounded.least_distance(p) - slack)},
               {"outside_statements", block.take()},
               {"interleaved_slack", literal(cluster.masked ? slack : 0)},
               {"far", literal(far_away)}};
  module.add(fill(list_function, with));
  module.comments[cluster.name + "_list"] =
      "Finds the point's cell: (least distance, first texel, end texel, its 4 x 4 x 4 parts if any).";
}

void add_test(Block& block, Value centre, Value radius, const std::string& word, const std::string& bit) {
  const std::vector<std::string> parts = block(std::array{centre, radius});
  block.add(fill(ball_test, {{"centre", parts[0]}, {"radius", parts[1]}, {"word", word}, {"bit", bit}}));
}

void add_unrolled_tests(Block& block, const Cluster& cluster) {
  const std::vector<Masked::Ball>& balls = cluster.masked->balls;
  for (std::size_t row = 0; row < balls.size(); ++row) {
    if (!balls[row].centre) continue;
    add_test(block, balls[row].centre, balls[row].radius, fmt::format("[{}]", row / 32),
             fmt::format("{}u", 1U << (row % 32)));
  }
}

void add_looped_tests(Block& block, const Cluster& cluster) {
  const Masked& masked = *cluster.masked;
  const std::size_t rows = masked.balls.size();
  const bool is_long = mask_words(cluster) > 4;
  // Four like rows at a time keep their fetches in flight together. That runs as fast as code for each ball, and
  // compiles in a third of the time.
  const int width = masked.ball_kind.is_constant() ? 4 : 1;
  block.add(fmt::format("[[dont_unroll]] for (int first = 0; first < {}; first += {}) {{\n", rows, width));
  for (int i = 0; i < width; ++i) {
    block.add(i == 0 ? "{\nint index = first;\n" : fmt::format("{{\nint index = min(first + {}, {});\n", i, rows - 1));
    block.scope([&] {
      bind_masked_row(block, cluster, masked.ball_table);
      fetch_ahead(block, cluster.values(), masked.ball_table, 1);
      add_choice(block, masked.ball_kind, masked.ball_kinds.size(), [&](std::size_t kind) {
        const std::vector<Value>& ball = masked.ball_kinds[kind].values;
        add_test(block, ball[0], ball[1], is_long ? "[index >> 5]" : "",
                 is_long ? "1u << uint(index & 31)" : "rg_bit(index)");
      });
    });
    block.add("}\n");
  }
  block.add("}\n");
}

void add_mask_functions(Module& module, const Cluster& cluster, Fill with) {
  const Masked& masked = *cluster.masked;
  const Entries& entries = masked.entries;
  if (!entries.table.address) {
    add_row_function(module, entries.table, cluster.name, {{"parameters", row_context(module, entries.table, true)}});
  }
  with.insert({{"name", cluster.name}, {"far", literal(far_away)}});

  const std::size_t words = mask_words(cluster);
  with.insert({{"bits_declaration", words <= 4 ? "uvec4 bits" : fmt::format("uint bits[{}]", words)},
               {"whole_bits", bits_literal(cluster, true)},
               {"always_bits", bits_literal(cluster, false)}});
  Block block(module);
  with["slack"] = block(cluster.slack / masked.growth);
  with["slack_statements"] = block.take();
  (masked.ball_kinds.empty() ? add_unrolled_tests : add_looped_tests)(block, cluster);
  with["tests"] = block.take();
  module.add(fill(mask_functions, with));
  module.comments[cluster.name + "_mask"] = "A bit for each shape that comes near the ray.";
  for (const Function* function : {cluster.distance, cluster.surface})
    module.mask_types[function] = cluster.name + "_Mask";
}

}  // namespace

void add_cluster_helpers(Module& module, const Cluster& cluster, const Fill& context) {
  if (cluster.listed && !cluster.listed->grids.empty()) add_list_function(module, cluster);
  if (cluster.masked) add_mask_functions(module, cluster, context);
}

std::string cluster_function(Module& module, const Cluster& cluster, bool with_material, const std::string& signature) {
  RowWriter writer(module, cluster, with_material);
  Block& block = writer.block;
  Fill with = {{"signature", signature},
               {"name", cluster.name},
               {"variables", writer.variables()},
               {"result", writer.result()},
               {"far", literal(far_away)},
               {"listed", flag(cluster.listed.has_value())},
               {"grid", flag(cluster.listed && !cluster.listed->grids.empty())},
               {"masked", flag(cluster.masked.has_value())}};
  if (cluster.listed) {
    const Entries& entries = cluster.listed->entries;
    // Four like rows at a time keep several fetches in flight, which doubles the speed.
    const bool is_fourfold = cluster.listed->is_indirect && !cluster.masked && !with_material &&
                             entries.leaf.is_constant() && entries.join.is_constant();
    const bool is_indirect = cluster.listed->is_indirect && !is_fourfold;
    if (is_fourfold) block.add("ivec4 addresses = ivec4(rg_fetch(data, at >> 2));\nfloat before;\n");
    for (int i = 0; i < (is_fourfold ? 4 : 1); ++i) {
      block.add(i > 0 ? "{\nbefore = total;\n" : "{\n");
      block.scope([&] {
        bind_row(block, cluster, entries.table,
                 is_fourfold   ? fmt::format("addresses[{}]", i)
                 : is_indirect ? "address"
                               : "at");
        if (cluster.masked) block.add(fmt::format("if ({} > float(index)) break;\n", block(entries.order)));
        writer.write(entries, [&](std::size_t kind) {
          if (!cluster.listed->is_indirect) block.add(fmt::format("at += {};\n", entries.texels(kind)));
        });
      });
      block.add(i > 0 ? fmt::format("total = at + {} < list.end ? total : before;\n}}\n", i) : "}\n");
    }
    if (is_fourfold) block.add("at += 4;\n");
    with.insert({{"listed_row", block.take()},
                 {"indirect", flag(is_indirect)},
                 {"root_arguments", root_arguments(cluster, "")},
                 {"whole", list_place(block, cluster.listed->lookup.whole)}});
  }
  if (cluster.masked) {
    bind_masked_row(block, cluster, cluster.masked->entries.table);
    writer.write(cluster.masked->entries, [](std::size_t) {});
    with.insert({{"masked_row", block.take()},
                 {"long_mask", flag(mask_words(cluster) > 4)},
                 {"words", std::to_string(mask_words(cluster))},
                 {"masked_rows", std::to_string(cluster.masked->balls.size())}});
  }
  return fill(evaluation, with);
}

}  // namespace raygraph
