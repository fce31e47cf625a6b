#include "compiler/emit/effects/effects.hpp"

namespace raygraph {

void add_fog_depth(Module& /*module*/, const Scene& /*scene*/, const Fill& /*context*/) {}
void add_fog_light(Module& /*module*/, const Scene& /*scene*/, const Fill& /*context*/) {}

}  // namespace raygraph
