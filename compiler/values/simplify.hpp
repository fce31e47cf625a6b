#pragma once

#include "compiler/values/values.hpp"

namespace raygraph {

/// A simpler value that equals the term, or null. The result may be a scalar where the term is a vector.
Value simplify(const Term& term);

}  // namespace raygraph
