// Code that reads a table's row, and runs the piece of code that the row names.
#pragma once

#include <functional>
#include <string>

#include "compiler/emit/printer.hpp"
#include "compiler/emit/template.hpp"
#include "compiler/plan/kinds.hpp"

namespace raygraph {

/// For a table whose rows are code: adds the struct `<name>_Row`, and `<name>_row(context, index)`, which gives one.
/// `context` has `parameters`, which ends in a comma unless it is empty.
void add_row_function(Module& module, const Table& table, const std::string& name, const Fill& context);

/// Writes `write(i)` for the one of `count` choices that the number `which` names.
void add_choice(Block& block, Value which, std::size_t count, const std::function<void(std::size_t)>& write);

}  // namespace raygraph
