#pragma once

#include <string>
#include <vector>

namespace raygraph::cli {

/// Writes a Make rule by which `path` itself depends on `inputs`. Call it last: the file's time is that of the last
/// good run, which the outputs cannot tell, since they keep theirs when they do not change.
void write_depfile(const std::string& path, const std::vector<std::string>& inputs);

}  // namespace raygraph::cli
