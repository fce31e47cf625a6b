#include "compiler/emit/rows.hpp"

#include <fmt/format.h>

#include "compiler/plan/knob.hpp"
#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

// Halving costs a few comparisons, and no driver turns it into a table in slow memory.
void add_halves(Block& block, const std::string& index, std::size_t first, std::size_t count,
                const std::function<void(std::size_t)>& write) {
  if (count == 1) return block.scope([&] { write(first); });
  block.add(fmt::format("if ({} < {}.5) {{\n", index, first + count / 2 - 1));
  add_halves(block, index, first, count / 2, write);
  block.add("} else {\n");
  add_halves(block, index, first + count / 2, count - count / 2, write);
  block.add("}\n");
}

}  // namespace

void add_choice(Block& block, Value which, std::size_t count, const std::function<void(std::size_t)>& write) {
  constexpr std::size_t most_halved = 4;
  if (which.is_constant()) return write(static_cast<std::size_t>(which.number()));
  const std::string index = block(which);
  if (count <= most_halved || knob("HALVES", 0) > 0) return add_halves(block, index, 0, count, write);
  block.add(fmt::format("switch (int({})) {{\n", index));
  for (std::size_t choice = 0; choice < count; ++choice) {
    block.add(choice + 1 < count ? fmt::format("case {}: {{\n", choice) : "default: {\n");
    block.scope([&] { write(choice); });
    block.add("break;\n}\n");
  }
  block.add("}\n");
}

void add_row_function(Module& module, const Table& table, const std::string& name, const Fill& context) {
  const int texels = table.texels();
  if (texels == 0) return;
  Values& values = *std::ranges::max(table.rows, {}, &std::vector<Value>::size).front()->owner;
  std::string fields;
  for (int i = 0; i < texels; ++i) fields += fmt::format("vec4 row{}; ", i);

  Block block(module);
  const Value index = table.rows.size() > 1 ? values.symbol("float(index)", 1, uses::input) : values.constant(0);
  add_choice(block, index, table.rows.size(), [&](std::size_t row) {
    std::vector<Value> scalars = table.rows[row];
    scalars.resize(4 * static_cast<std::size_t>(texels), values.constant(0));
    std::vector<Value> packed;
    for (auto first = scalars.begin(); first != scalars.end(); first += 4)
      packed.push_back(values.make(Op::construct, {first, first + 4}));
    const std::vector<std::string> expressions = block(packed);
    for (int i = 0; i < texels; ++i) block.add(fmt::format("found.row{} = {};\n", i, expressions[i]));
  });
  module.add(fmt::format(
      "struct {0}_Row {{ {1}}};\n{0}_Row {0}_row({2}const int index) {{\n{0}_Row found;\n{3}return found;\n}}\n", name,
      fields, context.at("parameters"), block.take()));
  module.comments[name + "_row"] = "What differs from one to the next, and stays the same along a ray.";
}

}  // namespace raygraph
