// How a surface answers light. Each shading model is a set of `surface_` fields, and has code only if they are there.
#pragma once

#include "compiler/emit/printer.hpp"
#include "compiler/emit/template.hpp"

namespace raygraph {

/// For templates: each field's expression at `hit`. A term that no material has is empty, so that it can be tested.
Fill material_terms(const Module& module);

/// Defines `rg_Look`, `rg_look` and the models' functions.
void add_materials(Module& module);

}  // namespace raygraph
