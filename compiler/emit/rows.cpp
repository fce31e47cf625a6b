#include "compiler/emit/rows.hpp"

#include <fmt/format.h>

#include "compiler/values/maths.hpp"

namespace raygraph {
namespace {

// NVIDIA's OpenGL driver (580) tries the cases of a switch one by one, which made frames twice as slow as this.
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
  if (which.is_constant()) return write(static_cast<std::size_t>(which.number()));
  add_halves(block, block(which), 0, count, write);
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
    const std::vector<std::string> expressions = block(pack_texels(table.rows[row], texels, values));
    for (int i = 0; i < texels; ++i) block.add(fmt::format("found.row{} = {};\n", i, expressions[i]));
  });
  module.add(fmt::format(
      "struct {0}_Row {{ {1}}};\n{0}_Row {0}_row({2}const int index) {{\n{0}_Row found;\n{3}return found;\n}}\n", name,
      fields, context.at("parameters"), block.take()));
  module.comments[name + "_row"] = "What differs from one to the next, and stays the same along a ray.";
}

}  // namespace raygraph
