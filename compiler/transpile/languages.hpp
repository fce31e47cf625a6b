// A linked stage as a target's file. Each function throws, naming the cause, if the language cannot express it.
#pragma once

#include "compiler/transpile/unit.hpp"

namespace raygraph {

/// Notes in `resources` the names that the text gives them. `from_top` has `gl_FragCoord` count rows from the top.
std::string write_opengl(const Unit& unit, std::vector<Resource>& resources, int version, bool is_es, bool from_top);

std::string write_direct3d(const Unit& unit, const std::vector<Resource>& resources, int shader_model);

std::string write_metal(const Unit& unit, const std::vector<Resource>& resources, int version,
                        const std::string& entry);

}  // namespace raygraph
