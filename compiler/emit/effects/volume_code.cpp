#include "compiler/emit/effects/effects.hpp"

namespace raygraph {

void add_volumes(Module& /*module*/, const Plan& /*plan*/, const Fill& /*context*/) {}

}  // namespace raygraph
