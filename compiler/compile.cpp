#include "raygraph/compile.hpp"
