#pragma once

#include <string>
#include <vector>

#include "cli/support/files.hpp"

namespace raygraph::cli {

/// `write_files`, and unless `depfile` is empty, a Make rule by which that file itself depends on `inputs`. Its time is
/// that of the last good run, which the outputs cannot tell, since they keep theirs when they do not change.
void write_with_depfile(const Files& files, const std::vector<std::string>& inputs, const std::string& depfile);

}  // namespace raygraph::cli
