#pragma once

#include "compiler/plan/plan.hpp"

namespace raygraph {

/// A part's distance at its own `p`, in the scene's units.
Value part_distance(const Part& part, Fields& fields, const Fields::Shortcut& shortcut = {});

/// All of a shape's surface fields at the scene's `p`, with the default material where it has none.
Sample finished_surface(const Placed& placed, const Scene& scene, Fields& fields,
                        const Fields::Shortcut& shortcut = {});

/// Which parts can share the code of their distances, or of their surfaces.
Kinds kinds_of_parts(std::vector<Sample> samples);

/// Fills in a group that has its name, parts, mask and `clips_rays`.
void plan_group(Group& group, const Scene& scene, Fields& fields);

}  // namespace raygraph
